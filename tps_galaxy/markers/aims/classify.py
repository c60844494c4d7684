"""Assigning samples to the populations of labelled references."""

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Floats, Ints, Selection, Strings
from tps_galaxy.errors import InputError, log, require_choice
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise.matching import match_snps
from tps_galaxy.genotypes.harmonise.target import harmonise
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.kinship.sketch import recognise_people
from tps_galaxy.markers.aims.likelihood import best_saturation, log_likelihoods, probabilities
from tps_galaxy.markers.aims.misfit import misfits, residuals
from tps_galaxy.markers.aims.populations import FOLDS, NO_FOLD, Populations, label_populations
from tps_galaxy.markers.aims.profile_classifier import fit_folds
from tps_galaxy.markers.aims.shrinkage import shrunk_frequencies
from tps_galaxy.work import threaded, track

CLASSIFIERS = ("likelihood", "profile")
FEWEST_SNPS = 20
LEAST_PROBABILITY = 0.8
MOST_MISFIT = 2.5


@threaded
def classify_samples(
    genotypes: Genotypes,
    *,
    samples: Samples,
    references: Genotypes | None = None,
    markers: Variants | None = None,
    method: str = "likelihood",
    components: Components | None = None,
    k: int = 10,
    seed: int = 1,
    threads: int | None = None,
) -> pd.DataFrame:
    """Assign each sample to a population. Returns one row per sample, in input order.

    The references are the samples of `references`, or else of `genotypes`, that have a `population`. A sample
    whose genotypes are a reference's, under any ID, is assigned without that reference's site. Give `markers`
    here and leave the references whole.

    `likelihood` gives probabilities and may answer `none_of_these`. `profile` (Esposito et al. 2018) gives
    the distances between profiles, on `components` or on `k` components fitted to the references.

    >>> from tps_galaxy import simulate_transect
    >>> transect = simulate_transect(60, snps=500)
    >>> list(classify_samples(transect.genotypes, samples=transect.samples))[:4]
    ['id', 'status', 'population', 'probability']
    """
    require_choice("method", method, CLASSIFIERS)
    if components is not None and method != "profile":
        raise InputError(f"{components.source}: only the method profile uses components")
    known = label_populations(references or genotypes, samples, components)
    snps = slice(None) if markers is None else np.sort(known.rows_of(markers))
    alone = references is None or references is genotypes
    queries = known.everyone if alone else harmonise(genotypes, known.everyone.variants).genotypes
    calls = count_calls(queries.take(snps=snps))
    itself, held_out = _recognise(genotypes, queries, known)
    folds = known.site_folds(FOLDS, seed=seed)
    fold_of = np.where(held_out < 0, NO_FOLD, folds[held_out])
    if markers is not None and (itself >= 0).any():
        log.info("The references' own results are optimistic if the markers were chosen on them")

    if method == "likelihood":
        evidence, misfit = _by_likelihood(queries, calls.ploidy, fold_of, itself, known, folds, snps)
    else:
        evidence, misfit = np.empty((queries.n_samples, len(known.names))), None
        for fold, classifier in fit_folds(known, folds, np.unique(fold_of), k=k, seed=seed).items():
            shares = project_matched(
                queries.take(samples=fold_of == fold), classifier.components, snps
            ).shares
            evidence[fold_of == fold] = classifier.distances(shares)
    lone = (held_out >= 0) & (fold_of == NO_FOLD)
    evidence[lone | (calls.called < FEWEST_SNPS)] = np.nan
    table = _tabulate(queries.ids, known.names, evidence, misfit, calls.called)
    table.loc[lone, "status"] = "only_site"
    stated = np.where(itself < 0, "", known.samples.text("population")[itself])
    table.insert(table.columns.get_loc("snps_used") + 1, "stated_population", stated)
    table["same_as_reference"] = np.where(itself < 0, "", known.samples.ids[itself])
    return table


