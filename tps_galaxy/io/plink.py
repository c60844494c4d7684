"""PLINK's binary files."""

from pathlib import Path

import numpy as np

from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.io.output import FilePath, all_or_nothing, replacing


def write_plink(genotypes: Genotypes, prefix: FilePath) -> None:
    v = genotypes.variants
    with all_or_nothing():
        with replacing(f"{prefix}.bed") as path, Path(path).open("wb") as file:
            file.write(b"\x6c\x1b\x01")
            for _, packed in genotypes.blocks():
                file.write(np.ascontiguousarray(packed).data)
        with replacing(f"{prefix}.bim") as path:
            rows = zip(v.chrom, v.snp, v.pos, v.counted_allele, v.other_allele, strict=True)
            path.write_text("".join(f"{c}\t{s}\t0\t{p}\t{a}\t{b}\n" for c, s, p, a, b in rows))
        with replacing(f"{prefix}.fam") as path:
            groups = genotypes.ids if genotypes.groups is None else genotypes.groups
            path.write_text("".join(f"{g}\t{i}\t0\t0\t0\t-9\n" for g, i in zip(groups, genotypes.ids)))
