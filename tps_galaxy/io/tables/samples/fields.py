"""A sample table's columns by name, read so that an odd cell costs only its own row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from tps_galaxy.errors import examples, how_many, log
from tps_galaxy.io.tables.cells import parse_label
from tps_galaxy.io.tables.sheets import OddCell, Table, Value

_MOST_NAMED = 50


class Fields:
    def __init__(self, table: Table, found: Mapping[str, int]) -> None:
        self.table, self.found, self.ids = table, found, table.ids(found["id"])
        self.odd: list[OddCell] = []
        self._notes: defaultdict[str, list[str]] = defaultdict(list)

    def title(self, name: str) -> str:
        return self.table.titles[self.found[name]] if name in self.found else ""

    def cells(self, name: str) -> list[str]:
        return self.table.columns[self.found[name]] if name in self.found else [""] * len(self.table)

    def labels(self, name: str) -> list[str]:
        return self.parse(name, parse_label)

    def parse(self, name: str, function: Callable[[str], Value]) -> list[Value]:
        if name not in self.found:
            return [function("")] * len(self.ids)
        return self.table.parse(self.found[name], function, self.odd)

    def note(self, rows: Iterable[int], remark: str) -> None:
        self._notes[remark] += [self.ids[row] for row in rows]

    def report(self) -> None:
        for remark, ids in self._notes.items():
            if ids:
                log.info(f"{self.table.source}: {remark}: {how_many(len(ids), 'row')} ({examples(ids, 5)})")
        if odd := sorted(set(self.odd)):
            lines = [f"{self.ids[cell[0]]}, {self.table.describe(*cell)}" for cell in odd[:_MOST_NAMED]]
            named = "\n  ".join(["", *lines])
            log.info(f"{self.table.source}: {how_many(len(odd), 'cell is', 'cells are')} not used:{named}")
