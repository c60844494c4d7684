"""The cells of a text table or a spreadsheet, below a header that is found by its titles."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from pathlib import Path
from typing import TypeVar

from tps_galaxy.errors import InputError, examples, log
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.cells import number_or_nan
from tps_galaxy.io.tables.samples.titles import find_columns, score_sample_header
from tps_galaxy.io.tables.workbooks import read_sheets
from tps_galaxy.io.tables.write import FORMULA
from tps_galaxy.io.text import BAD_BYTE, as_text, decoded

Value = TypeVar("Value")
Row = tuple[int, list[str]]
OddCell = tuple[int, int, str]  # Its row, its column and its problem.
# How many titles of a row a reader knows. Zero means that the row is not a header.
HeaderScore = Callable[[Sequence[str]], int]

MOST_BYTES = 500_000_000
MOST_CELLS = 20_000_000
MOST_ROWS = 3_000_000
MOST_COLUMNS = 1_000
NOT_UTF8 = "is not UTF-8 text; save the table as UTF-8 or xlsx"
_LONGEST_ID = 500
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_HEADER_ROWS = 50
_HEADER_BYTES = 30_000


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of trimmed text, less those that have neither a title nor cells.

    `lines` and `numbers` count rows and columns as a spreadsheet does. `above` is the row over the header.
    """

    source: str
    titles: list[str]
    columns: list[list[str]]
    lines: Sequence[int]
    numbers: Sequence[int] = (1,)
    above: Sequence[str] = ("",)

    def __len__(self) -> int:
        return len(self.lines)

    def describe(self, row: int, column: int, problem: str) -> str:
        title = f", column {self.titles[column][:40]!r}" if self.titles[column] else ""
        cell = self.columns[column][row][:80]
        return f"row {self.lines[row]}{title}: {cell!r} {NOT_UTF8 if BAD_BYTE.search(cell) else problem}"

    def error(self, row: int, column: int, problem: str) -> InputError:
        return InputError(f"{self.source}: {self.describe(row, column, problem)}")

    def parse(
        self, column: int, function: Callable[[str], Value], odd: list[OddCell] | None = None
    ) -> list[Value]:
        """Convert each cell. The text of a `ValueError` completes a sentence that starts with the cell.

        Such a cell stops the table or, given `odd`, is listed there and read as if it were empty.
        """
        cells, values, problems = self.columns[column], {}, {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = function(cell)
            except ValueError as problem:
                if odd is None:
                    raise self.error(cells.index(cell), column, str(problem)) from None
                values[cell], problems[cell] = function(""), str(problem)
        if odd is not None and problems:
            odd += [(row, column, problems[cell]) for row, cell in enumerate(cells) if cell in problems]
        return [values[cell] for cell in cells]

    def ids(self, column: int) -> list[str]:
        return self.parse(column, _exact_id)


def read_bytes(path: FilePath) -> bytes:
    """A file's content. A pipe can be read only once, so every reader starts from this."""
    try:
        with Path(path).open("rb") as file:
            size = Path(path).stat().st_size
            data = b"" if size > MOST_BYTES else file.read(size or MOST_BYTES)
            if file.read(1):
                raise InputError(f"{path}: is too large: a table may have {MOST_BYTES // 10**6} MB")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    return data


def parse_table(data: bytes, *, source: str, score: HeaderScore, needs: str, or_list: bool = False) -> Table:
    """The table under the row that scores best. `needs` tells the user what a header must have.

    With `or_list`, a single column may also come without a header.
    """
    rows = (_sheet_rows if data.startswith(b"PK\x03\x04") else _text_rows)(data, source, score)
    if not rows:
        raise InputError(f"{source}: is empty")
    rank, at = _find_header(rows, score)
    if rank:
        return _as_table(rows[at - 1][1] if at else [], rows[at][1], rows[at + 1 :], source)
    if or_list and sum(map(bool, rows[0][1])) == 1:
        return _as_table([], [""] * len(rows[0][1]), rows, source)
    raise InputError(f"{source}: no header row has {needs}; the first row has {examples(rows[0][1], 8)}")


def read_ids(path: FilePath) -> list[str]:
    """Read sample IDs: one on each line, or the ID column of a table."""
    needs = "an 'id' column, and it is not a list with one ID on each line"
    table = parse_table(
        read_bytes(path), source=str(path), score=score_sample_header, needs=needs, or_list=True
    )
    return table.ids(find_columns(table.titles).get("id", 0))


def _exact_id(cell: str) -> str:
    if not cell:
        raise ValueError("is empty, but every row needs an ID")
    if BAD_BYTE.search(cell):
        raise ValueError(NOT_UTF8)
    if len(cell) > _LONGEST_ID:
        raise ValueError(f"is too long for an ID: the limit is {_LONGEST_ID} characters")
    return cell


def _find_header(rows: Iterable[Row], score: HeaderScore) -> tuple[int, int]:
    """The best row's rank and index. Of two that score alike, a lone cell is the table's heading."""
    head = [cells[:MOST_COLUMNS] for _, cells in islice(rows, _HEADER_ROWS)]
    ranks = [2 * score(cells) - (sum(map(bool, cells)) == 1) for cells in head]
    best = max([0, *ranks])
    return best, ranks.index(best) if best else 0


def _with_content(rows: Iterable[Row]) -> Iterable[Row]:
    """Leave out empty rows, and the fences about a table that was pasted from Markdown."""
    trimmed = ((line, list(map(str.strip, cells))) for line, cells in rows)
    return ((line, cells) for line, cells in trimmed if any(cells) and not cells[0].startswith("```"))


def _sheet_rows(data: bytes, source: str, score: HeaderScore) -> list[Row]:
    grids = read_sheets(data, source=source, most_cells=MOST_CELLS)
    sheets = {name: list(_with_content(enumerate(grid, start=1))) for name, grid in grids.items()}
    ranks = {name: _find_header(rows, score)[0] for name, rows in sheets.items() if rows}
    chosen = max(ranks, key=ranks.__getitem__, default="")
    if others := [name for name in ranks if name != chosen and ranks[name]]:
        log.info(f"{source}: only sheet {chosen!r} is read, not {examples(others)}")
    return sheets.get(chosen, [])


def _text_rows(data: bytes, source: str, score: HeaderScore) -> list[Row]:
    if b"\0" in data:
        raise InputError(f"{source}: is neither UTF-8 text nor xlsx; save the table as one of these")
    lines = as_text(io.BytesIO(data)).readlines()
    head = decoded(data[:_HEADER_BYTES])
    delimiter = _delimiter(head, score)
    _require_size(source, rows=len(lines), cells=data.count(delimiter.encode()))
    if bad := BAD_BYTE.search("".join(lines)):
        log.info(f"{source}: has bytes that are not UTF-8, which are kept as codes such as {bad[0]}")
    rows = list(_with_content(_split(lines, delimiter, source)))
    if len(rows) > 1 and not lines[-1].endswith("\n") and len(rows[-1][1]) < _width(rows[-2][1]):
        raise InputError(f"{source}: row {rows[-1][0]} ends early: the file seems to be cut short")
    if delimiter == " ":
        for (_, before), (line, cells) in pairwise(rows):
            if _width(cells) < _width(before):
                raise InputError(f"{source}: row {line} has too few cells; write NA for a missing value")
    # R's `write.table` numbers the rows, in a column that the header lacks.
    is_numbered = delimiter in "\t " and len(rows) > 1 and all(cells[0].isdigit() for _, cells in rows[1:])
    if is_numbered and max(_width(cells) for _, cells in rows[1:]) == len(rows[0][1]) + 1 == len(rows[1][1]):
        rows[0][1].insert(0, "")
    return rows


def _delimiter(head: str, score: HeaderScore) -> str:
    def rank(delimiter: str) -> int:
        reader = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
        # Spaces also part the words of a title.
        rows = (row for row in reader if delimiter != " " or set("".join(row)).isdisjoint("\t;,"))
        return _find_header(_with_content(enumerate(rows)), score)[0]

    best = max("\t;,", key=rank)
    return " " if not rank(best) and rank(" ") > 2 else best


def _split(lines: list[str], delimiter: str, source: str) -> Iterable[Row]:
    """The AADR has quotes that never close, so tabs decide where they give a regular table or quotes fail."""
    if delimiter != "\t" or len({line.count("\t") for line in lines[len(lines) > 2 :] if line.strip()}) > 1:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        rows, start = [], 1
        with suppress(csv.Error):
            for cells in reader:
                if any("\n" in cell and cell.count(delimiter) >= len(cells) - 1 for cell in cells):
                    break  # This cell is really the rows between two stray quotes.
                rows.append((start, cells))
                start = reader.line_num + 1
        if start > len(lines):
            return rows
        if delimiter != "\t":
            raise InputError(f"{source}: row {start}: a quote is not closed, or a cell is too long")
    return enumerate(map(_split_at_tabs, lines), start=1)


def _split_at_tabs(line: str) -> list[str]:
    cells = line.rstrip("\n").split("\t")
    return [c[1:-1].replace('""', '"') if '"' in c and _QUOTED.fullmatch(c) else c for c in cells]


def _width(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1]), 0)


