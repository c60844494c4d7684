"""Profile tables: each sample's share of each component."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats
from tps_galaxy.errors import InputError, examples, how_many, log
from tps_galaxy.genotypes.profiles import CHECKS, Profiles
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.cells import is_missing, number_or_nan, parse_count, parse_label, parse_number
from tps_galaxy.io.tables.samples.titles import find_columns, score_sample_header, title_key
from tps_galaxy.io.tables.sheets import Table, parse_table, read_bytes
from tps_galaxy.io.tables.write import write_table

_NOTES = ["snps_used", "status", "components_id"]
_COUNTS = ("snps_used", "ploidy")
_OTHER_NUMBERS = ("fold", "index", "callrate", "coverage", "sum", "total")
_NOT_COMPONENTS = set(map(title_key, (*_NOTES, *CHECKS, *_OTHER_NUMBERS)))
_IMPLAUSIBLE = "implausible_calls"
FEWEST_SNPS = 20
# How far a sum may be from 1: first as written with many decimals, then as rounded for print.
_EXACT, _ROUNDED = 0.001, 0.03


def read_profiles(path: FilePath) -> Profiles:
    """Read shares or percentages. The components are the neighbouring columns that add up to a whole."""
    needs = "an ID column such as 'id' or 'Sample'"
    table = parse_table(read_bytes(path), source=str(path), score=score_sample_header, needs=needs)
    keys = [title_key(title) for title in table.titles]
    found = find_columns(table.titles)
    ids = np.array(table.ids(found["id"]), dtype=object)
    # In a table that was written here, a component may be named like an annotation.
    notes = len(_NOTES) + len(set(table.titles[-len(CHECKS) :]) & set(CHECKS))
    as_written = table.titles[0] == "id" and table.titles[-notes:][: len(_NOTES)] == _NOTES
    others = {*found.values(), *(column for column, key in enumerate(keys) if key in _NOT_COMPONENTS)}
    candidates = range(1, len(keys) - notes) if as_written else sorted(set(range(len(keys))) - others)
    columns, whole = _find_components(table, candidates)
    names = tuple(table.titles[column] for column in columns)
    if "" in names or len(set(names)) < len(names):
        raise InputError(
            f"{path}: each component needs a title of its own, but they are {examples(names, 20)}"
        )
    shares = _shares(table, columns, whole)
    unit = "percentages" if whole == 100 else "shares"
    log.info(f"{path}: {how_many(len(ids), 'profile')}, as {unit} of {examples(names, 12)}")
    return Profiles(ids, names, shares, source=table.source, **_notes(table, columns))


def write_profiles(profiles: Profiles, path: FilePath) -> None:
    """Write `id`, the components, `snps_used`, `status`, `components_id`, and any checks."""
    thin = profiles.snp_counts < FEWEST_SNPS
    implausible = np.zeros_like(thin) if profiles.implausible is None else profiles.implausible
    status = np.select([thin, implausible], ["low_coverage", _IMPLAUSIBLE], "ok")
    notes = dict(zip(_NOTES, (profiles.snps_used, status, profiles.components_id), strict=True))
    notes |= {name: values for name in CHECKS if (values := getattr(profiles, name)) is not None}
    if clashes := {"id", *notes} & set(profiles.names):
        raise InputError(f"{path}: a component cannot be named {examples(clashes)}")
    shares = dict(zip(profiles.names, np.where(thin, np.nan, profiles.shares.T), strict=True))
    write_table(pd.DataFrame({"id": profiles.ids, **shares, **notes}), path)


def _notes(table: Table, components: Sequence[int]) -> dict[str, Any]:
    """The fields of `Profiles` that the columns beside the components fill."""
    column = {title_key(title): at for at, title in enumerate(table.titles) if at not in components}
    found: dict[str, Any] = {}
    for name in ("snps_used", *CHECKS):
        if (at := column.get(title_key(name))) is not None and not all(map(is_missing, table.columns[at])):
            found[name] = np.array(table.parse(at, parse_count if name in _COUNTS else parse_number))
    if found.keys() & CHECKS and "status" in column:
        found["implausible"] = np.array(table.parse(column["status"], parse_label)) == _IMPLAUSIBLE
    ids = dict.fromkeys(
        table.parse(column["componentsid"], parse_label) if "componentsid" in column else [""]
    )
    if len(ids) > 1:
        raise InputError(
            f"{table.source}: its rows have different components_id values ({examples(ids)}), "
            "and profiles on different components cannot be compared"
        )
    return found | {"components_id": next(iter(ids)) or None}


def _parse_share(cell: str) -> float:
    return parse_number(cell.removesuffix("%"))


def _find_components(table: Table, candidates: Sequence[int]) -> tuple[list[int], int]:
    """The longest run of numeric columns that typically sums to 1 or to 100, and which of the two it is."""
    filled = [c for c in candidates if not all(map(is_missing, table.columns[c]))]
    if not filled and len(candidates) > 1:
        return list(candidates), 1
    values = {column: np.array(table.parse(column, number_or_nan)) for column in filled}
    numeric = [column for column in filled if np.isfinite(values[column]).any()]
    shares = np.array([values[column] for column in numeric]).reshape(len(numeric), len(table))
    most = np.isfinite(shares).sum(axis=0)
    typical = np.nan_to_num(shares[:, most == most.max()][:, :99]).clip(-1e6, 1e6)
    sums = np.cumsum(np.vstack([np.zeros(typical.shape[1]), typical]), axis=0)
    for tolerance in (_EXACT, _ROUNDED):
        for length in range(len(numeric), 1 if len(numeric) > 1 else 0, -1):
            totals = np.median(sums[length:] - sums[:-length], axis=1)
            for whole in (1, 100):
                if len(starts := np.flatnonzero(abs(totals / whole - 1) <= tolerance)):
                    return numeric[starts[0] : starts[0] + length], whole
    raise InputError(
        f"{table.source}: no neighbouring columns add up to 1 or to 100, so a component may be missing; "
        f"those with numbers are: {examples([table.titles[column] for column in numeric], 12) or 'none'}"
    )


def _shares(table: Table, columns: Sequence[int], whole: int) -> Floats:
    shares = np.array([table.parse(column, _parse_share) for column in columns]).T / whole
    empty = np.isnan(shares)
    for wrong, problem in (
        ((shares < 0) | (shares > 1 + _EXACT), f"is not a share from 0 to {whole}"),
        (empty & ~empty.all(axis=1, keepdims=True), "is missing, though the row has other shares"),
    ):
        if wrong.any():
            row, component = np.argwhere(wrong)[0]
            raise table.error(row, columns[component], problem)
    totals = shares.sum(axis=1, keepdims=True)
    if (off := abs(totals - 1) > _ROUNDED + 1e-9).any():
        row = int(off.argmax())
        total = totals[row, 0] * whole
        raise InputError(
            f"{table.source}: row {table.lines[row]}: the shares add up to {total:.4g}, not {whole}"
        )
    inexact = abs(totals - 1) > _EXACT
    if inexact.any():
        log.info(f"{table.source}: rescaled {how_many(inexact.sum(), 'row')} adding up to nearly {whole}")
    return np.where(inexact, shares / totals, shares).clip(0, 1)
