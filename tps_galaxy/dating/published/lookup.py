"""Dating by the published method: a look-up among the temporal populations of many runs."""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.genotypes.profiles import DECIMALS
from tps_galaxy.work import chunks, parallel_map

MOST_POPULATIONS = 1024
_NEAREST = 3
_TAIL_PERCENT = 5
_UNITS = 10**DECIMALS
_ABSENT = 2.0**80
_SAMPLES_PER_TASK = 128
_RUN_DATES_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class PublishedModel:
    """Temporal populations, and what calibration found out about each reference.

    A population has a row in `centres`, and a date and an error. Each row of `run_populations` lists those of
    one run, padded with -1. `kept` marks the references that survived pruning. `left_out_dates` are the dates
    that pruning goes by, from the runs that left each reference out; NaN for one that was in every run.
    """

    centres: Floats
    population_dates: Floats
    population_errors: Floats
    run_populations: Ints
    kept: Bools
    left_out_dates: Floats


@dataclass(frozen=True, eq=False)
class PublishedDates:
    """One entry per sample; NaN for a sample without a profile.

    `date` and `error` are the runs' mean and standard deviation under inverse-variance weights. `runs_low`
    and `runs_high` are their 5th and 95th percentile. These measure how far the runs disagree, which is much
    less than how wrong the date may be. `distance` is the mean distance to a run's nearest population.
    """

    date: Floats
    error: Floats
    runs_low: Floats
    runs_high: Floats
    distance: Floats


def published_dates(
    model: PublishedModel, shares: Floats, *, skipped_runs: Bools | None = None
) -> PublishedDates:
    """Date profiles of shape (samples, components) by TPS (Esposito et al. 2019).

    A run's date is the mean of its three nearest populations' dates, weighted by inverse distance.
    `skipped_runs`, shape (samples, runs), marks the runs that must not count for a sample.
    """
    profiled = np.flatnonzero(np.isfinite(shares).all(axis=1))
    keys = _population_keys(model)

    def date_batch(batch: slice) -> Floats:
        rows = profiled[batch]
        dates, variances, distances = _run_dates(model, _nearest_keys(keys, shares[rows]))
        counted = np.ones(dates.shape, dtype=bool) if skipped_runs is None else ~skipped_runs[rows]
        return _average_runs(dates, variances, distances, counted)

    columns = np.full((5, len(shares)), np.nan)
    batches = chunks(len(profiled), _SAMPLES_PER_TASK)
    for found, batch in zip(parallel_map(date_batch, batches), batches, strict=True):
        columns[:, profiled[batch]] = found
    return PublishedDates(*columns)


def _population_keys(model: PublishedModel) -> Floats:
    """Rows, shape (runs, populations, components + 2), whose product with a sample's row is a sort key.

    The key is the squared distance in millionths × 1024 + the population's place in its run. Every term is a
    whole number below 2⁵³, so the product is exact, in whatever order BLAS sums it for a given batch.
    """
    listed = np.pad(model.run_populations, ((0, 0), (0, _NEAREST - 1)), constant_values=-1)
    centres = np.rint(model.centres * _UNITS)
    terms = np.column_stack([-2 * centres, np.ones(len(centres)), (centres**2).sum(axis=1)])
    keys = (MOST_POPULATIONS * terms)[listed]
    keys[:, :, -1] += np.where(listed < 0, _ABSENT, np.arange(listed.shape[1]))
    return keys


def _nearest_keys(keys: Floats, shares: Floats) -> Floats:
    """Each run's three smallest keys, shape (3, samples, runs)."""
    points = np.rint(shares.T * _UNITS)
    points = np.vstack([points, (points**2).sum(axis=0), np.ones(len(shares))])
    nearest = np.empty((_NEAREST, len(keys), len(shares)))
    for runs in chunks(len(keys), _RUN_DATES_AT_ONCE // len(shares)):
        table = keys[runs].transpose(1, 0, 2).reshape(-1, len(points))
        found = (table @ points).reshape(keys.shape[1], -1)
        for rank in nearest:
            smallest = found.min(axis=0)
            rank[runs] = smallest.reshape(-1, len(shares))
            found[_places(smallest), np.arange(len(smallest))] = _ABSENT
    return np.ascontiguousarray(nearest.transpose(0, 2, 1))


def _places(keys: Floats) -> Ints:
    return np.where(keys < _ABSENT / 2, keys, 0).astype(np.int64) & (MOST_POPULATIONS - 1)


def _run_dates(model: PublishedModel, nearest: Floats) -> tuple[Floats, Floats, Floats]:
    """Each run's date, its variance, and the distance to its nearest population: shapes (samples, runs)."""
    places = _places(nearest)
    populations = model.run_populations[np.arange(nearest.shape[2]), places]
    distances = np.sqrt((nearest - places) / MOST_POPULATIONS)
    weights = (nearest < _ABSENT / 2) / np.maximum(distances, 1)
    weights[1:] *= distances[0] > 0
    weights /= weights.sum(axis=0)
    dates = (weights * model.population_dates[populations]).sum(axis=0)
    variances = ((weights * model.population_errors[populations]) ** 2).sum(axis=0)
    return dates, variances, distances[0] / _UNITS


def _average_runs(dates: Floats, variances: Floats, distances: Floats, counted: Bools) -> Floats:
    """The fields of `PublishedDates`, shape (5, samples)."""
    runs = counted.sum(axis=1)
    with np.errstate(invalid="ignore"):  # A sample that no run counts for gets NaN.
        weights = counted / variances
        weights /= weights.sum(axis=1, keepdims=True)
        distance = (distances * counted).sum(axis=1) / runs
    mean = (weights * dates).sum(axis=1)
    spread = np.sqrt((weights * (dates - mean[:, None]) ** 2).sum(axis=1))
    ordered = np.sort(np.where(counted, dates, np.nan), axis=1)
    tail = runs * _TAIL_PERCENT / 100
    ranks = np.column_stack([np.maximum(np.floor(tail) - 1, 0), runs - np.ceil(tail)]).astype(int)
    return np.vstack([mean, spread, np.take_along_axis(ordered, ranks, axis=1).T, distance])