def _require_size(source: str, *, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    limits = {"rows": (rows, MOST_ROWS), "columns": (columns, MOST_COLUMNS), "cells": (cells, MOST_CELLS)}
    for what, (count, most) in limits.items():
        if count > most:
            raise InputError(f"{source}: is too large: a table may have {most:,} {what}")


def _as_table(above: list[str], header: list[str], rows: list[Row], source: str) -> Table:
    body, width = [(line, cells) for line, cells in rows if cells != header], len(header)
    _require_size(source, columns=_width(header), cells=width * len(body))
    if body and _is_summary(body):
        log.info(f"{source}: row {body.pop()[0]} is a summary, and is left out")
    if not body:
        raise InputError(f"{source}: has a header but no rows")
    for line, cells in body:
        if any(cells[width:]):
            raise InputError(
                f"{source}: row {line} has {_width(cells)} cells but the header has {width}; "
                "a cell that holds the separator needs quotes"
            )
    grid = islice(zip_longest(above, header, *(cells for _, cells in body), fillvalue=""), width)
    used = {number: _unguarded(cells) for number, cells in enumerate(grid, start=1) if any(cells[1:])}
    over, titles = ([cells[row] for cells in used.values()] for row in (0, 1))
    columns = [cells[2:] for cells in used.values()]
    return Table(source, titles, columns, [line for line, _ in body], list(used), over)


def _is_summary(body: list[Row]) -> bool:
    """Whether the last row says "Total", or says "Sum" or "Mean" and holds one: a sample may be named so."""
    last = body[-1][1]
    word = next(filter(None, last)).lower().rstrip(":")
    if word in ("sum", "mean", "average"):
        for stated, *cells in zip(last, *(cells for _, cells in body[:-1]), strict=False):
            numbers = [number for number in map(number_or_nan, cells) if number == number]
            exact = sum(numbers) / (1 if word == "sum" else len(numbers) or 1)
            if len(numbers) > 1 and abs(number_or_nan(stated) - exact) <= abs(exact) / 1000:
                return True
    return word in ("total", "totals")


def _unguarded(cells: Sequence[str]) -> list[str]:
    """Undo the guard against formulas that `write_table` adds."""
    if "'" not in "".join(cells):
        return list(cells)
    return [cell[1:] if cell[:1] == "'" and FORMULA.match(cell[1:]) else cell for cell in cells]
