"""Each sample's date, error and dating method, from whichever columns its row fills."""

import math
import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats, Strings
from tps_galaxy.io.tables.cells import decimal_mark, is_missing, plain
from tps_galaxy.io.tables.samples.ages import add_calibrated, sample_ages
from tps_galaxy.io.tables.samples.date_text import NO_UNIT, SMALL_YEARS, StatedDate, parse_date, parse_errors
from tps_galaxy.io.tables.samples.fields import Fields
from tps_galaxy.io.tables.samples.titles import DATE_NAMES, UNITS, date_words
from tps_galaxy.io.text import BAD_BYTE

OWN_ESTIMATE = "Estimated by tps-galaxy"
# Rounding, or another calibration curve, can put a date this far outside its own range.
_SLACK_YEARS = 100
_WIDEST_MARGIN_YEARS = 5_000
_ERRORS = ("date_sd", "date_95")
_RADIOCARBON = r"(?:direct|radiocarbon|c-?14|14c|ams\b)"
_OF_SOMETHING_ELSE = (
    r"indirect|associat|context|char|grain|seed|wood|animal|fauna|shell|layer|relative|same "
    r"|sibling|brother|sister|father|mother|\b(?:on|of|from) "
    r"(?!(?:the )?(?:human|bone|tooth|teeth|petrous|collagen|skelet|individual|sample))"
)
# How each method's description starts. "Known" is the AADR's word for a date from history.
_METHODS = {
    "context": r"context|archa?eolog|indirect|stratigraph|typolog|histor|known|layer|other"
    rf"|{_RADIOCARBON}(?:(?!warning)[^:;]){{0,60}}(?:{_OF_SOMETHING_ELSE})",
    "direct": _RADIOCARBON,
    "modern": "modern|present",
    "uncertain": "uncertain",
}


def sample_dates(fields: Fields) -> pd.DataFrame:
    """The columns of `Samples` that say when. A row's first calendar date counts, or else its ages."""
    years = set().union(*(fields.cells(name) for name in (*DATE_NAMES, *_ERRORS, "c14_age")))
    decimal = decimal_mark(years, {*fields.cells("lat"), *fields.cells("lon")})
    method = np.array(fields.parse("dating_method", parse_method), dtype=object)
    fields.note(np.flatnonzero(method == "?"), "uncertain, as the method is not direct, context or modern")
    method[method == "?"] = "uncertain"
    sources = dict(_sources(fields, decimal))
    for row in (row for row, note in enumerate(fields.cells("date_note")) if OWN_ESTIMATE in note):
        fields.note([row], "dates that tps-galaxy estimated are not read")
        method[row] = ""
        for stated in sources.values():
            stated[row] = StatedDate(ages=stated[row].ages)
    ages = sample_ages(fields, sources, method, decimal)
    add_calibrated(fields, dates := _calendar_dates(fields, sources, method, decimal).join(ages))
    # Free text beside a sound date is no loss. A missing unit or a wrong encoding is the whole table's fault.
    is_dated = dates["date_bp"].notna().to_numpy()
    fields.odd = [odd for odd in fields.odd if odd[1] != fields.found.get("date") or not is_dated[odd[0]]]
    for row, column, problem in fields.odd:
        if BAD_BYTE.search(fields.table.columns[column][row]) or (problem == NO_UNIT and not is_dated.any()):
            raise fields.table.error(row, column, problem)
    return dates


