"""Output that appears whole or not at all."""

import csv
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import pandas as pd

from tps_galaxy.errors import InputError

FilePath = str | os.PathLike[str]

# A spreadsheet would run these cells as formulas. They are written behind an apostrophe.
FORMULA = re.compile(r"^(?=[=@]|[+-](?![\d.]*$))")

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
            temporary.unlink(missing_ok=True)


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
        staged[target] = target.with_name(f".tps-{uuid.uuid4().hex}.partial")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            yield staged[target]
            with staged[target].open("rb") as written:
                os.fsync(written.fileno())
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def write_table(table: pd.DataFrame, path: FilePath) -> None:
    """Write UTF-8, tab-separated text with one header line and empty cells for missing values."""
    cells = table.rename(columns=_as_text)
    for name, column in cells.items():
        if column.dtype.kind == "O":
            cells[name] = column.map(_as_text, na_action="ignore")
    with replacing(path) as temporary:
        cells.to_csv(temporary, sep="\t", index=False, lineterminator="\n", quoting=csv.QUOTE_MINIMAL)


def _as_text(value: object) -> str:
    text = str(value)
    return f"'{text}" if FORMULA.match(text) else text
