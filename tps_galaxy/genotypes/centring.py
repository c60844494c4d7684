"""Calls as numbers: their sums and frequencies by SNP, and their deviations from those."""

from collections.abc import Sequence

import numpy as np

from tps_galaxy.arrays import Bytes, Floats, Ints
from tps_galaxy.genotypes.counts import allele_counts
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED, decode, lookup_table
from tps_galaxy.work import chunks, parallel_map

DOSE = lookup_table([0, 1, 2, 0])
FRACTION = DOSE / 2  # A call's share of the counted allele, and 0 where it is missing.
_BYTES_IN_CACHE = 1 << 13
_SNPS_PER_READ, _CALLS_PER_PRODUCT = 1 << 14, 1 << 18


def pooled_frequencies(genotypes: Genotypes) -> tuple[Floats, Ints]:
    """Each SNP's frequency over all samples, and its count of calls."""
    everyone = np.zeros(genotypes.n_samples, dtype=int)
    counted, total = (count[:, 0] for count in allele_counts(genotypes, everyone, everyone + 2))
    return (counted / np.maximum(total, 1)).astype(np.float32), total // 2


def deviations(packed: Bytes, frequencies: Floats) -> Floats:
    """Call − 2 × frequency, and 0 for a missing call. Shape (SNPs, 4 × bytes)."""
    values = decode(packed, DOSE)
    for snps in chunks(len(packed), 1 + _BYTES_IN_CACHE // max(1, packed.shape[1])):
        values[snps] -= decode(packed[snps], CALLED) * (2 * frequencies[snps, None])
    return values


def weighted_sums(genotypes: Genotypes, weights: Floats, tables: Sequence[Floats], label: str = "") -> Floats:
    """Each table's values of the calls, summed with each row of `weights`: shape (tables, rows, SNPs)."""
    used = np.flatnonzero(weights.any(axis=0))
    genotypes = genotypes.take(samples=used)
    columns = np.pad(weights[:, used].T, ((0, -len(used) % 4), (0, 0))).astype(np.float32)
    sums = np.empty((len(tables), len(weights), genotypes.n_snps), dtype=np.float32)

    def add(snps: slice) -> None:
        packed = genotypes.packed(snps)
        for part in chunks(len(packed), _CALLS_PER_PRODUCT // len(columns) + 1):
            sums[:, :, snps][:, :, part] = [(decode(packed[part], table) @ columns).T for table in tables]

    list(parallel_map(add, chunks(genotypes.n_snps, _SNPS_PER_READ), label))
    return sums
