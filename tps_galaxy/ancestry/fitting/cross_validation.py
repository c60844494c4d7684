"""How well a fit predicts calls that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tps_galaxy.ancestry.fitting.ascent import ROUGH_FIT, Ascent
from tps_galaxy.ancestry.fitting.cohort import Cohort, log_likelihood
from tps_galaxy.ancestry.fitting.search import AncestryFit, Search
from tps_galaxy.arrays import Bools, Floats
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.matrix import PackedCalls
from tps_galaxy.genotypes.packing import MISSING, pack, unpack
from tps_galaxy.work import track


def cross_validation_errors(
    search: Search, fits: Sequence[AncestryFit], *, folds: int, fixed: Bools | None, seed: int
) -> Floats:
    """Each fit's mean deviance per masked diploid call, on ADMIXTURE's scale (Alexander and Lange 2011).

    Each fold masks its share of the calls, the same for every fit, and refits from the fit's shares.
    """
    totals = np.zeros(len(fits))
    for fold in track(range(folds), "Cross-validating", folds):
        shown, masked = _split(search, fold, folds, seed)
        for number, fit in enumerate(fits):
            shares = np.nan_to_num(fit.profiles.shares, nan=1 / len(fit.profiles.names))
            refit = Ascent(shown, shares, fixed=fixed, looseness=ROUGH_FIT).finish()
            totals[number] += log_likelihood(masked, refit.frequencies, refit.shares)
    counts, ploidy = search.cohort.counts, search.cohort.ploidy
    saturated = -np.log(2) * (counts.heterozygous @ ploidy)
    return (saturated - totals) / (counts.called @ ploidy / 2)


def _split(search: Search, fold: int, folds: int, seed: int) -> list[Cohort]:
    """The calls outside a fold, and those in it."""
    rng, genotypes = np.random.default_rng(seed), search.genotypes
    outside, inside = [], []
    for _, packed in genotypes.blocks():
        calls = unpack(packed, genotypes.n_samples)
        mask = np.uint8(MISSING) * (rng.integers(folds, size=calls.shape, dtype=np.uint8) == fold)
        outside.append(pack(calls | mask))
        inside.append(pack(calls | (mask ^ MISSING)))
    parts = (replace(genotypes, calls=PackedCalls(np.concatenate(blocks))) for blocks in (outside, inside))
    return [Cohort.of(part, count_calls(part), ploidy=search.cohort.ploidy) for part in parts]
