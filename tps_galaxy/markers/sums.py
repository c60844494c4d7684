"""Weighted sums of calls over groups of samples, such as sites or time bins, a run of SNPs at a time."""

from collections.abc import Callable

import numpy as np

from tps_galaxy.arrays import Bytes, Floats, Ints
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import decode, transpose
from tps_galaxy.work import chunks, parallel_map

_CALLS_PER_BLOCK = 1 << 22
_MOST_SNPS_PER_BLOCK = 2048
_SAMPLES_AT_ONCE = 256


def map_snps(function: Callable[[Bytes], Floats], genotypes: Genotypes, label: str = "") -> Floats:
    """Apply a function to runs of SNPs, packed with one row per sample. Its results have a column per SNP."""

    def apply(snps: slice) -> Floats:
        return function(transpose(genotypes.packed(snps))[: genotypes.n_samples])[:, : snps.stop - snps.start]

    size = int(np.clip(_CALLS_PER_BLOCK // genotypes.n_samples // 64 * 64, 64, _MOST_SNPS_PER_BLOCK))
    return np.hstack(list(parallel_map(apply, chunks(genotypes.n_snps, size), label=label)))


class GroupSums:
    """Sums each group's samples, times each of some factors. Neighbouring groups of one size share a call."""

    def __init__(self, groups: Ints, *factors: Floats) -> None:
        sizes, order = np.bincount(groups), np.argsort(groups, kind="stable")
        self._shape, self._batches = (len(factors), len(sizes)), []
        starts, weights = np.cumsum(sizes) - sizes, np.array(factors, dtype=np.float32)
        breaks = np.flatnonzero(np.diff(sizes) | np.diff(starts // _SAMPLES_AT_ONCE)) + 1
        for batch in np.split(np.arange(len(sizes)), breaks):
            # NumPy multiplies slowly over a single sample, so a second is added with no weight.
            places = np.arange(max(2, sizes[batch[0]]))
            members = order.take(starts[batch, None] + places, mode="clip")
            own = weights[:, members].swapaxes(0, 1) * (places < sizes[batch[0]])
            self._batches.append((slice(batch[0], batch[-1] + 1), members, np.ascontiguousarray(own)))

    def __call__(self, rows: Floats | Bytes, table: Floats | None = None) -> Floats:
        """From one row per sample, packed if there is a `table` to decode it: (factors, groups, SNPs)."""
        sums = np.empty((*self._shape, rows.shape[1] * (1 if table is None else 4)), dtype=np.float32)
        for groups, members, weights in self._batches:
            values = rows[members.ravel()] if table is None else decode(rows[members.ravel()], table)
            np.matmul(weights, values.reshape(*members.shape, -1), out=sums[:, groups].swapaxes(0, 1))
        return sums


def ratio(top: Floats | Ints, bottom: Floats | Ints) -> Floats:
    """`top / bottom`, and NaN where `bottom` is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


def squares(by_group: Floats) -> Floats:
    """Each column's sum of squares."""
    return np.einsum("ij,ij->j", by_group, by_group)
