"""Comparing marker sets on samples whose sites had no part in choosing them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Ints
from tps_galaxy.errors import InputError, how_many, log, require_choice
from tps_galaxy.evaluation.aims import criteria
from tps_galaxy.evaluation.aims.hybrids import homogeneous_populations
from tps_galaxy.evaluation.aims.tables import ALL, AimEvaluation, control_of, summarise
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.markers.aims.populations import NO_FOLD, label_populations
from tps_galaxy.markers.aims.principal_components import gram_matrix, principal_components
from tps_galaxy.markers.aims.profile_classifier import fit_folds
from tps_galaxy.markers.aims.select import METHODS, default_count, rank_snps
from tps_galaxy.work import threaded, track

COMPARED_METHODS = tuple(method for method in METHODS if method != "random")
_MOST_PLOTTED = 500


@threaded
def evaluate_aims(
    genotypes: Genotypes,
    *,
    samples: Samples,
    marker_sets: Mapping[str, Variants] | None = None,
    methods: Sequence[str] | None = None,
    count: int | None = None,
    folds: int = 5,
    components: Components | None = None,
    k: int = 10,
    original: bool = False,
    similarity: float = 0.95,
    seed: int = 1,
    threads: int | None = None,
) -> AimEvaluation:
    """Compare marker sets with all SNPs and with random sets, by the four criteria of Esposito et al. 2018.

    Each of `methods` (all, unless `marker_sets` are given) chooses `count` markers anew in every training
    fold, as `select_aims` would. Components, frequencies and subpopulations are fitted there too.

    >>> from tps_galaxy import simulate_transect
    >>> transect = simulate_transect(60, snps=400)
    >>> found = evaluate_aims(transect.genotypes, samples=transect.samples, methods=["fst"], folds=2, k=2)
    >>> found.summary["set"].tolist()
    ['all', 'fst', 'random_100']
    """
    marker_sets = marker_sets or {}
    methods = list(dict.fromkeys(methods or (() if marker_sets else COMPARED_METHODS)))
    for method in methods:
        require_choice("method", method, COMPARED_METHODS)
    for name in marker_sets:
        if name in (ALL, *methods) or name.startswith("random_"):
            raise InputError(f"a marker set cannot be called {name!r} here; rename it with --set-name")
    known = label_populations(genotypes, samples, components)
    known = replace(known, everyone=known.genotypes.load(), rows=np.arange(len(known.rows)))
    given = {name: known.rows_of(markers) for name, markers in marker_sets.items()}
    if given:
        log.info("The figures of a given list are optimistic if it was chosen on these same samples.")
    count = count or default_count(known.everyone.n_snps)
    fold_of = known.site_folds(folds, seed=seed)
    scored = np.flatnonzero(fold_of != NO_FOLD)
    if len(scored) == 0:
        raise InputError(
            f"{samples.source}: no population is found at two sites, so none can be tested on a held-out site"
        )
    if lone := len(fold_of) - len(scored):
        log.info(f"Not scored: {how_many(lone, 'sample')} whose population is in no other fold")

    classifiers = fit_folds(known, fold_of, np.unique(fold_of[scored]), k=k, seed=seed)
    training = {fold: known.without(fold_of, fold) for fold in classifiers}

    def choose(fold: int, method: str) -> Ints:
        components = classifiers[fold].components
        return rank_snps(training[fold], method, count, components, original, similarity, seed)[0][:count]

    sets = {
        fold: {method: choose(fold, method) for method in methods} | given
        for fold in track(training, "Choosing markers", len(training))
    }
    _add_controls(sets, known.everyone.n_snps, seed)
    parental = homogeneous_populations(training[min(sets)], classifiers[min(sets)].reference_shares)
    plotted = np.sort(np.random.default_rng(seed).permutation(scored)[:_MOST_PLOTTED])
    shown = known.take(plotted)
    full_plot = principal_components(gram_matrix(shown.genotypes))
    tables: list[list[pd.DataFrame]] = [[], [], [], []]
    for fold in track(sets, "Scoring the sets", len(sets)):
        test = criteria.Fold(known.take(fold_of == fold), training[fold], classifiers[fold], sets[fold])
        tables[0].append(criteria.assignments(test).assign(fold=fold + 1))
        tables[1].append(criteria.accuracy_by_size(test))
        tables[2].append(criteria.hybrid_distances(test, parental, seed))
        tables[3].append(criteria.pca_coordinates(sets[fold], shown, full_plot, fold_of[plotted] == fold))
    pooled = (pd.concat(parts, ignore_index=True) for parts in tables)
    return summarise(*pooled, sets=list(sets.values()), given=list(given), frequency=known.frequency)


def _add_controls(folds: dict[int, dict[str, Ints]], snps: int, seed: int) -> None:
    """Cut each set to one size in all folds, and add all SNPs and a fresh random set of every size."""
    sizes = {name: min(len(sets[name]) for sets in folds.values()) for name in folds[min(folds)]}
    for fold, sets in folds.items():
        shuffled = np.random.default_rng([seed, fold]).permutation(snps)
        folds[fold] = {ALL: np.arange(snps)} | {name: sets[name][:size] for name, size in sizes.items()}
        folds[fold] |= {control_of(size): shuffled[:size] for size in sorted(set(sizes.values()))}
