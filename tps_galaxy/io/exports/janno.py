"""Estimated dates, written back into a Poseidon .janno."""

import pandas as pd

from tps_galaxy.errors import InputError, how_many, log
from tps_galaxy.io.output import FilePath, replacing
from tps_galaxy.io.tables.cells import is_missing
from tps_galaxy.io.tables.samples.date_text import BP_ZERO_CE
from tps_galaxy.io.tables.samples.dates import OWN_ESTIMATE
from tps_galaxy.io.tables.sheets import read_bytes
from tps_galaxy.io.text import decoded
from tps_galaxy.version import __version__

_OLD_NOTE = " Earlier note: "
_YEARS = {"Date_BC_AD_Start": "max_95_bp", "Date_BC_AD_Median": "date_bp", "Date_BC_AD_Stop": "min_95_bp"}
_WRITTEN = ("Date_Type", *_YEARS, "Date_Note")


def write_janno_dates(source: FilePath, table: pd.DataFrame, path: FilePath) -> None:
    """Copy the .janno `source`, giving undated rows their median and 95% interval from a chronology table.

    Their `Date_Note` says so, which keeps them from ever being read as known dates. Other cells are copied
    byte for byte.
    """
    lines = read_bytes(source).split(b"\n")
    header, *rows = (line.removesuffix(b"\r").split(b"\t") for line in lines)
    titles = _texts(header)
    key = next((title for title in ("Poseidon_ID", "Individual_ID") if title in titles), None)
    if key is None:
        raise InputError(
            f"{source}: dates can only be written back into a .janno, with tabs and a Poseidon_ID column"
        )
    added = [title for title in _WRITTEN if title not in titles]
    titles += added
    new = table[table["date_bp"].notna() & table["stated_date_bp"].isna()]
    estimates, filled = new.set_index("id").to_dict("index"), 0
    for cells in rows:
        if not any(_texts(cells)):
            continue
        cells += [b"n/a"] * (len(titles) - len(cells))
        row = dict(zip(titles, _texts(cells), strict=False))
        if row[key] in estimates and _is_undated(row):
            filled += 1
            for title, cell in _date_cells(estimates[row[key]], row["Date_Note"]).items():
                cells[titles.index(title)] = cell.encode()
    header += map(str.encode, added)
    ends = (b"\r" * line.endswith(b"\r") for line in lines)
    data = b"\n".join(b"\t".join(cells) + end for cells, end in zip([header, *rows], ends, strict=True))
    with replacing(path) as temporary:
        temporary.write_bytes(data)
    log.info(f"In the .janno, {how_many(filled, 'undated row')} got an estimate")


def _texts(cells: list[bytes]) -> list[str]:
    return [cell.strip('" ') for cell in decoded(b"\t".join(cells)).split("\t")]


def _is_undated(row: dict[str, str]) -> bool:
    if row["Date_Note"].startswith(OWN_ESTIMATE):
        return True
    dates = (row.get(title, "") for title in (*_YEARS, "Date_C14_Uncal_BP"))
    return row["Date_Type"] != "modern" and all(map(is_missing, dates))


def _date_cells(estimate: dict, note: str) -> dict[str, str]:
    """Poseidon calls every date `contextual` that is neither radiocarbon nor modern."""
    earlier = note.partition(_OLD_NOTE)[2] if note.startswith(OWN_ESTIMATE) else note.replace('"', "'")
    evidence = estimate["evidence"].replace(";", ",")
    note = f"{OWN_ESTIMATE} {__version__} from {evidence}: median and 95% interval."
    return {
        "Date_Type": "contextual",
        **{title: str(round(BP_ZERO_CE - estimate[column])) for title, column in _YEARS.items()},
        "Date_Note": note if is_missing(earlier) else note + _OLD_NOTE + earlier,
    }
