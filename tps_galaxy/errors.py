"""What users are told: the one error that they are meant to see, the notes, and their shared wording."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice
from typing import SupportsInt

log = logging.getLogger("tps_galaxy")


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the cause and, where there is one, the fix."""


def examples(values: Collection[object], limit: int = 3) -> str:
    """The first few values, quoted, for a message."""
    shown = ", ".join(repr(str(value)[:80]) for value in islice(values, limit))
    return shown if len(values) <= limit else f"{shown} and {len(values) - limit:,} more"


def how_many(count: SupportsInt, one: str, several: str = "") -> str:
    """A count, with words that agree with it.

    >>> how_many(1, "sample"), how_many(2000, "sample"), how_many(0, "row is", "rows are")
    ('1 sample', '2,000 samples', '0 rows are')
    """
    return f"1 {one}" if int(count) == 1 else f"{int(count):,} {several or one + 's'}"


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")


def require_unique(ids: Iterable[str], source: str) -> None:
    repeated = [name for name, count in Counter(ids).items() if count > 1]
    if repeated:
        raise InputError(f"{source}: the same ID appears more than once: {examples(repeated)}")
