"""Learning the ensemble from references, and calibrating it on their held-out sites."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.dating.distribution import (
    STATED_PROBABILITIES,
    date_harmonics,
    quantiles,
    tails,
    weighted_quantile,
)
from tps_galaxy.dating.ensemble import Ensemble, Judges, Queries, Rung, genetic_remoteness, raw_distributions
from tps_galaxy.dating.forest import grow_forest
from tps_galaxy.dating.references import LEAST_REFERENCES, LEAST_SITES, References
from tps_galaxy.dating.thinning import Thinned
from tps_galaxy.genotypes.arrays import Floats, Ints
from tps_galaxy.work import chunks, parallel_map

_HARMONICS = 6
_SHARPNESSES = (4.0, 6.0, 9.0)
_NEARNESSES = (0.25, 1.0)
_MOST_TRIALS = 2000
_TRIALS_AT_ONCE = 250
# A rung has something to say if its errors are this much smaller than those of always naming the median date.
_LEAST_SKILL = 0.08


@dataclass(frozen=True, eq=False)
class _Trials:
    """References dated without their sites, and how much each one's outcome counts."""

    rows: Ints
    weights: Floats


def fit_ensemble(
    ladder: Iterable[Thinned], references: References, *, seed: int, threads: int | None
) -> Ensemble:
    """Learn a rung from each thinning of the references, until one has nothing to say."""
    rungs: list[Rung] = []
    skills: list[float] = []
    for thinned in ladder:
        rung, skill = _fit_rung(thinned, references, rungs[0] if rungs else None, seed, threads)
        rungs.append(rung)
        skills.append(skill)
        if skill < _LEAST_SKILL:
            break
    if len(rungs) == 1 or skills[-1] >= _LEAST_SKILL:
        return Ensemble(tuple(rungs), rungs[-1].snps / 2)
    counts = np.log([rungs[-1].snps, rungs[-2].snps])
    return Ensemble(tuple(rungs), float(np.exp(np.interp(_LEAST_SKILL, skills[:-3:-1], counts))))


def _fit_rung(
    thinned: Thinned, references: References, top: Rung | None, seed: int, threads: int | None
) -> tuple[Rung, float]:
    """The kernel's powers are chosen on the top rung, and kept below it."""
    weights = references.weights * thinned.reliability
    targets = date_harmonics(references.dates, references.weights, _HARMONICS) / np.sqrt(
        np.arange(_HARMONICS) + 1
    )
    queries = Queries(thinned.features, references.snps, references.places, np.arange(len(references)))

    def fit_judges(placed: bool) -> tuple[Judges, float]:
        features = np.hstack([thinned.features, references.places]) if placed else thinned.features
        forest = grow_forest(features, targets=targets, weights=weights, sites=references.sites, seed=seed)
        powers = [(sharp, near) for sharp in _SHARPNESSES for near in (_NEARNESSES if placed else (0.0,))]
        if above := top and (top.with_place if placed else top.genome_only):
            powers = [(above.sharpness, above.nearness)]
        candidates = [Judges(forest, *pair, STATED_PROBABILITIES) for pair in powers]
        trials = _choose_trials(thinned, references, placed, seed)
        return _best_calibrated(
            candidates, queries.take(trials.rows), trials, thinned.features, weights, references
        )

    enough_places = len(np.unique(references.sites[references.placed])) >= LEAST_SITES
    (genome_only, skill), *others = parallel_map(
        fit_judges, [False, True][: 1 + enough_places], threads=threads
    )
    return Rung(thinned.snps, thinned.features, weights, genome_only, others[0][0] if others else None), skill


def _choose_trials(thinned: Thinned, references: References, placed: bool, seed: int) -> _Trials:
    """Present-day references are easy, and would make the intervals of ancient samples too narrow."""
    fit = references.placed if placed else np.ones(len(references), dtype=bool)
    ancient = fit & (references.dates > 0)
    rows = np.flatnonzero(ancient if ancient.sum() >= LEAST_REFERENCES else fit)
    rows = np.sort(np.random.default_rng(seed).permutation(rows)[:_MOST_TRIALS])
    return _Trials(rows, (references.weights * thinned.typicality)[rows])


def _best_calibrated(
    candidates: list[Judges],
    queries: Queries,
    trials: _Trials,
    features: Floats,
    weights: Floats,
    references: References,
) -> tuple[Judges, float]:
    """The candidate with the lowest continuous ranked probability score, with its knots and its skill."""
    dates, grid = references.dates[trials.rows], references.grid
    cdfs = np.empty((len(candidates), len(dates), len(grid)))
    for part in chunks(len(dates), _TRIALS_AT_ONCE):
        remoteness = genetic_remoteness(queries.take(part), features, references)
        for cdf, judges in zip(cdfs, candidates, strict=True):
            cdf[part] = raw_distributions(judges, queries.take(part), remoteness, weights, references)
    best = int((((cdfs - (grid >= dates[:, None])) ** 2).sum(axis=2) @ trials.weights).argmin())
    error = np.abs(quantiles(cdfs[best], grid, np.array([0.5]))[:, 0] - dates) @ trials.weights
    null_error = np.abs(weighted_quantile(dates, trials.weights, 0.5) - dates) @ trials.weights
    knots = _conformal_knots(*tails(cdfs[best], grid, dates), trials.weights)
    return replace(candidates[best], knots=knots), float(1 - error / max(null_error, 1e-9))


def _conformal_knots(younger: Floats, older: Floats, weights: Floats) -> Floats:
    """The raw tail probabilities that held-out dates really fall beyond as often as stated.

    The fewer the trials, the further out the knots are set.
    """
    stated = STATED_PROBABILITIES[:2]
    allowed = stated - (weights**2).sum() / weights.sum() ** 2
    low, high = (
        np.clip(weighted_quantile(tail, weights, allowed), stated / 50, [0.06, 0.3])
        for tail in (younger, older)
    )
    return np.maximum.accumulate([*low, 0.5, *(1 - high[::-1])])