def _recognise(genotypes: Genotypes, queries: Genotypes, known: Populations) -> tuple[Ints, Ints]:
    """For each query, the reference that it is, and the one whose site must not count; -1 for none."""
    itself, held_out = np.tile(pd.Index(known.samples.ids).get_indexer(queries.ids), (2, 1))
    same = queries is known.everyone
    if (unknown := (itself < 0) | (not same)).any():
        shared = slice(None) if same else np.unique(match_snps(genotypes, queries.variants).snps)
        found = recognise_people(
            queries.take(snps=shared, samples=unknown), known.genotypes.take(snps=shared)
        )
        itself[unknown], held_out[unknown] = found.itself, found.held_out
    return itself, held_out


def _by_likelihood(
    queries: Genotypes,
    ploidy: Ints,
    fold_of: Ints,
    itself: Ints,
    known: Populations,
    folds: Ints,
    snps: Selection,
) -> tuple[Floats, Floats]:
    """The queries' probabilities and misfits, both calibrated on the references without their folds."""
    needed = track(np.union1d(NO_FOLD, folds), "Fitting the folds", folds.max() + 2)
    frequencies = {fold: shrunk_frequencies(known.without(folds, fold).counts, snps) for fold in needed}
    # The queries are scored first, then the references, unless they are among the queries: these `rows`.
    batches, rows, asked = [(queries, ploidy, fold_of)], known.rows, slice(len(fold_of))
    if queries is not known.everyone:
        batches.append((known.genotypes, known.ploidy, folds))
        rows = len(fold_of) + np.arange(len(folds))
    scores = []
    for genotypes, ploidies, own_folds in batches:
        terms = (genotypes.take(snps=snps), ploidies, own_folds, frequencies)
        likelihoods, alleles = log_likelihoods(*terms)
        scores.append((likelihoods, alleles, residuals(*terms, likelihoods.argmax(axis=1))))
    likelihoods, alleles, z = (np.concatenate(parts) for parts in zip(*scores, strict=True))

    tested, likeliest = folds != NO_FOLD, likelihoods.argmax(axis=1)
    members, leave_out = np.zeros((2, len(z)), dtype=bool)
    members[rows[tested]] = True
    # Markers that were chosen on a reference scatter it more than a new sample, so its own scatter counts.
    leave_out[asked] = (itself >= 0) & (isinstance(snps, slice) | (likeliest[asked] != known.groups[itself]))
    misfit = np.empty(len(z))
    for group in np.unique(likeliest):
        near = likeliest == group
        misfit[near] = misfits(
            frequencies[NO_FOLD], group, z[near], alleles[near], members[near], leave_out[near]
        )
    saturation = best_saturation(likelihoods[members], alleles[members], known.groups[tested])
    return probabilities(likelihoods, alleles, saturation)[asked], misfit[asked]


def _tabulate(
    ids: Strings, names: Strings, evidence: Floats, misfit: Floats | None, called: Ints
) -> pd.DataFrame:
    """`evidence` holds probabilities or, if there is no `misfit`, distances."""
    measure = "distance" if misfit is None else "probability"
    ranked = np.argsort(evidence if misfit is None else -evidence, axis=1, kind="stable")[:, :2]
    best, second = np.take_along_axis(evidence, ranked, axis=1).T
    status = np.full(len(ids), "ok", dtype=object)
    if misfit is not None:
        status[best < LEAST_PROBABILITY] = "ambiguous"
        misfit = np.where(np.isnan(best), np.nan, misfit)
        status[misfit > MOST_MISFIT] = "none_of_these"
        evidence[misfit > MOST_MISFIT] = np.nan
    status[np.isnan(best)] = "low_coverage"
    assigned = np.isin(status, ["ok", "ambiguous"])
    seconded = assigned & np.isfinite(second)
    columns = {
        "id": ids,
        "status": status,
        "population": np.where(assigned, names[ranked[:, 0]], ""),
        measure: np.where(assigned, best, np.nan),
        "second_population": np.where(seconded, names[ranked[:, 1]], ""),
        f"second_{measure}": np.where(seconded, second, np.nan),
        "snps_used": called,
    }
    if misfit is not None:
        columns["nearest_population"] = np.where(np.isfinite(best), names[ranked[:, 0]], "")
        columns["misfit"] = misfit.round(2)
    columns |= {f"{measure}:{name}": column for name, column in zip(names, evidence.T, strict=True)}
    return pd.DataFrame(columns).round(4)
