"""Finding samples that are likely one person.

An allele drawn from each of two samples differs half as often when they are one person as when they are
unrelated, and three quarters as often between first-degree relatives (Monroy Kuhn et al. 2018, PLoS ONE
13:e0195491). This holds for pseudo-haploid and diploid calls alike.
"""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.kinship.comparison import compare_all

_SNP_RANGE = (8_000, 50_000)
_COMPARISONS = 3e10
_FEWEST_SHARED_CALLS = 100
# Mismatch differs between populations, so a sample's fifth nearest neighbour stands for the unrelated.
_NEIGHBOURS = 5
_SAME_PERSON, _BOUND = 0.625, 0.8
_LEAST_UNRELATED_MISMATCH = 0.05


@dataclass(frozen=True, eq=False)
class Duplicates:
    """One entry per sample.

    `nearest` is the most similar sample, or -1 if none shares enough calls. `relative_mismatch` is about
    1 if the two are unrelated and 0.5 or less if they are one person.
    """

    nearest: Ints
    relative_mismatch: Floats
    likely: Bools


def find_duplicates(genotypes: Genotypes, *, heterozygosity: Floats) -> Duplicates:
    """Compare all pairs, a tile at a time, on evenly spread SNPs: fewer, the more samples there are."""
    samples = genotypes.n_samples
    wanted = int(np.clip(_COMPARISONS / samples**2, *_SNP_RANGE))
    spread = np.linspace(0, genotypes.n_snps, min(wanted, genotypes.n_snps), endpoint=False).astype(int)
    halves = np.full(len(spread), 0.5, dtype=np.float32)

    # For each sample's nearest: an upper bound of the mismatch, the mismatch, and who it is.
    nearest: Floats = np.full((3, samples, _NEIGHBOURS), np.inf, dtype=np.float32)
    for rows, columns, agreement, shared in compare_all(genotypes.take(snps=spread), halves):
        mismatch, count = (1 - agreement) / 2, np.maximum(shared, 1)
        bound = mismatch + 3 * np.sqrt((mismatch * (1 - mismatch) + 3 / count) / count)
        bound[(shared < _FEWEST_SHARED_CALLS) | (np.r_[rows][:, None] == np.r_[columns])] = np.inf
        sides = [(rows, columns, bound, mismatch), (columns, rows, bound.T, mismatch.T)]
        for own, others, *values in sides[: 1 + (rows != columns)]:
            candidates = np.stack(np.broadcast_arrays(*values, np.r_[others].astype(np.float32)))
            nearest[:, own] = _closest(np.concatenate([nearest[:, own], candidates], axis=2))

    bounds, mismatches, who = nearest
    found = np.isfinite(bounds).sum(axis=1)
    unrelated = np.where(found > 1, mismatches[np.arange(samples), found - 1], 0)
    # The two alleles of a diploid sample differ as often as those of unrelated people.
    unrelated = np.fmax(np.maximum(unrelated, _LEAST_UNRELATED_MISMATCH), heterozygosity)
    relative = np.where(found > 0, mismatches[:, 0] / unrelated, np.nan)
    likely = (relative < _SAME_PERSON) & (bounds[:, 0] < _BOUND * unrelated)
    relative[(found == 1) & ~likely] = np.nan
    return Duplicates(np.where(found > 0, who[:, 0], -1).astype(int), relative, likely)


def _closest(candidates: Floats) -> Floats:
    few = np.argpartition(candidates[:1], range(_NEIGHBOURS), axis=2)[..., :_NEIGHBOURS]
    return np.take_along_axis(candidates, few, axis=2)
