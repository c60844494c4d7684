"""How alike people's calls are. Relatives, duplicates and a panel's references are all found from this.

The mismatch of two people is the chance that an allele drawn from one differs from one drawn from the other,
for pseudo-haploid and diploid calls alike. With d = call − 2 × centre at each SNP, it is

    m_ij = (a_i + a_j − 2 c_ij) / 4,

where c_ij is the mean of d_i d_j over the SNPs that they share, and a_i is the mean of d_i², plus 1 at each
heterozygous call. Centres of ½ give the plain rate of mismatch. Allele frequencies as centres take out the
luck of which SNPs a pair shares, which is most of that rate's variance.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations_with_replacement

import numpy as np

from tps_galaxy.arrays import Bytes, Floats, Ints
from tps_galaxy.genotypes.centring import deviations
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED, decode
from tps_galaxy.work import chunks, parallel_map, track

_TILE_SAMPLES = 2048
_TILE_SNPS = 4095  # Twelve bits hold a count.
_STRIP_SAMPLES = 512
_CALLED_IN_PAIRS = CALLED[:, ::2] + 4096 * CALLED[:, 1::2]


@dataclass(frozen=True, eq=False)
class CentredCalls:
    """The packed calls of `count` people. Both of the arrays have shape (SNPs, people)."""

    packed: Bytes
    centres: Floats
    count: int

    @classmethod
    def of(cls, genotypes: Genotypes, centres: Floats, snps: slice = slice(None)) -> "CentredCalls":
        return cls(genotypes.packed(snps), centres[snps], genotypes.n_samples)

    @cached_property
    def deviations(self) -> Floats:
        return deviations(self.packed, self.centres)[:, : self.count]

    @cached_property
    def called(self) -> Floats:
        return decode(self.packed, CALLED)[:, : self.count]

    def products(self, others: "CentredCalls") -> Floats:
        """The sum of d_i d_j for each of these people with each of the others."""
        return self.deviations.T @ others.deviations

    def correlations(self, partners: "CentredCalls") -> tuple[Floats, Floats]:
        """For each person and the partner in the same place: their correlation, and their shared SNPs."""
        total = partial(np.einsum, "ij,ij->j")
        scale = total(self.deviations**2, partners.called) * total(partners.deviations**2, self.called)
        joint = total(self.deviations, partners.deviations)
        return joint / np.sqrt(scale + 1e-30), total(self.called, partners.called)


def compare_all(genotypes: Genotypes, centres: Floats) -> Iterator[tuple[slice, slice, Floats, Floats]]:
    """Yield all pairs in tiles: rows, columns, c_ij and the count of shared SNPs. No tile is mirrored."""
    tiles = list(combinations_with_replacement(chunks(genotypes.n_samples, _TILE_SAMPLES), 2))
    label = "Comparing samples"
    for rows, columns in track(tiles, label, len(tiles)) if len(tiles) > 1 else tiles:
        first = genotypes.take(samples=rows)
        second = first if rows == columns else genotypes.take(samples=columns)
        products, shared = np.zeros((2, first.n_samples, second.n_samples), dtype=np.float32)
        compare, runs = partial(_compare, first, second, centres), chunks(genotypes.n_snps, _TILE_SNPS)
        for more_products, more_shared in parallel_map(compare, runs, label=label):
            products += more_products
            shared += more_shared
        if rows == columns:
            shared = np.maximum(shared, shared.T)
        yield rows, columns, products / np.maximum(shared, 1), shared


def _compare(first: Genotypes, second: Genotypes, centres: Floats, snps: slice) -> tuple[Floats, Ints]:
    left = CentredCalls.of(first, centres, snps)
    right = left if second is first else CentredCalls.of(second, centres, snps)
    return left.products(right), _shared_snps(left, right)


def _shared_snps(left: CentredCalls, right: CentredCalls) -> Ints:
    """`left.called.T @ right.called` in half the time, since a float holds the counts of two people.

    Among one set of people, part of the lower triangle is left at zero.
    """
    shared = np.zeros((left.count + 3, right.count), dtype=np.int16)
    paired = _CALLED_IN_PAIRS.take(left.packed, axis=0).reshape(len(left.packed), -1).T
    for rows in chunks(left.count, _STRIP_SAMPLES):
        columns = slice(rows.start if left is right else 0, None)
        both = (paired[rows.start // 2 : (rows.stop + 1) // 2] @ right.called[:, columns]).astype(np.int32)
        strip = shared[rows.start : rows.start + 2 * len(both), columns]
        strip[::2], strip[1::2] = both & 4095, both >> 12
    return shared[: left.count]
