"""Calibrating the published method: random runs of references, and their temporal populations."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tps_galaxy.ancestry.clusters import cluster_means, split_groups
from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.dating.published.lookup import PublishedModel, published_dates
from tps_galaxy.errors import InputError

OLDEST_REFERENCE_BP = 14_000
BIN_YEARS = 500
PRUNING_YEARS = 1_000
MOST_RUNS = 10_000
LARGEST_RUN = 2_000
_DRAWN_PER_BIN = 2


def fit_published(
    shares: Floats,
    *,
    dates: Floats,
    errors: Floats,
    runs: int = 500,
    run_size: int = 400,
    prune: bool = True,
    seed: int = 1,
) -> PublishedModel:
    """Build the temporal populations of TPS (Esposito et al. 2019) from directly dated references.

    `shares` has shape (references, components); `dates` (BP) and `errors` have one entry per reference.
    Only the errors' ratios matter. One that is zero or unknown counts as the median of the others.
    With `prune`, references that the runs without them date over 1,000 years off are dropped, and the runs
    are drawn again. A reference that is in every run is never tested, and stays.

    >>> shares, dates = np.repeat(np.eye(2), 2, axis=0), np.array([2000, 2100, 6000, 6100])
    >>> model = fit_published(shares, dates=dates, errors=np.full(4, 40))
    >>> published_dates(model, np.array([[0.75, 0.25]])).date.round()
    array([3050.])
    """
    if len(shares) == 0:
        raise InputError(f"no reference is directly dated to {OLDEST_REFERENCE_BP:,} BP or later")
    if not (1 <= runs <= MOST_RUNS and 1 <= min(run_size, len(shares)) <= LARGEST_RUN):
        raise InputError(f"choose 1 to {MOST_RUNS:,} runs of 1 to {LARGEST_RUN:,} references each")
    everyone = [(np.ones(len(shares), dtype=bool), run_size)]
    return fit_subsets(shares, dates, errors, everyone, runs=runs, prune=prune, seed=seed)[0]


def fit_subsets(
    shares: Floats,
    dates: Floats,
    errors: Floats,
    subsets: Sequence[tuple[Bools, int]],
    *,
    runs: int,
    prune: bool,
    seed: int,
) -> list[PublishedModel]:
    """`fit_published` for each subset of the references and its run size. Their runs are split together."""
    known = errors > 0
    errors = np.where(known, errors, np.median(errors[known]) if known.any() else 1.0)
    bins = np.unique(np.floor(dates / BIN_YEARS + 0.5), return_inverse=True)[1]
    rng, (kept, run_sizes) = np.random.default_rng(seed), map(np.array, zip(*subsets, strict=True))

    def build(kept: Bools) -> tuple[list[PublishedModel], Bools]:
        held = np.zeros((len(kept), runs, len(shares)), dtype=bool)
        for own_runs, own, run_size in zip(held, kept, run_sizes, strict=True):
            own_runs[:, own] = _draw_runs(bins[own], runs, run_size, rng)
        memberships, models = _form_populations(shares, bins, np.concatenate(held), rng), []
        for number, own in enumerate(kept):
            run_of, members, populations = memberships[:, memberships[0] // runs == number]
            described = _describe(
                shares[members], dates[members], errors[members], populations, run_of % runs
            )
            models.append(PublishedModel(*described, own, np.full(len(shares), np.nan)))
        return models, held

    models, held = build(kept)
    left_out_dates = [
        published_dates(model, shares, skipped_runs=own_runs.T).date
        for model, own_runs in zip(models, held, strict=True)
    ]
    stays = kept & ~(np.abs(left_out_dates - dates) > PRUNING_YEARS)
    stays |= kept & ~stays.any(axis=1, keepdims=True)  # Pruning everyone would leave no model.
    if prune and (stays != kept).any():
        models, _ = build(stays)
    return [replace(model, left_out_dates=own) for model, own in zip(models, left_out_dates, strict=True)]


def _draw_runs(bins: Ints, runs: int, run_size: int, rng: np.random.Generator) -> Bools:
    """Who is in each run, shape (runs, references): two from every bin, then any others."""
    held = np.zeros((runs, len(bins)), dtype=bool)
    sorted_bins = np.sort(bins)
    leading = np.arange(len(bins)) - np.searchsorted(sorted_bins, sorted_bins) < _DRAWN_PER_BIN
    for run in held:
        shuffled_within_bins = np.argsort(bins + rng.random(len(bins)))
        run[shuffled_within_bins[leading]] = True
        run[rng.permutation(shuffled_within_bins[~leading])[: max(0, run_size - leading.sum())]] = True
    return held


def _form_populations(shares: Floats, bins: Ints, held: Bools, rng: np.random.Generator) -> Ints:
    """Split every run's bins twice over. Returns the run, reference and population of each membership."""
    run_of, members = np.nonzero(held)
    groups = run_of * (bins.max() + 1) + bins[members]
    for _ in range(2):
        seed = int(rng.integers(2**32))
        groups = split_groups(shares, members=members, groups=groups, seed=seed)
        stays = np.bincount(groups)[groups] > 1
        # A run with nothing but groups of one keeps them, or it could date nothing.
        stays |= np.bincount(run_of, stays)[run_of] == 0
        run_of, members, groups = run_of[stays], members[stays], groups[stays]
    return np.array([run_of, members, groups])


def _describe(
    shares: Floats, dates: Floats, errors: Floats, populations: Ints, run_of: Ints
) -> tuple[Floats, Floats, Floats, Ints]:
    """The first four fields of `PublishedModel`. A population that several runs share is stored once."""
    _, firsts, populations = np.unique(populations, return_index=True, return_inverse=True)
    means = cluster_means(np.column_stack([shares, dates, errors**2]), populations)
    means[:, -1] = np.sqrt(means[:, -1] / np.bincount(populations))
    distinct, row_of = np.unique(means, axis=0, return_inverse=True)
    per_run = np.bincount(run_of[firsts])
    listed = np.full((len(per_run), per_run.max()), -1, dtype=np.int32)
    listed[np.arange(per_run.max()) < per_run[:, None]] = row_of.ravel()
    return distinct[:, :-2], distinct[:, -2], distinct[:, -1], listed
