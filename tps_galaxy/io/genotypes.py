"""Reading genotypes."""

import re

import numpy as np
import pandas as pd

from tps_galaxy.genotypes.matrix import Genotypes, PackedCalls
from tps_galaxy.genotypes.variants import Variants, chromosome_codes
from tps_galaxy.io.output import FilePath


def read_genotypes(path: FilePath) -> Genotypes:
    prefix = re.sub(r"\.(bed|bim|fam)$", "", str(path))
    bim, fam = (
        pd.read_csv(f"{prefix}.{end}", sep=r"\s+", header=None, dtype=object, na_filter=False).to_numpy().T
        for end in ("bim", "fam")
    )
    variants = Variants(bim[1], chromosome_codes(bim[0]), bim[3].astype(np.int64), bim[4], bim[5])
    packed = np.fromfile(f"{prefix}.bed", dtype=np.uint8, offset=3).reshape(len(variants), -1)
    return Genotypes(fam[1], variants, PackedCalls(packed), str(path), fam[0])
