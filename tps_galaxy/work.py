"""Spreading work over threads, and showing how far it has come."""

import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar, cast

from threadpoolctl import threadpool_limits

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")

_QUIET_SECONDS = 2.0
_LOG_SECONDS = 15.0
_MOST_DEFAULT_THREADS = 8
_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_progress_wanted: ContextVar[bool] = ContextVar("progress_wanted", default=False)


def thread_count() -> int:
    """The number that `using_threads` gave, or else the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _threads.get() or min(cores or 1, _MOST_DEFAULT_THREADS)


@contextmanager
def using_threads(threads: int | None) -> Iterator[None]:
    """Inside this block, `parallel_map` has so many threads. BLAS has one, lest results depend on it."""
    outermost = _threads.get() is None
    token = _threads.set(threads or thread_count())
    try:
        with threadpool_limits(1) if outermost else nullcontext():
            yield
    finally:
        _threads.reset(token)


def threaded(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function's keyword `threads` hold for all that it calls."""

    @wraps(function)
    def limited(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with using_threads(cast(int | None, keywords.get("threads"))):
            return function(*args, **keywords)

    return limited


def chunks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def even_chunks(length: int, most: int, *, multiple: int, workers: int = 1) -> list[slice]:
    """The fewest runs of up to about `most` that `workers` share evenly, in whole multiples of `multiple`.

    >>> [run.stop for run in even_chunks(100, 40, multiple=4, workers=2)]
    [28, 56, 84, 100]
    """
    count = workers * math.ceil(length / (max(most, multiple) * workers))
    return chunks(length, multiple * math.ceil(length / (multiple * count))) if length else []


@contextmanager
def show_progress(wanted: bool = True) -> Iterator[None]:
    """Show progress and an estimate for the long steps that run inside this block."""
    token = _progress_wanted.set(wanted)
    try:
        yield
    finally:
        _progress_wanted.reset(token)


def track(
    items: Iterable[Item], label: str, total: int, weigh: Callable[[Item], int] = lambda _: 1
) -> Iterator[Item]:
    """Yield the items. Under `show_progress`, a step that proves slow gets a bar or, in a log, lines."""
    if not _progress_wanted.get():
        yield from items
        return
    with show_progress(False):  # The steps within this one would only clutter its estimate.
        yield from _with_meter(items, label, total, weigh)


def _with_meter(
    items: Iterable[Item], label: str, total: int, weigh: Callable[[Item], int]
) -> Iterator[Item]:
    on_terminal = sys.stdout.isatty()
    started = time.monotonic()
    due = _QUIET_SECONDS
    done, shown = 0, False
    for item in items:
        yield item
        done += weigh(item)
        elapsed = time.monotonic() - started
        if elapsed >= due and done < total:
            from tqdm import tqdm

            layout = None if on_terminal else "{desc}: {percentage:.0f}% in {elapsed}, about {remaining} left"
            meter = tqdm.format_meter(
                done, total, elapsed, ncols=79, prefix=label, unit_scale=total > 1e5, bar_format=layout
            )
            print(meter, end="\r" if on_terminal else "\n", flush=True)
            due = elapsed + (0.2 if on_terminal else _LOG_SECONDS)
            shown = True
    if shown and on_terminal:
        print("\033[K", end="", flush=True)


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], label: str = ""
) -> Iterator[Result]:
    """Yield `function(item)` in order, with few results held at once. Its threads start no more threads."""
    workers = min(thread_count(), len(items))
    with using_threads(None):
        results = map(function, items) if workers <= 1 else _in_threads(function, items, workers)
        yield from track(results, label, len(items)) if label else results


def _in_threads(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers, initializer=_threads.set, initargs=(1,))
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
