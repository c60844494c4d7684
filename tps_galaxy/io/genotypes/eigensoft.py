"""EIGENSOFT's files of calls: EIGENSTRAT text, PACKEDANCESTRYMAP, and its transposed form TGENO."""

import re
import threading
from functools import partial

import numpy as np

from tps_galaxy.arrays import Bytes, Ints
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.matrix import CallSource, PackedCalls
from tps_galaxy.genotypes.packing import MISSING, pack, recode, row_bytes, transpose
from tps_galaxy.io.genotypes.call_files import OpenFile, Rows, SnpRows, UnpackedCalls
from tps_galaxy.io.genotypes.labels import Labels
from tps_galaxy.io.text import File, read_start
from tps_galaxy.work import chunks

_HEADER_BYTES = 48
_HEADER = re.compile(rb"(T?)GENO +(\d+) +(\d+)")
_TILE_BYTES = 1 << 21
_STRIPE_SNPS = 1 << 14
_STRIPE_BYTES = 1 << 26
_TRAILING_BYTES = 64

# EIGENSOFT stores the call itself, the first in a byte's high bits.
_REVERSED_ORDER = pack((np.arange(256)[:, None] >> np.arange(6, -1, -2)) & 3).tobytes()
_CALL_OF_DIGIT = bytes({48: 0, 49: 1, 50: 2, 57: MISSING}.get(byte, 255) for byte in range(256))


def open_packed(path: File, labels: Labels) -> CallSource:
    """The header's hashes are ignored, since renaming a sample breaks them and nothing else."""
    header = _HEADER.match(read_start(path, _HEADER_BYTES))
    if not header:
        raise InputError(f"{path}: its GENO header is damaged")
    transposed, samples, snps = bool(header[1]), int(header[2]), int(header[3])
    if (samples, snps) != (len(labels.ids), labels.n_snps):
        raise InputError(f"{path}: it holds {snps:,} SNPs and {samples:,} samples, not {labels}")
    count, width = (samples, row_bytes(snps)) if transposed else (snps, row_bytes(samples))
    stride = width if transposed else max(_HEADER_BYTES, width)
    skipped = _HEADER_BYTES if transposed else stride
    size = skipped + count * stride
    file = OpenFile.plain(path, size)
    if file.size != size:
        cause = "is truncated" if file.size < size else "was changed after it was written"
        raise InputError(f"{path}: it {cause}: it has {file.size:,} bytes, and {labels} need {size:,}")
    rows = Rows(file, skipped, stride, width)
    if transposed:
        return _SampleRows(rows, labels.rows, samples)
    return SnpRows(rows, labels.rows, partial(recode, table=_REVERSED_ORDER))


class _SampleRows:
    """One packed row per sample.

    A few SNPs of many samples lie on as many pages of the file, so they are read a whole stripe ahead.
    """

    def __init__(self, rows: Rows, snp_columns: Ints, samples: int) -> None:
        self._rows, self._snp_columns, self._everyone = rows, snp_columns, np.arange(samples)
        self._stripe_snps = min(_STRIPE_SNPS, _STRIPE_BYTES // row_bytes(samples))
        self._stripes: dict[int, PackedCalls] = {}
        self._lock = threading.Lock()

    def read(self, snps: Ints, samples: Ints) -> Bytes:
        columns = self._snp_columns[snps]
        stripes = columns // self._stripe_snps
        nearby = 0 < len(snps) < self._stripe_snps // 2 and np.ptp(stripes) < 2
        if not nearby or 8 * len(samples) < len(self._everyone):
            return self._transposed(columns, samples)
        result = np.empty((len(snps), row_bytes(len(samples))), dtype=np.uint8)
        for stripe in np.unique(stripes).tolist():
            first, end = self._snp_columns.searchsorted(np.array([stripe, stripe + 1]) * self._stripe_snps)
            inside = stripes == stripe
            result[inside] = self._stripe(first, end).read(snps[inside] - first, samples)
        return result

    def _stripe(self, first: int, end: int) -> PackedCalls:
        with self._lock:
            if first not in self._stripes:
                self._stripes = dict(list(self._stripes.items())[-1:])
                columns = self._snp_columns[first:end]
                self._stripes[first] = PackedCalls(self._transposed(columns, self._everyone))
            return self._stripes[first]

    def _transposed(self, columns: Ints, samples: Ints) -> Bytes:
        needed, byte_of = np.unique(columns >> 2, return_inverse=True)
        result = np.empty((len(columns), row_bytes(len(samples))), dtype=np.uint8)
        for block in chunks(result.shape[1], max(16, _TILE_BYTES // 4 // max(1, len(needed)))):
            rows = self._rows.gather(samples[4 * block.start : 4 * block.stop], needed)
            result[:, block] = transpose(recode(rows, _REVERSED_ORDER))[4 * byte_of + (columns & 3)]
        return result


def open_eigenstrat(path: File, labels: Labels) -> CallSource:
    """Every line is equally long, so the calls that are wanted can be read without the rest."""
    samples = len(labels.ids)
    file = OpenFile.plain(path, labels.n_snps * (samples + 2) + _TRAILING_BYTES)
    line = file.read(0, samples + _TRAILING_BYTES).partition(b"\n")[0]
    if len(line.rstrip()) != samples:
        raise InputError(f"{path}: its first line does not hold one call for each of {labels}")
    rows = Rows(file, 0, len(line) + 1, samples)
    end = (labels.n_snps - 1) * rows.stride + samples
    if not end <= file.size < end + _TRAILING_BYTES or file.read(end, _TRAILING_BYTES).strip():
        raise InputError(
            f"{path}: it has about {file.size // rows.stride:,} lines, which does not fit {labels}: "
            "it is truncated, or belongs to another set"
        )

    def fetch(snps: Ints, chosen: Ints) -> Bytes:
        calls = recode(rows.gather(labels.rows[snps], chosen), _CALL_OF_DIGIT)
        if calls.max(initial=0) > MISSING:
            line = labels.rows[snps[calls.max(axis=1).argmax()]] + 1
            raise InputError(f"{path}: line {line:,} is not {samples:,} of the digits 0, 1, 2, 9")
        return calls

    return UnpackedCalls(fetch, 8 * samples)
