"""Intervals for the published method, from its errors on held-out sites."""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.arrays import Floats
from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.dating.features.coverage import ThinnedFeatures, level_shares
from tps_galaxy.dating.published.lookup import PublishedModel, published_dates
from tps_galaxy.dating.published.runs import OLDEST_REFERENCE_BP, fit_published, fit_subsets
from tps_galaxy.dating.references import LEAST_SITES, References
from tps_galaxy.errors import log

_RUNS_PER_FOLD = 12
_GRID_POINTS = 256
_NEAR_GAP_YEARS, _GAP_WEIGHT = 300.0, 0.5


@dataclass(frozen=True, eq=False)
class PublishedMethod:
    """The model, and the held-out errors (stated − estimated date) of all its references, pruned ones too.

    `errors` has a sorted row for each SNP count in `snps`.
    """

    model: PublishedModel
    snps: Floats
    errors: Floats

    def distribution(self, dates: Floats, snps: Floats, references: References) -> DateDistribution:
        """Each date plus the errors of references with as few SNPs, within the references' range.

        Where that comes near a gap between the references, the gap gets a share too.
        """
        grid = np.linspace(references.dates.min(), references.dates.max(), _GRID_POINTS)
        ranks = np.arange(1, self.errors.shape[1] + 1) / (self.errors.shape[1] + 1)
        cdf = np.zeros((len(dates), len(grid)))
        for errors, shares in zip(self.errors, level_shares(snps, self.snps).T, strict=True):
            cdf += shares[:, None] * np.interp(grid - dates[:, None], errors, ranks, left=0, right=1)
        # What lies beyond an end is heaped on it.
        edges, mass = np.insert(grid, 0, grid[0] - 0.1), np.diff(cdf[:, :-1], prepend=0, append=1)
        low, high = DateDistribution(edges, mass).interval().T
        for young, old in references.gaps:
            near = (low <= old + _NEAR_GAP_YEARS) & (high >= young - _NEAR_GAP_YEARS)
            mass[near] += _GAP_WEIGHT * np.diff(edges.clip(young, old)) / (old - young)
        return DateDistribution(edges, mass)


def fit_published_method(
    profiles: ThinnedFeatures,
    *,
    references: References,
    runs: int,
    run_size: int,
    prune: bool,
    seed: int,
) -> PublishedMethod | None:
    """Fit to the directly dated references, then again without each fold. None if there are too few."""
    folds = references.folds(seed)
    rows = np.flatnonzero(references.direct & (references.dates <= OLDEST_REFERENCE_BP))
    if len(np.unique(references.sites[rows])) < LEAST_SITES // 2 or len(np.unique(folds[rows])) < 2:
        log.info(f"The published method is left out: only {len(rows)} references are directly dated")
        return None

    shares, dates, sds = profiles.features[0, rows], references.dates[rows], references.sds[rows]
    model = fit_published(
        shares, dates=dates, errors=sds, runs=runs, run_size=run_size, prune=prune, seed=seed
    )
    pruning = f"pruned {(~model.kept).sum():,}" if prune else "pruned none"
    if prune and len(rows) <= run_size:
        pruning = "pruned none: with all of them in every run, none can be tested (see --run-size)"
    log.info(f"The published method has {len(rows):,} directly dated references, and {pruning}")

    tested = [folds[rows] == fold for fold in np.unique(folds[rows])]
    # Runs shrink with the fold, so that a reference is as likely to be left out, and tested.
    rests = [(~own, -(-run_size * (~own).sum() // len(rows))) for own in tested]
    others = fit_subsets(shares, dates, sds, rests, runs=min(runs, _RUNS_PER_FOLD), prune=prune, seed=seed)
    levels = profiles.levels(references)
    versions = [profiles.nearest(level)[0][rows] for level in levels]
    errors = [
        dates[own] - [published_dates(without, version[own]).date for version in versions]
        for own, without in zip(tested, others, strict=True)
    ]
    return PublishedMethod(model, levels, np.sort(np.hstack(errors)))
