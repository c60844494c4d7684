"""Marker tables, and plain lists of SNP IDs."""

import re
from collections.abc import Sequence

import numpy as np

from tps_galaxy.errors import InputError, how_many, log
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.samples.titles import title_key
from tps_galaxy.io.tables.sheets import MOST_ROWS, Table, parse_table, read_bytes
from tps_galaxy.io.tables.snp_tables import find_snp_columns, parse_clean, parse_variants
from tps_galaxy.io.text import decoded

_CLEAN_LIST = re.compile(rb"rs\d[\w.:\r\n-]*")
_TIM_CLASSES = {"TIM", "non-TIM", "neither", "untested"}


def read_markers(path: FilePath) -> Variants:
    """Read a table with a `snp` column or with `chrom` and `pos`, or one SNP ID on each line.

    What the file does not say is 0 or `UNKNOWN_ALLELE`.
    """
    data = read_bytes(path)
    if clean := parse_clean(data, others=lambda title: title == "class"):
        return _wanted(clean[0], clean[1].to_numpy().ravel().tolist(), str(path))
    if _CLEAN_LIST.fullmatch(data) and data.count(b"\n") <= MOST_ROWS:
        names = decoded(data).split()
        return parse_variants(Table(str(path), [""], [names], range(1, len(names) + 1)), {"snp": 0})
    needs = "a 'snp' column, and it is not a list with one SNP ID on each line"
    table = parse_table(data, source=str(path), score=_score, needs=needs, or_list=True)
    found = find_snp_columns(table.titles) or {"snp": 0}
    if "snp" in found:
        table.parse(found["snp"], _require_one_word)
    keys = [title_key(title) for title in table.titles]
    classes = table.columns[keys.index("class")] if "class" in keys else []
    return _wanted(parse_variants(table, found), classes, table.source)


def _wanted(variants: Variants, classes: list[str], source: str) -> Variants:
    """`tps tims` lists every SNP with its class. Unless a user has chosen one class, the TIMs are meant."""
    if len(set(classes)) < 2 or not _TIM_CLASSES.issuperset(classes):
        return variants
    tims = np.array(classes, dtype=object) == "TIM"
    if not tims.any():
        raise InputError(f"{source}: none of its {len(variants):,} SNPs is a TIM")
    log.info(f"{source}: using its {how_many(tims.sum(), 'TIM')} of {len(variants):,} SNPs")
    return variants.take(tims)


def _score(cells: Sequence[str]) -> int:
    found = find_snp_columns(cells)
    return len(found) if "snp" in found or {"chrom", "pos"} <= found.keys() else 0


def _require_one_word(cell: str) -> None:
    if len(cell.split()) > 1:
        raise ValueError("is not one SNP ID; give one on each line, or a table with a 'snp' column")
