"""PLINK's binary files."""

import re
from pathlib import Path

import numpy as np

from tps_galaxy.errors import InputError, examples, log
from tps_galaxy.genotypes.matrix import CallSource, Genotypes
from tps_galaxy.genotypes.packing import row_bytes
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.genotypes.call_files import OpenFile, Rows, SnpRows
from tps_galaxy.io.genotypes.kinds import BED_MAGIC
from tps_galaxy.io.genotypes.labels import Labels, read_snp_list
from tps_galaxy.io.output import FilePath, all_or_nothing, replacing
from tps_galaxy.io.text import File
from tps_galaxy.work import chunks

_LOOKED_AT_BYTES = 1 << 20
_BIM_LINE = "%d\t%s\t0\t%d\t%s\t%s\n"
_LINES_PER_WRITE = 1 << 16
_REWRITTEN = (
    "its bytes were changed as if it were text. Upload it to Galaxy again in a zip, or with 'Use POSIX "
    "standard' line endings off"
)


def read_bim(path: FilePath) -> Variants:
    """The SNPs of a .bim or .snp file."""
    return read_snp_list(Path(path), None)[0]


def open_bed(path: File, labels: Labels) -> CallSource:
    width = row_bytes(len(labels.ids))
    size = len(BED_MAGIC) + labels.n_snps * width
    file = OpenFile.plain(path, size)
    start = file.read(len(BED_MAGIC), min(_LOOKED_AT_BYTES, size - len(BED_MAGIC)))
    like_text = file.read(file.size - 1, 1) == b"\n"
    if like_text and _lost_bytes(start, file.size - size):
        raise InputError(f"{path}: {_REWRITTEN}")
    if not size <= file.size <= size + like_text:
        cause = "it is truncated, or " if file.size < size else ""
        raise InputError(
            f"{path}: it has {file.size:,} bytes, but {labels} need {size:,}: "
            f"{cause}the files are not of one set"
        )
    used = len(labels.ids) % 4
    padding = np.frombuffer(start, dtype=np.uint8)[width - 1 :: width] >> (2 * used)
    if used and (padding != padding[0]).any():
        raise InputError(
            f"{path}: it holds calls of more samples than the {len(labels.ids):,} of "
            f"{labels.sample_file.name}; to remove a sample use PLINK or tps prepare, not an editor"
        )
    return SnpRows(Rows(file, len(BED_MAGIC), width, width), labels.rows)


def _lost_bytes(calls: bytes, surplus: int) -> bool:
    """Whether a .bed that ends in a newline has had its bytes 13 turned into 10, as text does on upload.

    Byte 13 starts with a missing call, and 10 with two heterozygous ones. So the 10s are trusted if other
    heterozygous calls occur, and the bytes that are about as likely as 13 do not.
    """
    if b"\r" in calls or b"\n" not in calls or not -1 - len(calls) // 4 <= surplus <= 1:
        return False
    like_13, like_10 = (sum(map(calls.count, kin)) for kin in ((5, 7, 9), (2, 6, 8, 11, 14)))
    return surplus < 0 or not like_10 or (like_13 > 0 if surplus else calls.count(7) >= 20)


def write_plink(genotypes: Genotypes, prefix: FilePath) -> None:
    """Write PREFIX.bed, .bim and .fam, with the counted allele first. The calls are streamed."""
    with all_or_nothing():
        with replacing(f"{prefix}.fam") as path:
            path.write_text(_fam_text(genotypes), encoding="utf-8")
        with replacing(f"{prefix}.bim") as path, path.open("w", encoding="utf-8") as text:
            for block in chunks(genotypes.n_snps, _LINES_PER_WRITE):
                part = genotypes.variants.take(block)
                columns = (part.chrom, part.snp, part.pos, part.counted_allele, part.other_allele)
                rows = zip(*(column.tolist() for column in columns), strict=True)
                text.write("".join([_BIM_LINE % row for row in rows]))
        with replacing(f"{prefix}.bed") as path, path.open("wb") as file:
            file.write(BED_MAGIC)
            used_bits = 4 ** (genotypes.n_samples % 4 or 4) - 1
            for _, packed in genotypes.blocks("Writing genotypes"):
                packed[:, -1:] &= used_bits  # PLINK pads a row with zeros.
                file.write(np.ascontiguousarray(packed).data)


def _fam_text(genotypes: Genotypes) -> str:
    ids = genotypes.ids
    if broken := [name for name in ids if not name or re.search(r"[\t\r\n]", name)]:
        raise InputError(f"{genotypes.source}: a .fam file cannot hold the IDs {examples(broken)}")
    if spaced := [name for name in ids if " " in name]:
        log.info(
            f"IDs with spaces are kept as they are, though PLINK itself misreads them: {examples(spaced)}"
        )
    groups = ids if genotypes.groups is None else genotypes.groups
    families = ("_".join(group.split()) or "0" for group in groups)
    return "".join(f"{family}\t{name}\t0\t0\t0\t-9\n" for family, name in zip(families, ids, strict=True))
