"""Pairs of relatives: the table of `tps relatives`, one typed in its form, or READv2's results."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tps_galaxy.errors import how_many, log
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.cells import parse_count, plain
from tps_galaxy.io.tables.samples.kin import DEGREES
from tps_galaxy.io.tables.samples.titles import title_key
from tps_galaxy.io.tables.sheets import Table, parse_table, read_bytes
from tps_galaxy.io.text import decoded

_OURS, _READ = ("id1", "id2", "degree"), ("pairindividuals", "rel", "overlapnsnps")
_DEGREES = DEGREES | {"undecided": "undecided", "unrelated": "unrelated"}
_DEGREES |= {"identicaltwins/sameindividual": "identical", "unrelated/consistent with third": "unrelated"}
# READv2 calls close kin at any overlap. With fewer SNPs, chance alone does so for over 1 pair in 10,000.
_LEAST_READ_SNPS = {"identical": 500, "first": 1_500, "second": 5_000}


def read_relatives(path: FilePath) -> pd.DataFrame:
    """Read pairs of relatives as the columns `id1`, `id2` and `degree`, without the unrelated pairs.

    A call of READv2's that rests on too few SNPs becomes `undecided`.
    """
    data = read_bytes(path)
    lines = decoded(data).strip().splitlines()
    if len(lines) == 1 and _score(re.split("[\t,; ]", lines[0])):  # Nobody is related.
        return pd.DataFrame(columns=_OURS, dtype=object)
    needs = "'id1', 'id2' and 'degree', as from 'tps relatives', or the titles of READv2's Read_Results.tsv"
    table = parse_table(data, source=str(path), score=_score, needs=needs)
    keys = [title_key(title) for title in table.titles]
    if set(_OURS) <= set(keys):
        first, second, degree = map(keys.index, _OURS)
        pairs = {"id1": table.ids(first), "id2": table.ids(second), "degree": table.parse(degree, _degree)}
        found = pd.DataFrame(pairs, dtype=object)
    else:
        found = _from_read(table, *map(keys.index, _READ))
    return found[found["degree"] != "unrelated"].reset_index(drop=True)


def _from_read(table: Table, pair: int, degree: int, overlap: int) -> pd.DataFrame:
    found = pd.DataFrame(table.parse(pair, _two_ids), columns=["id1", "id2"], dtype=object)
    degrees = table.parse(degree, _degree)
    unsure = np.less(table.parse(overlap, parse_count), [_LEAST_READ_SNPS.get(name, 0) for name in degrees])
    if unsure.any():
        log.info(
            f"{table.source}: {how_many(unsure.sum(), 'call rests', 'calls rest')} on too few SNPs to use"
        )
    return found.assign(degree=np.where(unsure, "undecided", degrees).astype(object))


def _score(cells: Sequence[str]) -> int:
    keys = set(map(title_key, cells))
    return 3 * any(keys.issuperset(titles) for titles in (_OURS, _READ))


def _degree(cell: str) -> str:
    if degree := _DEGREES.get(plain(cell).removesuffix("degree").rstrip(" -_")):
        return degree
    raise ValueError(f"is not a degree; write one of {', '.join(dict.fromkeys(_DEGREES.values()))}")


def _two_ids(cell: str) -> list[str]:
    if len(ids := cell.split(",")) != 2:
        raise ValueError("is not two IDs with one comma between them")
    return ids
