"""Tables with one row per SNP, as components and markers are."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tps_galaxy.genotypes.variants import (
    LAST_CHROMOSOME,
    UNKNOWN_ALLELE,
    UNKNOWN_ID,
    Variants,
    chromosome_codes,
)
from tps_galaxy.io.tables.cells import is_missing, number_or_nan, parse_count
from tps_galaxy.io.tables.samples.titles import title_key
from tps_galaxy.io.tables.sheets import MOST_ROWS, Table
from tps_galaxy.io.text import decoded, read_columns

SNP_COLUMNS = ("snp", "chrom", "pos", "counted_allele", "other_allele")
_TITLES = (
    ("snp", "snpid", "rsid", "marker", "variant", "id"),
    ("chrom", "chr", "chromosome"),
    ("pos", "position", "bp"),
    ("countedallele",),
    ("otherallele",),
)
_CLEAN_HEADER = re.compile("\t".join(SNP_COLUMNS).encode() + rb"((?:\t\w[\w .-]*+(?<! ))*+)\r?\n(?=\w)")
_LONGEST_HEADER = 2_000
_CLEAN_ALLELES = {*"ACGT", UNKNOWN_ALLELE}


def find_snp_columns(titles: Sequence[str]) -> dict[str, int]:
    keys = [title_key(title) for title in titles]
    matches = ([keys.index(key) for key in usual if key in keys] for usual in _TITLES)
    return {name: columns[0] for name, columns in zip(SNP_COLUMNS, matches, strict=True) if columns}


def parse_variants(table: Table, found: dict[str, int]) -> Variants:
    """The SNPs of any table. What it lacks is 0 or `UNKNOWN_ALLELE`."""

    def column(name: str, parse: Callable[[str], object], kind: type = object) -> NDArray[Any]:
        return np.array(table.parse(found[name], parse) if name in found else [parse("")] * len(table), kind)

    return Variants(
        np.array(table.ids(found["snp"]) if "snp" in found else [UNKNOWN_ID] * len(table), dtype=object),
        chromosome_codes(column("chrom", _chromosome)),
        column("pos", lambda cell: 0 if is_missing(cell) else parse_count(cell), np.int64),
        *(column(name, _allele) for name in SNP_COLUMNS[3:]),
    )


def parse_clean(data: bytes, *, others: Callable[[str], bool]) -> tuple[Variants, pd.DataFrame] | None:
    """The SNPs and wanted other columns of a table as the program writes it. Others need `parse_table`."""
    header = _CLEAN_HEADER.match(data[:_LONGEST_HEADER])
    if not header or data[-1:] != b"\n" or b"\0" in data or b'"' in data or data.count(b"\n") > MOST_ROWS:
        return None
    titles = decoded(header[0]).rstrip().split("\t")
    if data.count(b"\t") != data.count(b"\n") * (len(titles) - 1):
        return None
    kinds = dict(zip(SNP_COLUMNS, "OqqOO", strict=True))
    wanted = [title for title in titles if title in kinds or others(title)]
    try:
        table = read_columns(data, sep="\t", header=0, names=titles, usecols=wanted, dtype=kinds)
    except (ValueError, OverflowError):
        return None
    variants = Variants(*(table.pop(name).to_numpy(copy=True) for name in SNP_COLUMNS))
    names = "".join(variants.snp.tolist())
    is_clean = (
        {*variants.counted_allele.tolist(), *variants.other_allele.tolist()} <= _CLEAN_ALLELES
        and 0 <= variants.chrom.min() <= variants.chrom.max() <= LAST_CHROMOSOME
        and variants.pos.min() >= 0
        and variants.snp.all()
        and not any(mark in names for mark in " '\\")
    )
    return (variants, table) if is_clean else None


def _chromosome(cell: str) -> str:
    return f"{number:g}" if (number := number_or_nan(cell)) > 0 else cell


def _allele(cell: str) -> str:
    if is_missing(cell) or cell in ("X", UNKNOWN_ALLELE):
        return UNKNOWN_ALLELE
    if not re.fullmatch(r"[A-Za-z]+|[1-4*]", cell):
        raise ValueError("is not an allele")
    return cell.upper()
