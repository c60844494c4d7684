"""Bringing genotypes to the SNPs and alleles of a target."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.arrays import Bools, Bytes, Ints
from tps_galaxy.genotypes.matrix import CallSource, Genotypes
from tps_galaxy.genotypes.packing import ALL_MISSING, row_bytes, swap_alleles
from tps_galaxy.genotypes.variants import Variants


@dataclass(frozen=True, eq=False)
class Harmonised:
    genotypes: Genotypes
    counts: pd.DataFrame


@dataclass(frozen=True, eq=False)
class _HarmonisedCalls:
    calls: CallSource
    rows: Ints
    swapped: Bools

    def read(self, snps: Ints, samples: Ints) -> Bytes:
        result = np.full((len(snps), row_bytes(len(samples))), ALL_MISSING, dtype=np.uint8)
        found = self.rows[snps] >= 0
        result[found] = self.calls.read(self.rows[snps][found], samples)
        result[self.swapped[snps]] = swap_alleles(result[self.swapped[snps]])
        return result


def harmonise(genotypes: Genotypes, target: Variants) -> Harmonised:
    own = genotypes.variants
    if own is target:
        return Harmonised(genotypes, pd.DataFrame({"outcome": ["matched"], "snps": [len(target)]}))
    rows = pd.Index(own.snp).get_indexer(target.snp)
    if (rows < 0).all():
        raise InputError(f"{genotypes.source}: none of its SNPs matches")
    calls = _HarmonisedCalls(genotypes.calls, rows, own.counted_allele[rows] != target.counted_allele)
    counts = pd.DataFrame({"outcome": ["matched"], "snps": [(rows >= 0).sum()]})
    return Harmonised(replace(genotypes, variants=target, calls=calls), counts)


def usable_snps(genotypes: Genotypes) -> Genotypes:
    usable = genotypes.variants.autosomal
    return genotypes if usable.all() else genotypes.take(snps=usable)


def select_markers(genotypes: Genotypes, markers: Variants) -> Genotypes:
    return genotypes.take(snps=pd.Index(genotypes.variants.snp).isin(markers.snp))
