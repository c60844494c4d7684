"""Output that appears whole or not at all."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import numpy as np
import pandas as pd

from tps_galaxy.errors import InputError
from tps_galaxy.work import chunks

FilePath = str | os.PathLike[str]

# A spreadsheet would run these cells as formulas. They are written behind an apostrophe.
FORMULA = re.compile(r"^(?='*(?:[=@]|[+-](?![\d.]*$)))")
_NEEDS_QUOTES = re.compile(r'[\t\n\r"]')
_MARKS_OF_SPECIAL_TEXT = (*'\t\n\r"=@+', "\0-")
_CELLS_PER_WRITE = 1 << 20

_staged: ContextVar[dict[Path, Path] | None] = ContextVar("staged", default=None)


@contextmanager
def all_or_nothing() -> Iterator[dict[Path, Path]]:
    """Hold back every file written inside this block until the outermost such block has succeeded."""
    staged = _staged.get()
    if staged is not None:
        yield staged
        return
    staged = {}
    token = _staged.set(staged)
    try:
        yield staged
        for target, temporary in staged.items():
            temporary.replace(target)
    finally:
        _staged.reset(token)
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def partial_path(target: Path) -> Path:
    """A hidden name in the same folder, from which renaming is atomic."""
    return target.with_name(f".tps-{uuid.uuid4().hex}.partial")


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a hidden path to write to, which takes the place of `path` once it is complete."""
    if Path(path).is_dir():
        raise InputError(f"{path}: cannot be written: it is a folder")
    if Path(path).exists() and not Path(path).is_file():
        yield Path(path)  # A pipe or a device cannot be replaced.
        return
    target = Path(path).resolve()
    with all_or_nothing() as staged:
        if target in staged:
            raise InputError(f"{path}: two outputs have this name")
        staged[target] = partial_path(target)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            yield staged[target]
            with staged[target].open("rb") as written:
                os.fsync(written.fileno())
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def write_table(table: pd.DataFrame, path: FilePath, *, header: bool = True) -> None:
    """Write UTF-8, tab-separated text with one header line and empty cells for missing values."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        if header:
            file.write(_lines([[_as_text(title)] for title in table.columns]))
        for rows in chunks(len(table), max(1, _CELLS_PER_WRITE // max(1, table.shape[1]))):
            file.write(_lines([_cells(column) for _, column in table.iloc[rows].items()]))


def _lines(columns: list[list[str]]) -> str:
    if len(columns) == 1:  # A reader would skip an empty line.
        columns = [[cell or '""' for cell in columns[0]]]
    return "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"


def _cells(column: pd.Series) -> list[str]:
    """The text that `DataFrame.to_csv` would write, several times sooner: each number is formatted once."""
    if column.dtype.kind in "iuf":
        codes, numbers = pd.factorize(column + 0)  # Adding turns -0.0 into 0.0.
        exact = numbers.dtype in (np.float64, np.int64)
        texts = map(repr, numbers.tolist()) if exact else map(str, numbers.array)
        return np.array([*texts, ""], dtype=object)[codes].tolist()
    cells = np.asarray(column, dtype=object)
    with suppress(TypeError):  # Some cells are not text.
        joined = "\0" + "\0".join(cells.tolist())
        if not any(mark in joined for mark in _MARKS_OF_SPECIAL_TEXT):
            return cells.tolist()
    return ["" if missing else _as_text(cell) for cell, missing in zip(cells, pd.isna(cells), strict=True)]


def _as_text(value: object) -> str:
    text = str(value)
    if FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
