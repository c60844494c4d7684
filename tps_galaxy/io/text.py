"""Files as text. Large ones, which may be gzipped or in a zip, are read a piece at a time."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import IO, Any

import pandas as pd

from tps_galaxy.errors import InputError

File = Path | zipfile.Path

LONGEST_LINE = 1 << 26
_PIECE_BYTES = 1 << 22
_BOM = b"\xef\xbb\xbf"
# What `as_text` makes of a byte that is not UTF-8. Names that differ only in such bytes stay different.
BAD_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")


def as_text(file: IO[bytes] | gzip.GzipFile) -> IO[str]:
    """UTF-8, with or without a byte order mark, and with any line ends."""
    return TextIOWrapper(file, encoding="utf-8-sig", errors="backslashreplace")


def decoded(data: bytes) -> str:
    return as_text(BytesIO(data)).read()


@contextmanager
def _unpacking(path: File) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, RuntimeError, UnicodeError) as error:
        raise InputError(f"{path}: it is truncated or damaged, or cannot be unpacked: {error}") from error


def zip_members(path: Path) -> list[File]:
    with _unpacking(path):
        names = (archive := zipfile.ZipFile(path)).namelist()
    return [zipfile.Path(archive, name) for name in names if not name.endswith("/")]


@contextmanager
def open_bytes(path: File) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """Open a file that may be gzipped."""
    with _unpacking(path), path.open("rb") as file:
        zipped, _ = file.read(3) == b"\x1f\x8b\x08", file.seek(0)
        yield gzip.GzipFile(fileobj=file) if zipped else file


def read_start(path: File, size: int = 4096) -> bytes:
    with open_bytes(path) as file:
        return file.read(size).removeprefix(_BOM)


def read_pieces(path: File) -> Iterator[bytes]:
    """Yield runs of whole lines, each ended by a newline alone."""
    with open_bytes(path) as file:
        while piece := file.read(_PIECE_BYTES):
            rest = file.readline(LONGEST_LINE)
            if len(rest) == LONGEST_LINE:
                raise InputError(f"{path}: a line is longer than the limit of {LONGEST_LINE >> 20} MB")
            piece = (piece + rest).removeprefix(_BOM)
            if b"\r" in piece:
                piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield piece if piece.endswith(b"\n") else piece + b"\n"


def read_lines(path: File) -> Iterator[bytes]:
    """Yield the lines that are not blank."""
    for piece in read_pieces(path):
        yield from filter(bytes.strip, piece.split(b"\n"))


def quoted(data: bytes) -> str:
    """The start of a line, for a message."""
    return repr(" ".join(decoded(data[:200]).split())[:60])


def read_columns(data: bytes, **options: Any) -> pd.DataFrame:
    """A table in which quotes and words such as NA are ordinary text."""
    return pd.read_csv(as_text(BytesIO(data)), na_filter=False, quoting=3, low_memory=False, **options)
