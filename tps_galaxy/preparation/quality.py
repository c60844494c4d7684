"""The quality of each sample's calls."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.errors import examples, log
from tps_galaxy.genotypes.counts import SampleCounts, count_calls
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.kinship.duplicates import find_duplicates


def check_quality(genotypes: Genotypes) -> pd.DataFrame:
    """One row per sample, from the SNPs that are not on X, Y or MT. See docs/methods/prepare.md."""
    variants = genotypes.variants
    autosomal = variants.chrom <= 22
    kinds = (variants.transition, variants.two_bases & ~variants.transition, ~variants.two_bases)
    transitions, transversions, others = (
        count_calls(genotypes.take(snps=kind & autosomal)) for kind in kinds
    )
    counts = SampleCounts(
        transitions.called + transversions.called + others.called,
        transitions.heterozygous + transversions.heterozygous + others.heterozygous,
    )
    heterozygosity = _share(counts.heterozygous, counts.called)
    duplicates = find_duplicates(genotypes.take(snps=autosomal), heterozygosity=heterozygosity)
    nearest = np.append(genotypes.ids, "")[duplicates.nearest]

    if len(empty := genotypes.ids[counts.called == 0]):
        log.info(f"Samples with no autosomal calls: {examples(empty)}")
    if len(copies := genotypes.ids[duplicates.likely]):
        log.info(f"Likely the same person as another sample: {examples(copies)}")
    return pd.DataFrame(
        {
            "id": genotypes.ids,
            "snps_called": counts.called,
            "call_rate": _share(counts.called, np.asarray(autosomal.sum())),
            "ploidy": pd.Series(counts.ploidy, dtype="Int64").where(counts.called > 0),
            "heterozygosity": heterozygosity,
            "transition_share": _share(transitions.called, transitions.called + transversions.called),
            "nearest": nearest,
            "relative_mismatch": duplicates.relative_mismatch.astype(float).round(3),
            "likely_duplicate_of": np.where(duplicates.likely, nearest, ""),
        }
    )


def _share(part: Ints, whole: Ints) -> Floats:
    return (part / np.where(whole > 0, whole, np.nan)).round(5)
