"""Where SNPs lie: the lead SNP of their locus, and their nearest gene."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats, Ints, Strings
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.tables.genes import Genes

LOCUS_BASES = 1_000_000


def lead_snps(ranked: Variants) -> Ints:
    """For SNPs listed best first, the row of each one's lead: a SNP with no better one within 1 Mb.

    Any other SNP has the lead of the best SNP within 1 Mb of it. A SNP without a position leads itself.
    """
    lead, placed = np.arange(len(ranked)), np.flatnonzero(ranked.pos > 0)
    # pandas measures a window by distance only on a time axis, so a base stands in for a nanosecond.
    places = pd.to_timedelta((ranked.chrom[placed].astype(np.int64) << 40) + ranked.pos[placed], unit="ns")
    rows = pd.Series(placed, places).sort_index()
    lead[rows] = rows.rolling(pd.Timedelta(2 * LOCUS_BASES, unit="ns"), center=True, closed="both").min()
    while (lead != lead[lead]).any():
        lead = lead[lead]
    return lead


def nearest_genes(variants: Variants, *, genes: Genes) -> tuple[Strings, Floats]:
    """Each SNP's nearest gene, and its distance in bases: 0 inside it. Of nested genes, the outer is named.

    A SNP without a position, or on a chromosome without genes, gets no name and NaN.
    """
    names, distances = np.full(len(variants), "", dtype=object), np.full(len(variants), np.nan)
    shared = np.intersect1d(variants.chrom[variants.chrom > 0], genes.chrom)
    if not len(shared):
        raise InputError(f"{genes.source}: none of its genes is on a chromosome of the SNPs")
    for chrom in shared:
        snps = np.flatnonzero((variants.chrom == chrom) & (variants.pos > 0))
        rows = np.flatnonzero(genes.chrom == chrom)
        rows = rows[np.lexsort((genes.name[rows], -genes.end[rows], genes.start[rows]))]
        # Without the genes that lie inside another, ends are sorted too.
        rows = rows[np.diff(np.maximum.accumulate(genes.end[rows]), prepend=-1) > 0]
        pos = variants.pos[snps]
        after = np.searchsorted(genes.start[rows], pos, side="right")
        sides = rows[np.clip([after - 1, after], 0, len(rows) - 1)]
        gaps = np.maximum(genes.start[sides] - pos, pos - genes.end[sides]).clip(0)
        names[snps], distances[snps] = genes.name[np.choose(gaps.argmin(axis=0), sides)], gaps.min(axis=0)
    return names, distances
