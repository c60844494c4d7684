"""The kinds of option that a command may have."""

import argparse
import inspect
import math
from collections.abc import Callable
from copy import copy
from typing import Any, Self


class InputPath(str):
    """The `type` of an option that names a file to read."""

    def __init__(self, text: str) -> None:
        if not text:  # As from a shell variable that was never set.
            raise argparse.ArgumentTypeError("the file's name is empty")


class OutputPath(str):
    """The `type` of an option that names a file to write."""


def bounded(kind: type, low: float, high: float = math.inf) -> Callable[[str], Any]:
    """The `type` of an option that takes an int or a float between two bounds."""

    def parse(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            limits = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
            raise argparse.ArgumentTypeError(f"{text!r} is not a {'whole ' * (kind is int)}number {limits}")
        return value

    return parse


def names(text: str) -> list[str]:
    """The `type` of an option that takes a list in one word."""
    return text.replace(",", " ").split()


class OptionKinds:
    """Adds options to a parser, and tells `Arguments` how to read them."""

    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._parser: argparse._ActionsContainer = parser
        self._actions: list[argparse.Action] = []
        self._readers: dict[str, Callable[[Any], Any]] = {}
        parser.set_defaults(readers=self._readers)

    def add(self, flag: str, help: str, **details: Any) -> None:
        self._actions.append(self._parser.add_argument(flag, help=help, **details))

    def number(self, flag: str, metavar: Any, limits: tuple[Any, ...], help: str, **details: Any) -> None:
        """`limits` are the arguments of `bounded`. Several metavars ask for as many numbers."""
        count = len(metavar) if isinstance(metavar, tuple) else None
        self.add(flag, help, type=bounded(*limits), metavar=metavar, nargs=count, **details)

    def input(
        self, flag: str, metavar: str, read: Callable[[Any], Any] | None, help: str, **details: Any
    ) -> None:
        self.add(flag, help, type=InputPath, metavar=metavar, **details)
        if read:
            self._readers[self._actions[-1].dest] = read

    def output(self, flag: str, metavar: str, help: str) -> None:
        kind = str if metavar in ("DIR", "PREFIX") else OutputPath
        self.add(flag, help, type=kind, metavar=metavar, required=flag in ("--out", "--out-dir"))

    def one_of(self, required: bool = True) -> Self:
        """The options that are added to the result exclude each other."""
        group = copy(self)
        group._parser = self._parser.add_mutually_exclusive_group(required=required)
        return group

    def call(self, function: Callable[..., Any]) -> None:
        """Options that are named like the API function's keywords go to it. It alone holds their defaults."""
        parameters = inspect.signature(function).parameters
        self.number("--threads", "N", (int, 1, 1024), "threads (default: all cores, up to 8)")
        seed = (
            "seed of the random choices"
            if "seed" in parameters
            else "no effect: this command makes no random choice"
        )
        self.number("--seed", "N", (int, 0, 2**32 - 1), seed)
        passed = [action for action in self._actions if action.dest in parameters]
        self._parser.set_defaults(keyword_names=[action.dest for action in passed])
        for action in passed:
            if (default := parameters[action.dest].default) is not inspect.Parameter.empty:
                action.default = default
                if default not in (None, "") and not isinstance(default, bool):
                    action.help = f"{action.help} (default: %(default)s)"
