"""Calls that stay on disk. Mapped pages count as memory, so a file is mapped one window at a time."""

import os
import tempfile
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import IO

import numpy as np

from tps_galaxy.arrays import Bytes, Ints, Selection
from tps_galaxy.genotypes.matrix import snp_chunks
from tps_galaxy.genotypes.packing import MISSING, pack, row_bytes, select_samples
from tps_galaxy.io.text import File, open_bytes

_WINDOW_BYTES = 1 << 25


class OpenFile:
    """A file that stays open for as long as its calls may be read. Without one, a new temporary file."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._file = file or tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    @classmethod
    def plain(cls, path: File, most_bytes: int) -> "OpenFile":
        """The file, or an unpacked copy that stops soon after `most_bytes`."""
        with open_bytes(path) as file:
            if isinstance(path, Path) and isinstance(file, BufferedReader):
                return cls(path.open("rb"))
            copy = cls()
            while copy.size <= most_bytes and (piece := file.read(1 << 20)):
                copy.append(piece)
        return copy

    @property
    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def append(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()

    def read(self, start: int, size: int) -> bytes:
        return os.pread(self._file.fileno(), size, start)

    def mapped(self, start: int, size: int) -> Bytes:
        return np.memmap(self._file, mode="r", offset=start, shape=size)


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows of `width` bytes that start `stride` bytes apart, after a header."""

    file: OpenFile
    header: int
    stride: int
    width: int

    def windows(self, rows: Ints) -> Iterator[tuple[Selection, Bytes, Selection]]:
        """Yield some places in `rows`, a mapped matrix, and the rows of that matrix that they ask for."""
        if not len(rows):
            return
        order = np.argsort(rows, kind="stable")
        window = (rows[order] - rows.min()) // max(1, _WINDOW_BYTES // self.stride)
        for places in np.split(order, np.flatnonzero(np.diff(window)) + 1):
            first, last = int(rows[places[0]]), int(rows[places[-1]])
            data = self.file.mapped(
                self.header + first * self.stride, (last - first) * self.stride + self.width
            )
            matrix = np.ndarray((last + 1 - first, self.width), np.uint8, data, strides=(self.stride, 1))
            yield _as_run(places), matrix, _as_run(rows[places] - first)

    def gather(self, rows: Ints, columns: Ints) -> Bytes:
        """A new matrix of these rows and columns."""
        result = np.empty((len(rows), len(columns)), dtype=np.uint8)
        if not len(columns):
            return result
        span = slice(columns.min(), columns.max() + 1)
        whole = (np.diff(columns) == 1).all()
        for places, matrix, wanted in self.windows(rows):
            part = matrix[wanted, span]
            result[places] = part if whole else part.take(columns - span.start, axis=1)
        return result


def _as_run(places: Ints) -> Selection:
    """A slice where one will do, since it spares a copy."""
    return slice(places[0], places[-1] + 1) if (np.diff(places) == 1).all() else places


@dataclass(frozen=True, eq=False)
class SnpRows:
    """One packed row per SNP. `snp_rows` holds each SNP's row, and `as_plink` mends another coding."""

    rows: Rows
    snp_rows: Ints
    as_plink: Callable[[Bytes], Bytes] = np.asarray

    def read(self, snps: Ints, samples: Ints) -> Bytes:
        result = np.empty((len(snps), row_bytes(len(samples))), dtype=np.uint8)
        first, last = (samples.min() // 4, samples.max() // 4) if len(samples) else (0, 0)
        for places, matrix, rows in self.rows.windows(self.snp_rows[snps]):
            packed = self.as_plink(matrix[rows, first : last + 1])
            result[places] = select_samples(packed, samples - 4 * first)
        return result


@dataclass(frozen=True, eq=False)
class UnpackedCalls:
    """Calls that `fetch` gives at one byte each, with about `snp_bytes` of memory for each SNP."""

    fetch: Callable[[Ints, Ints], Bytes]
    snp_bytes: int

    def read(self, snps: Ints, samples: Ints) -> Bytes:
        result = np.empty((len(snps), row_bytes(len(samples))), dtype=np.uint8)
        for block in snp_chunks(len(snps), self.snp_bytes):
            result[block] = pack(self.fetch(snps[block], samples))
        return result


def calls_of_alleles(seen: Bytes, counted: Bytes, other: Bytes) -> Bytes:
    """Calls of shape (SNPs, samples), from bytes with a bit set for each allele that a genotype holds.

    `counted` and `other` give each SNP's two bits. A genotype that holds any other bit is missing.
    """
    calls = np.full(seen.shape, MISSING, dtype=np.uint8)
    for call, bits in enumerate((other, counted | other, counted)):
        calls -= (seen == bits[:, None]).view(np.uint8) * np.uint8(MISSING - call)
    return calls
