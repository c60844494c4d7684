"""Genotypes laid out for a fit, and the passes over them that every fit is made of."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.ancestry.likelihood import BLOCK_CALLS, Workspace, pair_products
from tps_galaxy.ancestry.newton import stepped_frequencies
from tps_galaxy.genotypes.arrays import Bools, Bytes, Floats, Ints
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import row_bytes, select_samples
from tps_galaxy.work import chunks, parallel_map

_STRIP_SAMPLES = 128
_BLOCK_SNPS = BLOCK_CALLS // _STRIP_SAMPLES - 64
_STRETCH_SNPS = 6 * _BLOCK_SNPS


@dataclass(frozen=True, eq=False)
class Strip:
    """The packed calls of a few samples, and whether any of them is heterozygous."""

    samples: Ints
    packed: Bytes
    heterozygous: bool

    def columns(self, values: Floats) -> Floats:
        """This strip's rows of `values` as float32 columns. The padding, which has no calls, repeats them."""
        return np.ascontiguousarray(values[np.resize(self.samples, 4 * self.packed.shape[1])].T, np.float32)


@dataclass(frozen=True, eq=False)
class Cohort:
    """All samples' calls in strips. A call counts as `ploidy` alleles."""

    strips: list[Strip]
    ploidy: Ints
    threads: int | None

    @classmethod
    def of(cls, genotypes: Genotypes, *, heterozygous: Bools, ploidy: Ints, threads: int | None) -> "Cohort":
        strips = [
            Strip(samples, np.empty((genotypes.n_snps, row_bytes(len(samples))), dtype=np.uint8), kind)
            for kind in (False, True)
            for members in [np.flatnonzero(heterozygous == kind)]
            for samples in (members[part] for part in _even_parts(len(members)))
        ]
        for snps, packed in genotypes.blocks():
            for strip in strips:
                strip.packed[snps] = select_samples(packed, strip.samples)
        return cls(strips, ploidy, threads)

    @property
    def n_snps(self) -> int:
        return len(self.strips[0].packed)

    @property
    def stretches(self) -> list[slice]:
        """The runs of SNPs that threads take in turn."""
        return chunks(self.n_snps, _STRETCH_SNPS)

    def thinned(self, stride: int) -> "Cohort":
        return replace(
            self, strips=[replace(strip, packed=strip.packed[::stride].copy()) for strip in self.strips]
        )

    def blocks(self, stretch: slice) -> Iterator[tuple[int, Strip, slice, Bytes]]:
        """Each strip's number, the strip, a block of SNPs within the stretch, and the calls there."""
        for block in chunks(stretch.stop - stretch.start, _BLOCK_SNPS):
            for number, strip in enumerate(self.strips):
                yield number, strip, block, strip.packed[stretch][block]

    def by_sample(self, columns: list[Floats]) -> Floats:
        """Undo `Strip.columns` for all strips."""
        values = np.empty((len(self.ploidy), len(columns[0])))
        for strip, own in zip(self.strips, columns, strict=True):
            values[strip.samples] = own.T[: len(strip.samples)]
        return values


def _even_parts(count: int) -> list[slice]:
    parts = max(1, -(-count // _STRIP_SAMPLES))
    return chunks(count, 16 * max(1, -(-count // (16 * parts))))


def log_likelihood(cohort: Cohort, frequencies: Floats, shares: Floats) -> float:
    columns = [strip.columns(shares) for strip in cohort.strips]
    weights = [strip.columns(cohort.ploidy[:, None])[0] for strip in cohort.strips]

    def of_stretch(stretch: slice) -> float:
        workspace = Workspace()
        return sum(
            workspace.log_likelihoods(
                packed, frequencies[stretch][block], columns[number], heterozygous=strip.heterozygous
            )
            @ weights[number]
            for number, strip, block, packed in cohort.blocks(stretch)
        )

    return float(sum(parallel_map(of_stretch, cohort.stretches, threads=cohort.threads)))


def step_frequencies(cohort: Cohort, frequencies: Floats, shares: Floats) -> Floats:
    """The frequencies after one Newton step at every SNP."""
    weighted = shares * cohort.ploidy[:, None]
    products = pair_products(shares.T).T * cohort.ploidy[:, None]
    columns = [strip.columns(shares) for strip in cohort.strips]
    factors = [
        (strip.columns(weighted).T.copy(), strip.columns(products).T.copy()) for strip in cohort.strips
    ]

    def of_stretch(stretch: slice) -> Floats:
        workspace, own = Workspace(), frequencies[stretch]
        gradient, pairs = np.zeros_like(own), np.zeros((len(own), products.shape[1]), dtype=np.float32)
        for number, strip, block, packed in cohort.blocks(stretch):
            slope, curvature = workspace.derivatives(
                packed, own[block], columns[number], heterozygous=strip.heterozygous
            )
            gradient[block] += slope @ factors[number][0]
            pairs[block] += curvature @ factors[number][1]
        return stepped_frequencies(own, gradient, pairs)

    return np.ascontiguousarray(
        np.concatenate(list(parallel_map(of_stretch, cohort.stretches, threads=cohort.threads)))
    )


def share_derivatives(cohort: Cohort, frequencies: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Each sample's gradient and curvature, as `share_steps` takes them."""
    k = shares.shape[1]
    columns = [strip.columns(shares) for strip in cohort.strips]

    def of_stretch(stretch: slice) -> Floats:
        workspace, own = Workspace(), frequencies[stretch]
        contrasts = own.T.copy()
        contrasts -= contrasts.mean(axis=0)
        products = pair_products(contrasts)
        totals = [np.zeros((k + len(products), tile.shape[1])) for tile in columns]
        for number, strip, block, packed in cohort.blocks(stretch):
            slope, curvature = workspace.derivatives(
                packed, own[block], columns[number], heterozygous=strip.heterozygous
            )
            totals[number][:k] += contrasts[:, block] @ slope
            totals[number][k:] += products[:, block] @ curvature
        return cohort.by_sample(totals)

    totals = sum(parallel_map(of_stretch, cohort.stretches, threads=cohort.threads)) * cohort.ploidy[:, None]
    return totals[:, :k], totals[:, k:]
