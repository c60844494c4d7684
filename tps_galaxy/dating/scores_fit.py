"""Fitting the scores by ridge regression on all SNPs. A reference's come from a fit without its site."""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.dating.centring import deviations
from tps_galaxy.dating.distribution import date_harmonics
from tps_galaxy.dating.references import References
from tps_galaxy.dating.scores import Scorer
from tps_galaxy.genotypes.arrays import Floats, Ints
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.sites import assign_folds, to_cartesian
from tps_galaxy.work import chunks, parallel_map

_HARMONICS = 8
_ANCESTRY_WEIGHT = 2.0
_LEAST_PENALTY = 0.1
_SITE_SHARE_OF_PENALTY = 0.15
_INTERCEPT_VARIANCE = 10.0
# Larger panels average the fits of several parts, so that memory is bounded and time is linear.
_MOST_IN_ONE_FIT = 3500
_BLOCK_SNPS = 2048


@dataclass(frozen=True, eq=False)
class _Ridge:
    weights: Floats
    offsets: Floats
    held_out_scores: Floats


def fit_scorer(
    genotypes: Genotypes,
    references: References,
    *,
    frequencies: Floats,
    shares: Floats,
    seed: int,
    threads: int | None,
) -> tuple[Scorer, Floats]:
    """The scorer for new samples, and the references' held-out scores, shape (references, scores)."""
    targets = _targets(references, shares)
    part_of = assign_folds(references.sites, -(-len(references) // _MOST_IN_ONE_FIT), seed=seed)
    parts = [np.flatnonzero(part_of == part) for part in np.unique(part_of)]
    fits = [_fit_ridge(genotypes, rows, frequencies, targets, references, threads) for rows in parts]

    weights, offsets = (
        np.mean([fit.weights for fit in fits], axis=0),
        np.mean([fit.offsets for fit in fits], axis=0),
    )
    scores = np.empty_like(targets)
    for rows, fit in zip(parts, fits, strict=True):
        scores[rows] = fit.held_out_scores / len(fits)
        if len(fits) > 1:
            others = Scorer.from_weights(
                weights - fit.weights / len(fits), frequencies, offsets - fit.offsets / len(fits)
            )
            scores[rows] += others.score(genotypes.take(samples=rows).packed(), len(rows))[0]
    return Scorer.from_weights(weights, frequencies, offsets), scores


def _targets(references: References, shares: Floats) -> Floats:
    """The date, its harmonics, the ancestry, and the place with its drift through time, on like scales."""
    dates = references.dates
    harmonics = date_harmonics(dates, references.weights, _HARMONICS)
    columns = [((dates - dates.mean()) / dates.std())[:, None], harmonics, _ANCESTRY_WEIGHT * shares]
    if references.placed.any():
        points = to_cartesian(references.places)
        points = np.nan_to_num(points - np.nanmean(points, axis=0))
        axes = points @ np.linalg.eigh(points.T @ points)[1][:, 1:]
        axes /= max(axes[:, 1].std(), 1)
        columns += [axes, axes * harmonics[:, :1], axes * harmonics[:, 1:2]]
    return np.hstack(columns)


def _fit_ridge(
    genotypes: Genotypes,
    rows: Ints,
    frequencies: Floats,
    targets: Floats,
    references: References,
    threads: int | None,
) -> _Ridge:
    """Kernel ridge regression, in which leaving out a site has a closed form (An, Liu and Venkatesh 2007)."""
    packed, sites = genotypes.take(samples=rows).packed(), references.sites[rows]
    blocks = chunks(len(packed), _BLOCK_SNPS)

    def centred(block: slice) -> Floats:
        return deviations(packed[block], frequencies[block])[:, : len(rows)]

    def products(block: slice) -> Floats:
        values = centred(block)
        return values.T @ values

    kernel = np.zeros((len(rows), len(rows)))
    for product in parallel_map(products, blocks, threads=threads, label="Comparing references"):
        kernel += product
    call_rates = references.snps[rows] / len(packed)
    variance = max(4 * np.sum(frequencies * (1 - frequencies)), 1e-9)
    kernel /= variance * call_rates * call_rates[:, None]
    penalty = _LEAST_PENALTY + 2.5 * len(rows) / len(packed)
    kernel[np.diag_indices(len(rows))] += (penalty + 1 / references.date_weights[rows] - 1) / call_rates
    kernel += _INTERCEPT_VARIANCE + _SITE_SHARE_OF_PENALTY * penalty * (sites == sites[:, None])
    inverse = np.linalg.inv(kernel)
    duals = inverse @ targets[rows]

    held_out = targets[rows]
    for site in np.unique(sites):
        members = np.flatnonzero(sites == site)
        held_out[members] -= np.linalg.solve(inverse[np.ix_(members, members)], duals[members])
    scaled = (duals / (variance * call_rates[:, None])).astype(np.float32)
    weights = np.vstack(list(parallel_map(lambda block: centred(block) @ scaled, blocks, threads=threads)))
    return _Ridge(weights, _INTERCEPT_VARIANCE * duals.sum(axis=0), held_out)
