"""Counts of calls by sample and of alleles by SNP, taken on the packed bytes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tps_galaxy.arrays import Ints
from tps_galaxy.genotypes.matrix import Genotypes, snp_chunks
from tps_galaxy.genotypes.packing import (
    ALL_MISSING,
    heterozygous_bits,
    missing_bits,
    sample_totals,
    transpose,
)
from tps_galaxy.work import parallel_map

# A diploid genome is heterozygous at a fifth or more of array SNPs. A few such calls are strays from a merge.
_LEAST_DIPLOID_HETEROZYGOSITY = 0.005
# What the calls 0, 1 and 2 add to a count: in a haploid sample, then in a diploid.
COUNTED = [[0, 0, 1], [0, 1, 2]]
TOTAL = [[1, 0, 1], [2, 2, 2]]


@dataclass(frozen=True, eq=False)
class SampleCounts:
    """One entry per sample."""

    called: Ints
    heterozygous: Ints

    @property
    def ploidy(self) -> Ints:
        """1 for haploid and pseudo-haploid samples, which have next to no heterozygous calls; otherwise 2."""
        return 1 + (self.heterozygous > _LEAST_DIPLOID_HETEROZYGOSITY * self.called)


class AlleleCounts(NamedTuple):
    """Both have shape (SNPs, groups)."""

    counted: Ints
    total: Ints


def count_calls(genotypes: Genotypes) -> SampleCounts:
    """Count each sample's calls, and its heterozygous calls, in one pass."""

    def count(snps: slice) -> Ints:
        packed = genotypes.packed(snps)
        kinds = (missing_bits, heterozygous_bits)
        return np.stack([sample_totals(bits(packed), genotypes.n_samples) for bits in kinds])

    blocks = parallel_map(count, snp_chunks(genotypes.n_snps, genotypes.n_samples))
    missing, heterozygous = sum(blocks, np.zeros((2, genotypes.n_samples), dtype=np.int64))
    return SampleCounts(genotypes.n_snps - missing, heterozygous)


def allele_counts(genotypes: Genotypes, groups: Ints, ploidy: Ints) -> AlleleCounts:
    """Count alleles by SNP and group. Groups are numbered from 0; a sample in group -1 is left out.

    A sample of ploidy 1 gives one allele at each SNP, and none at a stray heterozygous call.
    """
    return AlleleCounts(*group_totals(genotypes, groups, ploidy, [COUNTED, TOTAL]))


def group_totals(genotypes: Genotypes, groups: Ints, ploidy: Ints, values: ArrayLike) -> Ints:
    """Sum the calls' values by SNP and group, for each of several tables laid out like `COUNTED`.

    The result has shape (tables, SNPs, groups).
    """
    tables = np.asarray(values)
    totals = np.zeros((len(tables), groups.max(initial=-1) + 1, genotypes.n_snps), dtype=np.int32)
    classes = [
        (group, tables[:, copies - 1], members)
        for group in range(totals.shape[1])
        for copies in (1, 2)
        if len(members := np.flatnonzero((groups == group) & (ploidy == copies)))
    ]

    def count(snps: slice) -> None:
        by_sample = transpose(genotypes.packed(snps))
        for group, table, members in classes:
            rows = by_sample[members]
            low, high = rows & np.uint8(ALL_MISSING), (rows >> np.uint8(1)) & np.uint8(ALL_MISSING)
            lows, highs, both = (
                sample_totals(bits, snps.stop - snps.start) for bits in (low, high, low & high)
            )
            totals[:, group, snps] += table @ [both, highs - both, len(members) - lows - highs + both]

    list(parallel_map(count, snp_chunks(genotypes.n_snps, genotypes.n_samples)))
    return totals.transpose(0, 2, 1)
