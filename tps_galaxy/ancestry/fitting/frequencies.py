"""The maximum-likelihood frequencies for fixed shares. Each SNP is then a small problem of its own."""

import numpy as np

from tps_galaxy.ancestry.fitting.cohort import Cohort, FixedShares
from tps_galaxy.ancestry.likelihood import bounded_frequencies
from tps_galaxy.ancestry.newton import frequency_steps
from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.matrix import Genotypes

# A bound on the log-likelihood that a SNP leaves ungained, and typically a hundred times what it does leave.
_TOLERANCE = 0.03
_SWEEPS, _MOST_STEPS = 10, 50


def estimate_frequencies(genotypes: Genotypes, shares: Floats, *, start: Floats | None = None) -> Floats:
    """The maximum-likelihood frequencies (SNPs, K) for fixed `shares` (samples, K). NaN rows are left out.

    Where the calls say nothing of a frequency it stays at `start`, or else at the SNP's pooled frequency.

    >>> from tps_galaxy import simulate_transect
    >>> estimate_frequencies(simulate_transect(4, snps=9).genotypes, np.eye(2)[[0, 0, 1, 1]]).shape
    (9, 2)
    """
    return frequencies_by_fold(genotypes, shares, folds=np.full(len(shares), -1), start=start)[0]


def frequencies_by_fold(
    genotypes: Genotypes,
    shares: Floats,
    *,
    folds: Ints,
    start: Floats | None = None,
) -> Floats:
    """`estimate_frequencies` from all samples, then without each fold from 0 on: shape (1 + folds, SNPs, K).

    Derivatives are sums over samples, so one pass gives every fold its first Newton step from the joint
    estimate. That step is enough for most SNPs.
    """
    known, count = np.isfinite(shares.sum(axis=1)), folds.max(initial=-1) + 1
    genotypes = genotypes if known.all() else genotypes.take(samples=known)
    counts = count_calls(genotypes)
    if not counts.called.any():
        raise InputError(f"{genotypes.source}: no sample has both calls and shares")
    cohort = Cohort.of(genotypes, counts, ploidy=counts.ploidy, groups=folds[known])
    fixed = FixedShares(cohort, shares[known])
    fold_of = np.array([folds[known][strip.samples[0]] for strip in cohort.strips])
    found = np.empty((1 + count, cohort.n_snps, shares.shape[1]), dtype=np.float32)
    found[0] = cohort.pooled if start is None else bounded_frequencies(start)

    def of_stretch(stretch: slice) -> None:
        joint, strips = found[0, stretch], np.arange(len(fold_of))
        _climb(fixed, strips, stretch, joint, fixed.derivatives(strips, stretch, joint))
        if count:
            parts = [fixed.derivatives(strips[fold_of == fold], stretch, joint) for fold in range(-1, count)]
            total = np.sum(parts, axis=0, dtype=np.float64)
            for fold, own in enumerate(found[1:, stretch]):
                own[:] = joint
                _climb(
                    fixed, strips[fold_of != fold], stretch, own, (total - parts[1 + fold]).astype(np.float32)
                )

    list(cohort.over_stretches(of_stretch))
    return found


def _climb(fixed: FixedShares, strips: Ints, stretch: slice, found: Floats, sums: Floats) -> None:
    """Take Newton steps in place, from the derivatives in `sums`, until each SNP has converged.

    A step that changes no frequency by more than the ratio r leaves about r² of its gain, at most.
    """
    k, moving = found.shape[1], np.arange(len(found))
    for _ in range(_MOST_STEPS):
        before = found[moving]
        steps = frequency_steps(before, sums[:, :k], sums[:, k:], _SWEEPS)
        found[moving] = bounded_frequencies(before + steps)
        ratio = np.minimum(np.abs(steps.T / np.minimum(before, 1 - before).T).max(axis=0), 1)
        moving = moving[np.einsum("sk,sk->s", sums[:, :k], steps) * ratio**2 > _TOLERANCE]
        if not len(moving):
            break
        sums = fixed.derivatives(strips, stretch.start + moving, found[moving])
