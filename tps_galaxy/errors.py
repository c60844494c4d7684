"""The one error that users are meant to see, and the wording that its messages share."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the cause and, where there is one, the fix."""


def examples(values: Collection[object], limit: int = 3) -> str:
    """The first few values, quoted, for a message."""
    shown = ", ".join(repr(str(value)[:80]) for value in islice(values, limit))
    return shown if len(values) <= limit else f"{shown} and {len(values) - limit:,} more"


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")


def require_unique(ids: Iterable[str], source: str) -> None:
    repeated = [name for name, count in Counter(ids).items() if count > 1]
    if repeated:
        raise InputError(f"{source}: the same ID appears more than once: {examples(repeated)}")
