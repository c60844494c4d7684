"""Components in which a fold of samples had no part.

A sample that helped fit the components gets a sharper profile than a new one would.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tps_galaxy.ancestry.fit import estimate_frequencies
from tps_galaxy.ancestry.projection import project
from tps_galaxy.genotypes.arrays import Floats, Ints
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components

_TEST_SNPS = 4000
_LEAST_PART = 0.1


def components_without(
    genotypes: Genotypes, *, components: Components, folds: Ints, threads: int | None = None
) -> Iterator[Components]:
    """Yield, for each fold from 0 on, the components as they would be without that fold's samples."""
    genotypes = genotypes.load()
    shares = project(genotypes, components=components, threads=threads).shares
    part = part_in_fit(genotypes, components.frequencies, shares, folds, threads)
    if not part.any():
        yield from [components] * (folds.max() + 1)
        return
    everyone, *_ = [estimate_frequencies(genotypes, shares, start=components.frequencies, threads=threads)]
    for without in _without_each(genotypes, everyone, shares, folds, threads):
        yield replace(
            components, frequencies=np.clip(components.frequencies + part * (without - everyone), 0, 1)
        )


def _without_each(
    genotypes: Genotypes, start: Floats, shares: Floats, folds: Ints, threads: int | None
) -> Iterator[Floats]:
    for fold in range(folds.max() + 1):
        yield estimate_frequencies(
            genotypes, np.where(folds[:, None] == fold, np.nan, shares), start=start, threads=threads
        )


def part_in_fit(
    genotypes: Genotypes, frequencies: Floats, shares: Floats, folds: Ints, threads: int | None
) -> Floats:
    snps = slice(None, None, -(-genotypes.n_snps // _TEST_SNPS))
    genotypes, frequencies = genotypes.take(snps=snps).load(), frequencies[snps]
    everyone = estimate_frequencies(genotypes, shares, start=frequencies, threads=threads)
    noise = sum(
        ((without - everyone) ** 2).sum(axis=0)
        for without in _without_each(genotypes, everyone, shares, folds, threads)
    )
    noise *= folds.max() / (folds.max() + 1)
    gap = everyone - frequencies
    gap -= frequencies @ np.linalg.lstsq(frequencies, gap)[0]
    part = 1 - (gap**2).sum(axis=0) / np.maximum(noise, 1e-12)
    return np.where(part < _LEAST_PART, 0, part)
