"""The SNPs of a data set."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from tps_galaxy.genotypes.arrays import Bools, Ints, Selection, Strings

UNKNOWN_ALLELE = "0"


@dataclass(frozen=True, eq=False)
class Variants:
    """One entry per SNP in each array.

    `chrom` holds PLINK's numbers: 1 to 22, 23 (X), 24 (Y), 25 (XY), 26 (MT), and 0 for anything else.
    Alleles are upper case, and `UNKNOWN_ALLELE` where the file does not say.
    """

    snp: Strings
    chrom: Ints
    pos: Ints
    counted_allele: Strings
    other_allele: Strings

    def __len__(self) -> int:
        return len(self.snp)

    @property
    def autosomal(self) -> Bools:
        return (self.chrom >= 1) & (self.chrom <= 22)

    def take(self, snps: Selection) -> "Variants":
        return Variants(*(getattr(self, field.name)[snps] for field in fields(self)))

    def to_table(self) -> pd.DataFrame:
        """The five columns that a components or markers table starts with."""
        return pd.DataFrame({field.name: np.asarray(getattr(self, field.name)) for field in fields(self)})