def _sources(fields: Fields, decimal: str) -> Iterator[tuple[str, list[StatedDate]]]:
    """What each column, or pair of bounds, says of each row, the best first."""

    def read(name: str) -> list[StatedDate]:
        said = False if name == "c14_age" else "cal" in date_words(fields.title(name)) or None
        era = "bp" if name == "c14_age" else name.partition("_")[2]
        return fields.parse(name, partial(parse_date, era=era, decimal=decimal, calibrated=said))

    yield from ((name, read(name)) for name in DATE_NAMES[:3] if name in fields.found)
    for unit in (unit for unit in UNITS if {f"oldest{unit}", f"youngest{unit}"} <= fields.found.keys()):
        ranges, is_ordered = [], unit != "_bp" and "oldest" in date_words(fields.title(f"oldest{unit}"))
        for row, (start, stop) in enumerate(zip(read(f"oldest{unit}"), read(f"youngest{unit}"), strict=True)):
            ends = (
                [start.oldest, stop.youngest] if is_ordered else sorted([start.oldest, stop.youngest])[::-1]
            )
            if math.isnan(ends[0]) != math.isnan(ends[1]):
                fields.note([row], "a range with one end is not used")
            ranges.append(StatedDate(ends[0], ends[1], math.nan, start.calibrated))
        yield unit, ranges
    yield from ((name, read(name)) for name in ("date", "c14_age") if name in fields.found)


def _calendar_dates(
    fields: Fields, sources: dict[str, list[StatedDate]], method: Strings, decimal: str
) -> pd.DataFrame:
    """A calibrated range spans four standard deviations. Within any other, all years are alike."""
    sd, doubled = (
        np.array(fields.parse(name, lambda cell: parse_errors(cell, decimal)[0])) for name in _ERRORS
    )
    date, low, high = np.full((3, len(method)), np.nan)
    sd, doubtful = _first_known(sd, doubled / 2), np.zeros(len(method), dtype=bool)
    is_range = np.array(fields.cells("date_source"), dtype=object) == "range"
    for stated in sources.values():
        first, last, error, calibrated = np.array(list(zip(*stated, strict=True))[:4], dtype=float)
        middle, width = (first + last) / 2, np.where(first == last, np.nan, abs(first - last))
        slack = _SLACK_YEARS + 2 * np.nan_to_num(error)
        doubtful |= (first < last) | (abs(date - middle) > abs(first - last) / 2 + slack)
        is_range |= np.isnan(date) & (width > 0)
        date = _first_known(date, middle)
        low, high = _first_known(low, middle - width / 2), _first_known(high, middle + width / 2)
        spread = np.where((method == "direct") | ((method == "") & (calibrated > 0)), 4, np.sqrt(12))
        sd = _first_known(sd, _first_known(error, (width / spread).round(1)))
    huge, zero = sd > date + _WIDEST_MARGIN_YEARS, (method == "") & (date <= 0)
    fields.note(np.flatnonzero(doubtful), "uncertain, as the range is reversed or leaves out the date")
    fields.note(np.flatnonzero(huge), "uncertain, as the error dwarfs the date; is a decimal mark misread?")
    fields.note(np.flatnonzero(zero), "taken as present-day, being dated 0 BP")
    method[doubtful | huge] = "uncertain"
    modern = (zero | (method == "modern")) & ~(date > 0)
    method[modern], date[modern], sd[modern], low[modern], high[modern] = "modern", 0, 0, np.nan, np.nan
    source = np.select(
        [is_range & (abs(date - (low + high) / 2) <= 1), np.isfinite(date)], ["range", "stated"], ""
    )
    # A small date with decimals would look like thousands of years when it is read back.
    date, low, high = (np.where(years < SMALL_YEARS, years.round(), years) for years in (date, low, high))
    numbers = {"date_bp": date, "date_sd": sd + 0 * date, "date_min_bp": low, "date_max_bp": high}
    return pd.DataFrame({**numbers, "dating_method": method, "date_source": source.astype(object)})


def _first_known(best: Floats, other: Floats) -> Floats:
    return np.where(np.isnan(best), other, best)


def parse_method(cell: str) -> str:
    """A value of `dating_method`, or "?" for a cell that names none."""
    if is_missing(cell):
        return ""
    return next((method for method, start in _METHODS.items() if re.match(start, plain(cell[:200]))), "?")
