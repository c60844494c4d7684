"""The lists of SNPs and of samples that go with a file of calls."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Ints, Strings
from tps_galaxy.errors import InputError, require_unique
from tps_galaxy.genotypes.variants import (
    LAST_POSITION,
    UNKNOWN_ALLELE,
    UNKNOWN_ID,
    Variants,
    allele_names,
    chromosome_codes,
    site_keys,
)
from tps_galaxy.io.text import File, decoded, quoted, read_columns, read_lines, read_pieces

MOST_SAMPLES = 200_000
MOST_SNPS = 20_000_000
NO_BASES = (
    "its alleles are coded as 1 and 2, 0 and 1 or the like, which do not say what the bases are; restore the "
    "letters with PLINK's --update-alleles or --alleleACGT"
)

# Below this many lines, passing over the unwanted ones costs more than it saves.
_LINES_NOT_WORTH_NARROWING = 1 << 19


@dataclass(frozen=True, eq=False)
class Wanted:
    """A first choice of lines: those with the ID or the position of one of these SNPs."""

    variants: Variants

    @cached_property
    def _keys(self) -> tuple[pd.Index, pd.Index]:
        names, sites = pd.Index(self.variants.snp, dtype=object), pd.Index(self.variants.sites)
        return names[names != UNKNOWN_ID].unique(), sites[sites >= 0].unique()

    def among(self, names: Strings, chrom: Ints, pos: Ints) -> Bools:
        named = self._keys[0].get_indexer(pd.Index(names, dtype=object)) >= 0
        return named | (self._keys[1].get_indexer(site_keys(chrom, pos)) >= 0)


@dataclass(frozen=True, eq=False)
class Labels:
    """The samples, and the SNPs that were kept: `rows` gives their places among the file's `n_snps`."""

    ids: Strings
    groups: Strings
    variants: Variants
    rows: Ints
    n_snps: int
    snp_file: File
    sample_file: File

    def __str__(self) -> str:
        return (
            f"the {self.n_snps:,} SNPs of {self.snp_file.name} and "
            f"the {len(self.ids):,} samples of {self.sample_file.name}"
        )


def require_size(path: File, *, samples: int = 0, snps: int = 0) -> None:
    if samples > MOST_SAMPLES:
        raise InputError(f"{path}: it has more samples than the limit of {MOST_SAMPLES:,}")
    if snps > MOST_SNPS:
        raise InputError(f"{path}: it has more SNPs than the limit of {MOST_SNPS:,}; use --markers")


def positions(column: Any, path: File) -> Ints:
    """Base-pair positions. A negative one, which is how PLINK hides a SNP, becomes unknown."""
    values = pd.to_numeric(column, errors="coerce").astype(float)
    wrong = ~(np.abs(values) <= LAST_POSITION) | (values != np.floor(values))
    if wrong.any():
        raise InputError(f"{path}: {str(column[wrong][0])[:40]!r} is not a base-pair position")
    return values.clip(min=0).astype(np.int64)


def read_snp_list(path: File, only: Variants | None, *, alleles: bool = True) -> tuple[Variants, Ints, int]:
    """Read a .bim, .map or .snp file: the SNPs that are kept, their rows, and the number of all rows."""
    first = [line.split(None, 7) for line in islice(read_lines(path), 100)]
    count = len(first[0]) if first else 0
    if count not in (5, 6) and (alleles or count not in (3, 4)):
        raise InputError(
            f"{path}: a list of SNPs has 6 columns (chromosome and ID, genetic and base-pair position, two "
            f"alleles), but this has {count}"
        )
    name, chromosome = (0, 1) if _ids_come_first(first, path) else (1, 0)
    wanted, parts, rows, total, kept = None if only is None else Wanted(only), [], [], 0, 0
    for piece in filter(bytes.strip, read_pieces(path)):
        columns = _columns(piece, count, path)
        chrom, pos = chromosome_codes(columns[chromosome]), positions(columns[3 - count % 2], path)
        counted, other = map(allele_names, columns[-2:] if count > 4 else np.full((2, len(pos)), "", object))
        part, lines = Variants(columns[name], chrom, pos, counted, other), np.arange(len(pos))
        if wanted and total >= _LINES_NOT_WORTH_NARROWING:
            part = part.take(lines := lines[wanted.among(part.snp, chrom, pos)])
        parts.append(part)
        rows.append(total + lines)
        total, kept = total + len(pos), kept + len(lines)
        require_size(path, snps=kept)
    variants = Variants.concatenate(parts)
    spellings = {*variants.counted_allele[:1000], *variants.other_allele[:1000]} - {UNKNOWN_ALLELE, "A"}
    if spellings and spellings <= {*"1234B"}:
        raise InputError(f"{path}: {NO_BASES}")
    return variants, np.concatenate(rows), total


def _columns(piece: bytes, count: int, path: File) -> list[Any]:
    types = dict.fromkeys({*range(count)} - {3 - count % 2}, object)
    with suppress(ValueError):
        table = read_columns(piece, sep=r"\s+", header=None, dtype=types)
        if table.shape[1] == count and not (table[count - 1].to_numpy() == "").any():
            return [table[column].to_numpy() for column in table]
    line = next((line for line in piece.split(b"\n") if len(line.split(None, 7)) not in (0, count)), piece)
    raise InputError(f"{path}: the line {quoted(line)} does not have {count} columns like the first")


def _ids_come_first(lines: list[list[bytes]], path: File) -> bool:
    """EIGENSOFT writes the ID before the chromosome, and PLINK after it."""
    rows = [[*map(decoded, line[:2])] for line in lines if len(line) > 1]
    first, second = (int((chromosome_codes(column) > 0).sum()) for column in zip(*rows, strict=True))
    return first <= 2 * second if ".snp" in path.suffixes[-2:] else second > max(first, len(rows) / 2)


def read_labels(snp_file: File, path: File, only: Variants | None) -> Labels:
    """Read the list of SNPs, and from the .fam or .ind at `path` each sample's ID and group."""
    rows = []
    for line in read_lines(path):
        # An ID can hold spaces only where tabs part the columns.
        fields = [field.strip() for field in line.strip().split(b"\t", 6)]
        if len(fields) not in (3, 6) or not all(fields) or (len(fields) == 3 and b" " in fields[1]):
            fields = line.split(None, 6)
        rows.append(fields)
        if len(fields) not in (3, 6) or len(fields) != len(rows[0]):
            raise InputError(
                f"{path}: the line {quoted(line)} has neither the 6 columns of a .fam nor the 3 of an .ind "
                "file throughout; if an ID holds spaces, part the columns with tabs"
            )
        require_size(path, samples=len(rows))
    if not rows:
        raise InputError(f"{path}: it lists no samples")
    columns = (1, 0) if len(rows[0]) == 6 else (0, 2)
    ids, groups = (np.array([decoded(row[column]) for row in rows], dtype=object) for column in columns)
    require_unique(ids, str(path))
    return Labels(ids, populations(groups), *read_snp_list(snp_file, only), snp_file, path)


def populations(families: Strings) -> Strings:
    """Distinct numbers, such as the row numbers that convertf writes, are no populations."""
    numbered = all(map(str.isdigit, families)) and len(set(families)) == len(families)
    return np.full_like(families, "0") if numbered else families
