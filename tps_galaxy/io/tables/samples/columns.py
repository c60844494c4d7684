"""What each column of a sample table holds, by its title, its neighbours and the user's word."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress, groupby

from tps_galaxy.errors import InputError, examples, how_many, log, require_choice
from tps_galaxy.genotypes.samples import COLUMNS
from tps_galaxy.io.tables.cells import PLUS_MINUS, is_missing, number_or_nan, plain
from tps_galaxy.io.tables.samples.date_text import LAB_CODE, NAMES_ERA
from tps_galaxy.io.tables.samples.dates import parse_method
from tps_galaxy.io.tables.samples.titles import DATE_NAMES, NAMES, date_words, find_columns, title_key
from tps_galaxy.io.tables.sheets import Table

_MAYBE_DATES = re.compile("age|date|dating|period|chronolog|c14|14c|radiocarbon|^[ck]al|oxcal")
_CALENDAR_RANGE = re.compile(r"\d+ ?- ?\d+ ?(?:cal\.? ?bp|(?:cal\.? ?)?(?:bce?|ce|ad))\b|(?:cal )?ad \d+ ?-")
_CALENDAR = re.compile(r"(?<![a-z])(?:(?:ox|int)?cal|(?:bce?|ce|ad)(?![a-z]))")
_PERIOD = re.compile(r"[^|]*(?:period|cultur|phase)")  # Its span is no calibration of a sample's age.
_HINTS = r"uncal|calibr|oxcal|intcal|(?<![a-z])cal\.? ?(?:bce?|ce|ad|bp)\b"
_HINTS_BESIDE_AN_ERROR = (
    rf"radiocarbon|\bc-?14\b|\b14c|\bams\b|[dδ]13c|\b(?:pmc|f14c|95\.4 ?%)|{LAB_CODE.pattern}"
)
OWN_TITLES = set(COLUMNS[: COLUMNS.index("excluded") + 1])


def settle_columns(table: Table, chosen: Mapping[str, str]) -> tuple[Table, dict[str, int]]:
    """The table with one whole title per column, and the column of each of `NAMES` that it has.

    `chosen` gives a name's title or number, or nothing for "none".
    """
    for name in chosen:
        require_choice("column name", name, NAMES)
    given = {name: _chosen_column(table, title) if title else None for name, title in chosen.items()}
    if any(given.get(name) is not None for name in DATE_NAMES):
        given = dict.fromkeys(DATE_NAMES) | given
    if (id_column := find_columns(table.titles, given).get("id")) is None:
        raise InputError(f"{table.source}: no column is left for the IDs; name one with --column id=TITLE")
    table = _with_spanning_titles(_with_ids(_with_both_header_rows(table, id_column), id_column), given)
    # An empty column hides no other. In a table written here, the other columns have been used already.
    is_own = OWN_TITLES.issubset(table.titles)
    is_empty = (is_own or all(is_missing(cell) for cell, _ in groupby(cells)) for cells in table.columns)
    titles = [t if t in COLUMNS or not empty else "" for t, empty in zip(table.titles, is_empty, strict=True)]
    given["id"] = id_column
    found = find_columns(titles, given)
    if "date" not in found | given and not is_own:
        given["date"] = _dates_by_content(table, found)
    if "dating_method" not in found | given:
        given["dating_method"] = _methods_by_content(table, titles)
    if "date_bp" not in given and _holds_ages(table, found := find_columns(titles, given)):
        given |= {"c14_age": found["date_bp"], "date_bp": None}
    found = find_columns(titles, given)
    _require_clear(table, found, chosen)
    return table, found


def _chosen_column(table: Table, title: str) -> int:
    """By the exact title, else by its letters, else by number, else by how one long title starts."""
    key, keys = title_key(title), [title_key(other) for other in table.titles]
    for matches in (
        [column for column, other in enumerate(table.titles) if other == title.strip()],
        [column for column, other in enumerate(keys) if key and other == key],
        [column for column, number in enumerate(table.numbers) if str(number) == title.strip()],
        [column for column, other in enumerate(keys) if key and other.startswith(key) and not key.isdigit()],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            numbers = ", ".join(str(table.numbers[column]) for column in matches)
            raise InputError(f"{table.source}: {title!r} fits columns {numbers}; give one of these numbers")
    raise InputError(f"{table.source}: there is no column {title!r}; it has {examples(table.titles, 20)}")


def _with_both_header_rows(table: Table, id_column: int) -> Table:
    """A row next to the header belongs to it if it has no ID and no number. An upper title spans columns."""
    no_id, first = ("", table.titles[id_column]), [cells[0] for cells in table.columns]
    upper, lower = table.above, table.titles
    has_number = re.search(r"\d\d(?![\d.]*[%c])", plain(" ".join(first)))  # Other than in "95%" or "14C".
    if len(table) > 1 and first[id_column] in no_id and not has_number:
        upper, lower = table.titles, first
        table = replace(table, columns=[cells[1:] for cells in table.columns], lines=table.lines[1:])
    elif upper[id_column] not in no_id or not any(upper[1:]):
        return table
    titles, spanning = [], ""
    for over, under in zip(upper, lower, strict=True):
        spanning = over or spanning
        joined = f"{spanning} {under}"
        known = [title for title in (under, over) if title and (find_columns([title]) or date_words(title))]
        titles.append(joined if under and date_words(joined) else [*known, under or over][0])
    return replace(table, titles=titles)


def _with_ids(table: Table, id_column: int) -> Table:
    has_id = table.columns[id_column]
    if all(has_id) or not any(has_id):
        return table
    lines = [line for line, name in zip(table.lines, has_id, strict=True) if not name]
    log.info(f"{table.source}: left out {how_many(len(lines), 'row')} without an ID: {examples(lines)}")
    columns = [list(compress(cells, has_id)) for cells in table.columns]
    return replace(table, columns=columns, lines=list(compress(table.lines, has_id)))


def _with_spanning_titles(table: Table, given: Mapping[str, int | None]) -> Table:
    """Numbers without a title, next to those of a date, are its other end or a radiocarbon age's error."""
    titles = list(table.titles)
    for name, column in find_columns(titles, given).items():
        pair = table.columns[column : column + 2]
        is_date = name == "c14_age" or (name in DATE_NAMES and name.startswith("date_"))
        if is_date and titles[column + 1 : column + 2] == [""] and name not in given:
            ends = zip(*(map(number_or_nan, cells) for cells in pair), strict=True)
            like_errors = [0 <= 4 * second < abs(first) for first, second in ends if abs(first + second) >= 0]
            if like_errors and name != "c14_age" and not all(like_errors):
                in_order = "bp" not in name or number_or_nan(pair[0][0]) >= number_or_nan(pair[1][0])
                words = ("from", "to") if in_order else ("to", "from")
                titles[column : column + 2] = (f"{titles[column]} {word}" for word in words)
            elif like_errors and "bp" not in name and name != "c14_age":
                raise InputError(
                    f"{table.source}: column {table.numbers[column + 1]} needs a title: is it the error of "
                    f"{titles[column][:40]!r}, or the end of a range?"
                )
            elif like_errors:
                titles[column + 1] = "±"
    return replace(table, titles=titles)


