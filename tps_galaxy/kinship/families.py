"""From pairs of relatives to families."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Strings
from tps_galaxy.errors import examples, how_many, log
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import group_labels, linked_groups

DEGREES = ("identical", "first", "second", "third")


def join_families(samples: Samples, table: pd.DataFrame) -> Samples:
    """The samples with one `family` label for each group of relatives, and one `person` for copies.

    `table` has `id1`, `id2` and `degree`. Stated labels are kept and joined. Undecided pairs join nothing,
    and a relative who is not among the samples still links those who are.
    """
    pairs = table.loc[table["degree"].isin(DEGREES), ["id1", "id2", "degree"]]
    named = pd.unique(pairs[["id1", "id2"]].to_numpy().ravel())
    if absent := sorted(set(named) - set(samples.ids)):
        log.info(
            f"{how_many(len(absent), 'ID')} of the relatives not in {samples.source}: {examples(absent)}"
        )
    family = join_labels(samples.ids, samples.text("family"), pairs)
    person = join_labels(samples.ids, samples.text("person"), pairs[pairs["degree"] == "identical"], "")
    return replace(samples, table=samples.table.assign(family=family, person=person))


def join_labels(ids: Strings, labels: Strings, pairs: pd.DataFrame, prefix: str = "Family of ") -> Strings:
    """Each group takes its first stated label in alphabetical order, or is named after its first ID."""
    own = [(name, label and (label,)) for name, label in zip(ids, labels, strict=True)]
    groups = linked_groups([*own, *zip(pairs["id1"], pairs["id2"], strict=True)])[: len(ids)]
    derived = np.where(np.bincount(groups)[groups] > 1, prefix + ids, "")
    return np.array(group_labels(groups, labels, derived), dtype=object)
