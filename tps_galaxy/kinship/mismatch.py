"""The mismatch of every pair in a file, with its sampling variance."""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.counts import SampleCounts, count_calls
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.kinship.comparison import compare_all

_MEAN_CALLS_FOR_FREQUENCIES, _FEWEST_CALLS = 10, 4


@dataclass(frozen=True, eq=False)
class Mismatches:
    """`products` is c_ij of `comparison`, and `squares` c_ii. `kurtosis` is mean(v²) / mean(v)², v = E d²."""

    genotypes: Genotypes
    centres: Floats
    counts: SampleCounts
    heterozygosity: Floats
    squares: Floats
    products: Floats
    shared: Floats
    kurtosis: float

    def between(self, rows: Ints, columns: Ints, expected: Floats | float) -> tuple[Floats, Floats]:
        """Each pair's mismatch, and its variance about `expected`: infinite for no SNPs, or no pair."""
        squares, halves = self.squares, (self.squares + self.heterozygosity) / 2
        both = halves[rows, None] + halves[columns]
        shared = _cells(self.shared, rows, columns) * (rows[:, None] != columns)
        spread = np.outer(self.kurtosis * squares[rows], squares[columns]) - (both - 2 * expected) ** 2
        with np.errstate(divide="ignore"):
            variance = np.maximum(spread, 0.01) / (4 * shared)
        return (both - _cells(self.products, rows, columns)) / 2, variance


def _cells(matrix: Floats, rows: Ints, columns: Ints) -> Floats:
    """The fewer are taken first, lest the whole matrix be copied."""
    return (
        matrix[rows].take(columns, axis=1)
        if len(rows) <= len(columns)
        else matrix.take(columns, axis=1)[rows]
    )


def measure_mismatches(genotypes: Genotypes) -> Mismatches:
    """Compare all pairs, about the file's allele frequencies if it has calls enough to give them."""
    frequencies, called = pooled_frequencies(genotypes)
    pairs, variance = called * (called - 1.0), frequencies * (1 - frequencies)
    centres, kept = np.full_like(frequencies, 0.5), called > 1
    if pairs @ called > _MEAN_CALLS_FOR_FREQUENCIES * pairs.sum():
        # Deviations from their own mean are correlated by −1/(n − 1). A shift of one error undoes that.
        shift = np.sqrt(variance / np.maximum(called - 1, 1)) * (1 - np.arange(len(called)) % 2 * 2)
        centres, kept = (frequencies + shift).astype(np.float32), called >= _FEWEST_CALLS
    variance += (frequencies - centres) ** 2
    kurtosis = float(pairs.sum() * (pairs @ variance**2) / max((pairs @ variance) ** 2, 1e-9))
    genotypes, centres = genotypes.take(snps=kept), centres[kept]

    size = (genotypes.n_samples,) * 2
    products, shared = np.empty(size, dtype=np.float16), np.empty(size, dtype=np.float32)
    for rows, columns, product, count in compare_all(genotypes, centres):
        products[rows, columns], shared[rows, columns] = product, count
        if rows != columns:
            products[columns, rows], shared[columns, rows] = product.T, count.T
    counts = count_calls(genotypes)
    heterozygosity = (counts.heterozygous / np.maximum(counts.called, 1)).astype(np.float32)
    squares = products.diagonal().astype(np.float32)
    return Mismatches(genotypes, centres, counts, heterozygosity, squares, products, shared, kurtosis)
