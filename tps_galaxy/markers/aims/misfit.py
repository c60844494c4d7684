"""Whether a sample lies further from a population than its members do: the test behind "none of these"."""

from collections.abc import Mapping

import numpy as np

from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.markers.aims.likelihood import sum_over_snps

_SNPS_FOR_CORRELATIONS = 5000
_LEAST_EIGENVALUE = 0.01
# Variance per allele that any member may have, and more where few members could be held out.
_LEAST_VARIANCE, _UNTESTED_VARIANCE = 0.00003, 0.003


def residuals(
    genotypes: Genotypes,
    ploidy: Ints,
    folds: Ints,
    frequencies: Mapping[int, Floats],
    groups: Ints,
) -> Floats:
    """How far each sample lies from its group towards each other one, in SDs of binomial sampling.

    Along the log-odds d between the two, that is Σ (y − f) d / √(Σ f (1 − f) d² / ploidy).
    """
    pairs, classes = np.unique(np.column_stack([folds, groups]), axis=0, return_inverse=True)

    def weights(label: int, snps: slice) -> tuple[Floats, Floats]:
        fold, group = pairs[label]
        own, directions = _directions(frequencies[fold][snps], group)
        return directions, np.vstack([own * directions, own * (1 - own) * directions**2])

    observed, moments = sum_over_snps(genotypes, classes.ravel(), weights)
    expected, variances = np.hsplit(moments, 2)
    return (observed - expected) * np.sqrt(ploidy[:, None] / np.maximum(variances, 1e-12))


def misfits(
    frequencies: Floats, group: int, z: Floats, alleles: Floats, members: Bools, leave_out: Bools
) -> Floats:
    """Mahalanobis distances of the residuals `z` from a group, as normal deviates (Wilson and Hilferty 1931).

    Their covariance is that of binomial sampling, plus an excess per allele that the held-out `members`
    show. `leave_out` takes a member's own part out of that excess (Sherman and Morrison 1950).
    """
    own, directions = _directions(frequencies[:: -(-len(frequencies) // _SNPS_FOR_CORRELATIONS)], group)
    noise = directions * np.sqrt(own * (1 - own), dtype=float)
    noise /= np.linalg.norm(noise, axis=1, keepdims=True) + 1e-12
    variances, axes = np.linalg.eigh(noise @ noise.T)
    distinct = variances > _LEAST_EIGENVALUE
    z, degrees = z @ axes[:, distinct] / np.sqrt(variances[distinct]), max(1, distinct.sum())
    excess, turn = np.linalg.eigh(z[members].T @ z[members] - members.sum() * np.eye(distinct.sum()))
    least = 1 + alleles * (_LEAST_VARIANCE + _UNTESTED_VARIANCE / (1 + members.sum()) ** 2)
    share = alleles / max(alleles[members].sum(), 1)
    squares = ((z @ turn) ** 2 / (least[:, None] + np.outer(share, excess.clip(min=0)))).sum(axis=1)
    squares = np.minimum(
        squares / np.maximum(1 - leave_out * share * squares, 1e-9), (z**2).sum(axis=1) / least
    )
    return (np.cbrt(squares / degrees) - 1 + 2 / (9 * degrees)) / np.sqrt(2 / (9 * degrees))


def _directions(frequencies: Floats, group: int) -> tuple[Floats, Floats]:
    """A population's frequencies, and the log-odds from it to each other. Its own row leads to ½."""
    logits = np.log(frequencies / (1 - frequencies)).T
    directions = logits - logits[group]
    directions[group] = -logits[group]
    return frequencies[:, group], directions
