"""Genotypes laid out for a fit, and the passes over them that every fit is made of."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from tps_galaxy.ancestry.likelihood import (
    BLOCK_CALLS,
    Workspace,
    bounded_frequencies,
    pair_products,
    share_factors,
)
from tps_galaxy.ancestry.newton import frequency_steps
from tps_galaxy.arrays import Bytes, Floats, Ints
from tps_galaxy.genotypes.counts import SampleCounts, allele_counts
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import row_bytes, select_samples
from tps_galaxy.work import even_chunks, parallel_map

Result = TypeVar("Result")

_STRIP_SAMPLES = 128
_BLOCK_SNPS = BLOCK_CALLS // _STRIP_SAMPLES
_STRETCHES, _MOST_STRETCH_SNPS = 8, 20_000
_simd_chunks = partial(even_chunks, multiple=16)


@dataclass(frozen=True, eq=False)
class Strip:
    """The packed calls of a few samples, and whether they have heterozygous calls."""

    samples: Ints
    packed: Bytes
    heterozygous: bool

    def rows(self, values: Floats) -> Floats:
        """This strip's rows of `values`, in float32. Its padding, which has no calls, repeats them."""
        return values[np.resize(self.samples, 4 * self.packed.shape[1])].astype(np.float32, order="C")


@dataclass(frozen=True, eq=False)
class Cohort:
    """All calls, in memory. A sample's call counts as `ploidy` alleles. `pooled` is each SNP's frequency."""

    strips: list[Strip]
    counts: SampleCounts
    ploidy: Ints
    pooled: Floats

    @classmethod
    def of(
        cls,
        genotypes: Genotypes,
        counts: SampleCounts,
        *,
        ploidy: Ints,
        groups: Ints | int = 0,
    ) -> "Cohort":
        """No strip mixes `groups`, or samples with and without heterozygous calls."""
        kinds = 2 * groups + (counts.heterozygous > 0)
        strips = [
            Strip(
                samples, np.empty((genotypes.n_snps, row_bytes(len(samples))), dtype=np.uint8), bool(kind % 2)
            )
            for kind in np.unique(kinds)
            for members in [np.flatnonzero(kinds == kind)]
            for samples in (members[part] for part in _simd_chunks(len(members), _STRIP_SAMPLES))
        ]
        for snps, packed in genotypes.blocks():
            for strip in strips:
                strip.packed[snps] = select_samples(packed, strip.samples)
        counted, total = allele_counts(genotypes, np.zeros_like(ploidy), counts.ploidy)
        return cls(strips, counts, ploidy, bounded_frequencies((counted + 0.5) / (total + 1)))

    @property
    def n_snps(self) -> int:
        return len(self.pooled)

    def thinned(self, stride: int) -> "Cohort":
        """Every `stride`th SNP."""
        strips = [
            replace(strip, packed=np.ascontiguousarray(strip.packed[::stride])) for strip in self.strips
        ]
        counts = SampleCounts(-(-self.counts.called // stride), -(-self.counts.heterozygous // stride))
        return replace(self, strips=strips, counts=counts, pooled=self.pooled[::stride])

    def over_stretches(self, function: Callable[[slice], Result]) -> Iterator[Result]:
        """Apply a function, in threads, to runs of SNPs that are the same for any number of threads."""
        size = min(max(self.n_snps // _STRETCHES + 1, _BLOCK_SNPS), _MOST_STRETCH_SNPS)
        stretches = _simd_chunks(self.n_snps, size, workers=1 + (self.n_snps > _BLOCK_SNPS))
        return parallel_map(function, stretches)

    def blocks(self, stretch: slice) -> Iterator[tuple[int, slice, Bytes, bool]]:
        """A strip's number, a block of SNPs within the stretch, the calls there, and `heterozygous`."""
        for block in _simd_chunks(stretch.stop - stretch.start, _BLOCK_SNPS):
            for number, strip in enumerate(self.strips):
                yield number, block, strip.packed[stretch][block], strip.heterozygous

    def by_strip(self, values: Floats) -> list[Floats]:
        return [strip.rows(values) for strip in self.strips]

    def by_sample(self, parts: list[Floats]) -> Floats:
        """Undo `by_strip`."""
        values = np.empty((len(self.ploidy), parts[0].shape[1]))
        for strip, part in zip(self.strips, parts, strict=True):
            values[strip.samples] = part[: len(strip.samples)]
        return values


def log_likelihood(cohort: Cohort, frequencies: Floats, shares: Floats) -> float:
    """As ADMIXTURE reports it: without the binomial coefficients."""
    columns = [part.T.copy() for part in cohort.by_strip(shares)]
    weights = cohort.by_strip(cohort.ploidy.astype(float))

    def of_stretch(stretch: slice) -> float:
        workspace, own = Workspace(), frequencies[stretch]
        return sum(
            float(
                workspace.log_likelihoods(packed, own[block], columns[strip], both_alleles) @ weights[strip]
            )
            for strip, block, packed, both_alleles in cohort.blocks(stretch)
        )

    return sum(cohort.over_stretches(of_stretch))


class FixedShares:
    """The samples' shares, laid out for the derivatives in the frequencies."""

    def __init__(self, cohort: Cohort, shares: Floats) -> None:
        self._strips, self._columns = cohort.strips, [part.T.copy() for part in cohort.by_strip(shares)]
        self._weighted = cohort.by_strip(shares * cohort.ploidy[:, None])
        self._products = cohort.by_strip((pair_products(shares.T) * cohort.ploidy).T)

    def derivatives(self, strips: Iterable[int], snps: slice | Ints, frequencies: Floats) -> Floats:
        """For each of these SNPs, its gradient and then its curvature, from the samples of these strips."""
        workspace, k = Workspace(), frequencies.shape[1]
        gradient, pairs = (np.zeros((len(frequencies), n), dtype=np.float32) for n in (k, k * (k + 1) // 2))
        for number in strips:
            packed, both_alleles = self._strips[number].packed[snps], self._strips[number].heterozygous
            for block in _simd_chunks(len(frequencies), _BLOCK_SNPS):
                slope, curvature = workspace.derivatives(
                    packed[block], frequencies[block], self._columns[number], both_alleles
                )
                gradient[block] += slope @ self._weighted[number]
                pairs[block] += curvature @ self._products[number]
        return np.hstack([gradient, pairs])


def step_frequencies(cohort: Cohort, frequencies: Floats, shares: Floats) -> tuple[Floats, float]:
    """The frequencies after one Newton step at every SNP, and the step's product with the gradient."""
    fixed, stepped = FixedShares(cohort, shares), np.empty_like(frequencies)

    def of_stretch(stretch: slice) -> float:
        own = frequencies[stretch]
        gradient, pairs = np.hsplit(
            fixed.derivatives(range(len(cohort.strips)), stretch, own), [own.shape[1]]
        )
        stepped[stretch] = bounded_frequencies(own + frequency_steps(own, gradient, pairs))
        return float(np.vdot(gradient, stepped[stretch] - own))

    return stepped, sum(cohort.over_stretches(of_stretch))


def share_derivatives(cohort: Cohort, frequencies: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Each sample's gradient and curvature, as `newton.share_steps` takes them."""
    k = shares.shape[1]
    columns = [part.T.copy() for part in cohort.by_strip(shares)]

    def of_stretch(stretch: slice) -> Floats:
        workspace, own = Workspace(), frequencies[stretch]
        contrasts, products = share_factors(own)
        totals = [np.zeros((k + len(products), part.shape[1])) for part in columns]
        for strip, block, packed, both_alleles in cohort.blocks(stretch):
            slope, curvature = workspace.derivatives(packed, own[block], columns[strip], both_alleles)
            totals[strip][:k] += contrasts[:, block] @ slope
            totals[strip][k:] += products[:, block] @ curvature
        return cohort.by_sample([part.T for part in totals])

    totals = cohort.ploidy[:, None] * sum(cohort.over_stretches(of_stretch))
    return totals[:, :k], totals[:, k:]