def _dates_by_content(table: Table, found: Mapping[str, int]) -> int | None:
    """A column that names an era in most rows: in any form under a title such as "Age", else in a range."""
    for column, title in enumerate(table.titles):
        key = title_key(title)[:24]  # The AADR's long titles go on to speak of other things.
        if column not in found.values() and not re.search("note|comment|remark|^aadr", key):
            era = NAMES_ERA if _MAYBE_DATES.search(key) else _CALENDAR_RANGE
            cells = [plain(cell[:80]) for cell in table.columns[column][:999]]
            if 2 * sum(bool(era.match(cell)) for cell in cells) >= len(cells):
                return column
    return None


def _methods_by_content(table: Table, titles: list[str]) -> int | None:
    """A bare "Method" may be the laboratory's, so most of its cells must name a way of dating."""
    for column, title in enumerate(titles):
        if title_key(title) in ("method", "datedby"):
            methods = [method for method in map(parse_method, table.columns[column]) if method]
            return column if 2 * methods.count("?") < len(methods) else None
    return None


def _holds_ages(table: Table, found: Mapping[str, int]) -> bool:
    """Whether something speaks against a plain "BP" being calendar years. If it can't be told, an error."""
    title = table.titles[found["date_bp"]] if "date_bp" in found else ""
    words = date_words(title)
    if "c14_age" in found or not words or title.lower() == "date_bp" or words & {"cal", "filler"}:
        return False
    text = [plain("|".join([top, *cells])) for top, cells in zip(table.titles, table.columns, strict=True)]
    labels = {column for name, column in found.items() if name not in ("lab_code", *DATE_NAMES)}
    has_code = any(LAB_CODE.search(cells) for column, cells in enumerate(text) if column not in labels)
    dates = (text[found[name]] for name in DATE_NAMES[1:] if name in found)
    has_calendar = any(_CALENDAR.search(cells) and not _PERIOD.match(cells) for cells in dates)
    error = table.titles[found["date_sd"]] if "date_sd" in found else ""
    if has_code or has_calendar or PLUS_MINUS.search(error):
        return True
    text[found["date_bp"]] = _CALENDAR.sub("", text[found["date_bp"]])  # A cell may speak for itself.
    hints = f"{_HINTS}|{_HINTS_BESIDE_AN_ERROR}" if error else _HINTS
    # OxCal titles a calibrated range with just these two words.
    has_range = all({end} in map(date_words, table.titles) for end in ("oldest", "youngest"))
    if has_range or "lab_code" in found or re.search(hints, " ".join(text)):
        raise InputError(
            f"{table.source}: column {title[:40]!r} may hold radiocarbon ages or calendar years, which "
            "differ by centuries; say which with --column c14_age=TITLE or --column date_bp=TITLE"
        )
    return False


def _require_clear(table: Table, found: Mapping[str, int], chosen: Mapping[str, str]) -> None:
    keys = [title_key(title) for title in table.titles]
    for name, column in found.items():
        title, words = table.titles[column][:40], date_words(table.titles[column])
        twins = [cells for key, cells in zip(keys, table.columns, strict=True) if key == keys[column]]
        is_vital = name in (*COLUMNS, *DATE_NAMES) and name not in ("assay", *chosen) and "error" not in words
        if is_vital and any(cells != twins[0] for cells in twins):
            raise InputError(
                f"{table.source}: two columns that differ are titled {title!r}; "
                f"choose one with --column {name}=NUMBER"
            )
        if name in DATE_NAMES and name != "date" and "c14" in words and "cal" not in words:
            raise InputError(
                f"{table.source}: column {title!r} holds radiocarbon ages, not calendar years; name ages BP "
                "with --column c14_age=TITLE, or put 'cal' in the title of calibrated dates"
            )
    if "lat" not in found and {"x", "y"} <= set(keys):
        log.info(
            f"{table.source}: no places are read, since X and Y may be a grid's; "
            "if they are degrees, add --column lon=X --column lat=Y"
        )
