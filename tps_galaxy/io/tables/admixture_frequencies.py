"""The `.P` file in which ADMIXTURE, and programs modelled on it, write their components."""

import pandas as pd

from tps_galaxy.errors import InputError, how_many, log, require_choice
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.output import FilePath

# The column of the .bim whose allele each program's frequencies are of.
BIM_COLUMN_OF = {"admixture": 6, "fastmixture": 5}


def read_admixture_components(
    path: FilePath, *, variants: Variants, program: str = "admixture"
) -> Components:
    """Read a `.P` file as components C1, C2, ... at the autosomal SNPs.

    `variants` are those of the run's `.bim`. The file has one row for each, or one for each autosomal one.
    """
    require_choice("program", program, BIM_COLUMN_OF)
    try:
        frequencies = pd.read_csv(path, sep=r"\s+", header=None, dtype=float).to_numpy()
    except ValueError as error:
        raise InputError(
            f"{path}: this is not a .P file, which holds rows of numbers and no header"
        ) from error
    if frequencies.shape[1] < 2 or not ((frequencies >= 0) & (frequencies <= 1)).all():
        raise InputError(f"{path}: each row must hold the same two or more frequencies, from 0 to 1")
    autosomal = variants.autosomal
    if len(frequencies) not in (len(variants), autosomal.sum()) or not autosomal.any():
        raise InputError(
            f"{path}: it has {len(frequencies):,} rows, but the .bim has {len(variants):,} SNPs,"
            f" {autosomal.sum():,} of them autosomal; give the .P (not the .Q) and the .bim of one run"
        )
    if not autosomal.all():
        log.info(f"Left out {how_many((~autosomal).sum(), 'SNP')} of the .bim outside the autosomes")
    if len(frequencies) == len(variants):
        frequencies = frequencies[autosomal]
    if BIM_COLUMN_OF[program] == 6:
        frequencies = 1 - frequencies
    names = tuple(f"C{number + 1}" for number in range(frequencies.shape[1]))
    return Components(variants.take(autosomal), names, frequencies, str(path))
