"""What a command says. It prints its result, logs its notes, and fails with one line on standard error."""

import errno
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from typing import TextIO

from tps_galaxy.errors import log


class _Tolerant(io.TextIOBase):
    """A stream whose reader may leave, as `head` does, without stopping the work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def isatty(self) -> bool:
        return self._stream.isatty()

    def write(self, text: str) -> int:
        try:
            print(text, end="", file=self._stream, flush=True)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if error.errno not in (errno.EPIPE, errno.EIO):
                raise
        return len(text)


def printing_to(stream: TextIO) -> AbstractContextManager[object]:
    return redirect_stdout(_Tolerant(stream))


@contextmanager
def logging_to(stream: TextIO) -> Iterator[None]:
    handler = logging.StreamHandler(stream)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


def fail(message: str, status: int = 1) -> int:
    _Tolerant(sys.stderr).write(f"tps: error: {message}\n")
    return status
