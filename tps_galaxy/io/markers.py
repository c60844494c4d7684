"""Marker tables."""

import pandas as pd

from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.output import FilePath


def read_markers(path: FilePath) -> Variants:
    """Read a table that starts like a markers table."""
    table = pd.read_csv(
        path, sep="\t", dtype=dict.fromkeys(("snp", "counted_allele", "other_allele"), object)
    )
    return Variants(*(table[name].to_numpy() for name in table.columns[:5]))
