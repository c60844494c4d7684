"""The SNPs of a data set."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from tps_galaxy.genotypes.arrays import Bools, Ints, Selection, Strings

UNKNOWN_ALLELE = "0"

_CHROMOSOMES = {
    **{str(number): number for number in range(1, 27)},
    **{"X": 23, "Y": 24, "XY": 25, "PAR1": 25, "PAR2": 25, "M": 26, "MT": 26},
    **{"90": 26, "91": 25},  # EIGENSOFT's MT and XY
}


def chromosome_codes(names: Any) -> Ints:
    """PLINK's number for each chromosome name.

    >>> chromosome_codes(["chr1", "22", "X", "90", "GL000207.1"]).tolist()
    [1, 22, 23, 26, 0]
    """
    index, distinct = pd.factorize(np.asarray(names, dtype=object), use_na_sentinel=False)
    codes = [_CHROMOSOMES.get(str(name).upper().removeprefix("CHR").lstrip("0"), 0) for name in distinct]
    return np.array(codes, dtype=np.int64)[index]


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
