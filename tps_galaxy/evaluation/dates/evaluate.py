"""Held-out accuracy of dating, beside null models, and an audit of the stated dates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Ints
from tps_galaxy.components.held_out import components_without
from tps_galaxy.dating.references import with_stand_in_sites
from tps_galaxy.errors import InputError, log
from tps_galaxy.evaluation.dates.folds import make_folds
from tps_galaxy.evaluation.dates.predictions import FoldPredictor
from tps_galaxy.evaluation.dates.tables import MODEL, break_down, rank_conflicts, relatives_gaps, summarise
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise.target import harmonise
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import site_groups
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.kinship.families import join_families
from tps_galaxy.work import threaded, track

_NUMBERS = ["date_bp", "min_95_bp", "max_95_bp", "min_68_bp", "max_68_bp", "snps_used", "conflict_p"]


@dataclass(frozen=True, eq=False)
class DatingEvaluation:
    """The tables that docs/methods/evaluate.md describes. `design` says in a sentence how they were made."""

    design: str
    summary: pd.DataFrame
    breakdown: pd.DataFrame
    predictions: pd.DataFrame
    relatives: pd.DataFrame
    conflicts: pd.DataFrame


@threaded
def evaluate_dating(
    samples: Samples,
    *,
    genotypes: Genotypes | None = None,
    profiles: Profiles | None = None,
    components: Components | None = None,
    relatives: pd.DataFrame | None = None,
    by: Sequence[str] | None = None,
    folds_by: str = "site",
    folds: int | None = None,
    null_markers: Variants | None = None,
    compare_tims: bool = False,
    score_oldest_bp: int = 14_000,
    min_call_rate: float = 0.0,
    runs: int = 60,
    run_size: int = 400,
    seed: int = 1,
    threads: int | None = None,
) -> DatingEvaluation:
    """Cross-validate dating: build a panel without each fold, and date that fold with its dates hidden.

    The ensemble, its genome-only date and the published method stand beside the median date, location alone
    and random profiles. They are run again on `null_markers`, and with `compare_tims` on TIMs, non-TIMs and a
    random set, each chosen within the fold. Every sample is dated; the directly dated ones up to
    `score_oldest_bp`, with at least `min_call_rate` of the SNPs, are scored. `relatives` joins families
    before the folds are made, and `by` names more columns of `samples` to break the figures down by.

    >>> from tps_galaxy import simulate_transect
    >>> data = simulate_transect(200, snps=500, missing=(0, 0.2))
    >>> summary = evaluate_dating(data.samples, genotypes=data.genotypes, folds=2, runs=5).summary
    >>> errors = summary.set_index("method")["median_error"]
    >>> bool(errors["ensemble"] < errors["median_date"])
    True
    """
    genomes = genotypes or profiles
    if genomes is None or (genotypes and profiles):
        raise InputError("give either genotypes or profiles")
    if profiles and (components or null_markers is not None or compare_tims or min_call_rate):
        raise InputError(
            f"{profiles.source}: components, marker sets and call rates need genotypes, not profiles"
        )
    if relatives is not None:
        samples = join_families(samples, relatives)
    listed = pd.Index(genomes.ids).isin(samples.ids)
    rows = np.flatnonzero(listed)[np.argsort(genomes.ids[listed])]
    samples = samples.for_ids(genomes.ids, genomes.source).take(rows)
    genomes = genomes.take(samples=rows).load() if isinstance(genomes, Genotypes) else genomes.take(rows)
    groups = pd.DataFrame({column: samples.text(column) for column in by or ()}, index=samples.ids)
    scored = _scored(samples, genomes, score_oldest_bp, min_call_rate)
    sites = site_groups(with_stand_in_sites(samples))
    fold_of, names = make_folds(samples, sites=sites, by=folds_by, count=folds, seed=seed)
    design = f"{scored.sum():,} of {len(samples):,} samples scored, in {len(names)} folds by {folds_by}."
    if samples.simulated:
        design += " The samples are SIMULATED."
    if profiles:
        log.info("Profiles are taken as given; if these samples helped fit their components, use --genotypes")
    if (pd.Series(fold_of).groupby(sites).nunique() > 1).any():
        design += " Sites are split between folds, so these figures flatter what a new site would get."
        log.info("Sites are split between folds, so the figures flatter what a new site would get")

    predictor = FoldPredictor(genomes, samples, sites, null_markers, compare_tims, runs, run_size, seed)
    tables = []
    for fold, own in track(enumerate(_fold_components(genomes, components, fold_of)), "Folds", len(names)):
        try:
            tables.append(predictor.predict(fold_of == fold, own))
        except InputError as error:
            raise InputError(f"{error} (with fold {names[fold]!r} of {len(names)} held out)") from error
    facts = samples.table[["id", "site", "country", "family", "person", "dating_method"]].assign(
        site_group=sites + 1,
        fold=names[fold_of],
        stated_date_bp=samples.numbers("date_bp"),
        scored=np.where(scored, "yes", "no"),
    )
    predictions = _joined(pd.concat(tables), facts)
    return DatingEvaluation(
        design=design,
        summary=summarise(predictions, seed=seed),
        breakdown=break_down(predictions, groups, seed=seed),
        predictions=predictions,
        relatives=relatives_gaps(predictions),
        conflicts=rank_conflicts(predictions),
    )


def _scored(samples: Samples, genomes: Genotypes | Profiles, oldest_bp: int, min_call_rate: float) -> Bools:
    scored = samples.directly_dated
    if not scored.any():
        log.info("No sample is directly dated, so those dated by context are scored")
        scored = samples.soundly_dated & (samples.text("dating_method") != "modern")
    scored = scored & (samples.numbers("date_bp") <= oldest_bp)
    if min_call_rate and isinstance(genomes, Genotypes):
        scored &= count_calls(genomes).called >= min_call_rate * genomes.n_snps
    if not scored.any():
        raise InputError(
            f"{samples.source}: there is nothing to score: no ancient sample has a sound date up to"
            f" {oldest_bp:,} BP and a call rate of {min_call_rate:g} or more"
        )
    return scored


def _fold_components(
    genomes: Genotypes | Profiles, components: Components | None, folds: Ints
) -> Iterator[Components | None]:
    if components is None or isinstance(genomes, Profiles):
        return repeat(None, folds.max() + 1)
    matched = harmonise(genomes, components.variants).genotypes
    return components_without(matched, components=components, folds=folds)


def _joined(predicted: pd.DataFrame, facts: pd.DataFrame) -> pd.DataFrame:
    """Model by model, each sample's prediction beside what is known of it."""
    table = predicted[["id", *MODEL, "status", *_NUMBERS, "conflict", "same_country_and_period"]]
    table = table.astype(dict.fromkeys(_NUMBERS, float)).fillna(
        {"status": "no_panel", "conflict": "", "same_country_and_period": ""}
    )
    order = np.lexsort((table["id"].to_numpy(), table.groupby(MODEL, sort=False).ngroup()))
    return table.iloc[order].merge(facts, on="id", how="left")
