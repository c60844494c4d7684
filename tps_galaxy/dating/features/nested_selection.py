"""Holding out sites for markers that were chosen by how they follow the references' own dates.

Such a choice has seen every site, so holding a site out of the fit alone would flatter the markers. The rule
that chose them is unknown. Each fold therefore takes the SNPs that, without it, have the markers' ranks.
"""

from collections.abc import Iterator

import numpy as np

from tps_galaxy.ancestry.fitting.frequencies import estimate_frequencies
from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.dating.features.ridge import fit_scores
from tps_galaxy.dating.references import References
from tps_galaxy.errors import InputError, log
from tps_galaxy.genotypes.centring import DOSE, pooled_frequencies, weighted_sums
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.work import track

_SNPS_TO_TEST = 5_000
# Half of any markers chosen blind to the dates lie below the median trend of the other SNPs.
_MOST_BLIND_IMBALANCE = 0.2
# Of half-normal trends, 13% are under a quarter of the median, which is 0.67 or more.
_SHARE_NEAR_ZERO, _LEAST_MEDIAN_TREND = 0.13, 0.4
# Chance adds little to trends this strong, so choosing them flatters little.
_STRONG_TREND = 10.0


def nested_markers(
    markers: Genotypes, *, pool: Genotypes, references: References, folds: Ints
) -> list[Genotypes]:
    """Each fold's SNPs of `pool`, the markers' source. Empty if they were chosen blind to the dates."""
    some = _some_trends(pool, references, folds)
    if _seem_chosen_by_date(some):
        raise InputError(
            f"{pool.source}: its SNPs seem to be chosen by how they follow these samples' dates, as TIMs "
            "are, so intervals would be too narrow. Give the genotypes with all their SNPs, and the list of "
            "markers as --markers"
        )
    if markers.n_snps >= pool.n_snps:
        return []
    own = _trends(markers, references, folds)[:, -1]
    own = own[own > 0]
    if not len(own) or not len(some) or abs((own < np.median(some)).mean() - 0.5) < _MOST_BLIND_IMBALANCE:
        return []
    log.info(
        "The markers seem chosen by their trend in time, so that choice is repeated for each held-out fold"
    )
    trends = _trends(pool, references, folds)
    ranks = np.searchsorted(np.sort(trends[:, -1]), own * (1 - 1e-4)).clip(max=pool.n_snps - 1)
    ranks = _distinct(ranks, pool.n_snps)
    return [pool.take(snps=np.sort(np.argsort(trend, kind="stable")[ranks])) for trend in trends.T[:-1]]


def _some_trends(genotypes: Genotypes, references: References, folds: Ints) -> Floats:
    some = genotypes.take(snps=slice(None, None, -(-genotypes.n_snps // _SNPS_TO_TEST)))
    trends = _trends(some, references, folds)[:, -1]
    return trends[trends > 0]


def _seem_chosen_by_date(trends: Floats) -> bool:
    """Among SNPs chosen blind, some have next to no trend, and they are not all weaker than chance."""
    if len(trends) < 100:
        return False
    median = np.median(trends)
    return bool(
        median < _LEAST_MEDIAN_TREND
        or (median < _STRONG_TREND and (trends < median / 4).mean() < _SHARE_NEAR_ZERO / 3)
    )


def refit_components(
    nested: list[Genotypes], *, profiles: Profiles, folds: Ints
) -> Iterator[tuple[Genotypes, Components]]:
    """For each fold, its SNPs, and the components' frequencies there by the other folds' profiles."""
    for fold, genotypes in enumerate(map(Genotypes.load, nested)):
        shares = np.where(folds[:, None] == fold, np.nan, profiles.shares)
        yield (
            genotypes,
            Components(genotypes.variants, profiles.names, estimate_frequencies(genotypes, shares)),
        )


def nested_scores(
    nested: list[Genotypes],
    *,
    references: References,
    targets: Floats,
    folds: Ints,
    seed: int,
) -> Floats:
    """Each reference's scores at its fold's SNPs, from a fit to the other folds."""
    scores = np.empty_like(targets)
    for fold, genotypes in enumerate(track(map(Genotypes.load, nested), "Scoring each fold", len(nested))):
        rest, tested = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        known = genotypes.take(samples=rest).load()
        fit = fit_scores(
            known,
            references.take(rest),
            frequencies=pooled_frequencies(known)[0],
            targets=targets[rest],
            factors=False,
            seed=seed,
        )
        scores[tested] = fit.scorer.score(genotypes.take(samples=tested))[0]
    return scores


def _distinct(ranks: Ints, count: int) -> Ints:
    """The nearest ranks below `count` of which no two are equal."""
    steps = np.arange(len(ranks))
    return steps + np.minimum(np.maximum.accumulate(np.sort(ranks) - steps), count - len(ranks))


def _trends(genotypes: Genotypes, references: References, folds: Ints) -> Floats:
    """Each SNP's absolute standard score against date, without each fold and, last, with all references."""
    included = folds[:, None] != np.arange(folds.max() + 2)
    weights = included * references.weights[:, None]
    ages = weights * (references.dates[:, None] - references.dates @ weights / weights.sum(axis=0))
    ages /= ages.std()
    sums = weighted_sums(genotypes, np.hstack([ages, weights, ages**2]).T, [DOSE, CALLED, DOSE**2])
    (by_age, counted, _), (all_ages, total, squares), (_, squared, _) = sums.reshape(3, 3, len(ages.T), -1)
    mean = counted / (total + 1e-9)
    variance = (squared / (total + 1e-9) - mean**2) * squares
    return (np.abs(by_age - mean * all_ages) * (variance > 1e-3) / np.sqrt(np.abs(variance) + 1e-9)).T
