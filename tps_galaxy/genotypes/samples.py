"""What is known about each sample: its date, place and kin."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Floats, Ints, Selection, Strings
from tps_galaxy.errors import InputError, examples, how_many, log, require_unique

NUMBER_COLUMNS = (
    *("date_bp", "date_sd", "lat", "lon", "date_min_bp", "date_max_bp"),
    *("c14_age", "c14_sd", "reservoir_offset"),
)
COLUMNS = (
    *("id", "date_bp", "date_sd", "dating_method", "site", "country", "lat", "lon", "family", "population"),
    "person",  # Shared by the IDs of one individual.
    "excluded",  # Why the row is unfit to be a reference.
    "date_source",  # "radiocarbon" if calibrated from the row's age, "range" if from two bounds, or "stated".
    *("date_min_bp", "date_max_bp", "c14_age", "c14_sd", "c14_curve", "reservoir_offset"),
    "relatives",  # As in "ID:first;ID2:second". A degree may be empty.
    "assay",  # "shotgun", "1240k", "twist", or other text.
    "unreliable",  # Why the genome must get no date.
)


@dataclass(frozen=True, eq=False)
class Samples:
    """A table that has all of `COLUMNS`, then any others. Missing numbers are NaN; missing text is empty."""

    table: pd.DataFrame
    source: str = "the sample table"

    def __post_init__(self) -> None:
        if "id" not in self.table:
            raise InputError(f"{self.source}: there is no 'id' column")
        names = [*COLUMNS, *(name for name in self.table if name not in COLUMNS)]
        given = self.table.reset_index(drop=True).reindex(columns=names)
        table = pd.DataFrame(
            {
                name: column.astype(float)
                if name in NUMBER_COLUMNS
                else column.astype(object).fillna("").astype(str)
                for name, column in given.items()
            }
        )
        require_unique(table["id"], self.source)
        object.__setattr__(self, "table", table)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def ids(self) -> Strings:
        return self.text("id")

    def text(self, column: str) -> Strings:
        if column not in self.table:
            raise InputError(
                f"{self.source}: there is no column {column!r}; it has {examples(list(self.table), 20)}"
            )
        return self.table[column].to_numpy(dtype=object)

    def numbers(self, column: str) -> Floats:
        return self.table[column].to_numpy(dtype=float)

    @property
    def places(self) -> Floats:
        """Latitude and longitude, shape (samples, 2)."""
        return self.table[["lat", "lon"]].to_numpy(dtype=float)

    @property
    def soundly_dated(self) -> Bools:
        """The rows that can be learned from: dated, not marked uncertain, and not excluded."""
        dated = np.isfinite(self.numbers("date_bp")) & (self.text("dating_method") != "uncertain")
        return dated & (self.text("excluded") == "")

    @property
    def directly_dated(self) -> Bools:
        """The soundly dated rows with a date of their own. A date without a stated method counts."""
        return self.soundly_dated & np.isin(self.text("dating_method"), ("direct", ""))

    @property
    def have_dated_site_mates(self) -> Bools:
        """By the name of the site alone."""
        dated = (self.table["date_bp"] > 0) & (self.table["site"] != "")
        return (dated.groupby(self.table["site"]).transform("sum") > dated).to_numpy()

    @property
    def simulated(self) -> bool:
        """Whether every row is from a site of `simulate_transect`."""
        return bool(self.table["site"].str.startswith("Simulated").all())

    def take(self, rows: Selection) -> "Samples":
        return replace(self, table=self.table.iloc[rows])

    def for_ids(self, ids: Strings, source: str) -> "Samples":
        """One row per given ID, in that order, empty where the table lacks it. Both gaps are counted."""
        rows = pd.Index(self.ids).get_indexer(ids)
        self._match_other_case(ids, rows)
        unlisted = ids[rows < 0]
        if len(unlisted) == len(ids):
            raise InputError(
                f"{self.source}: none of its IDs ({examples(self.ids)}) is in {source} ({examples(ids)})"
            )
        unused = np.delete(self.ids, rows[rows >= 0])
        for missing, present, absent in ((unlisted, source, self.source), (unused, self.source, source)):
            if len(missing):
                log.info(f"{how_many(len(missing), 'ID')} of {present} not in {absent}: {examples(missing)}")
        return replace(self, table=self.table.reindex(rows).assign(id=ids))

    def _match_other_case(self, ids: Strings, rows: Ints) -> None:
        """Fill in `rows` where, among the unmatched, just one ID on each side has the same letters."""
        if (rows < 0).any():
            wanted = pd.Series(ids, dtype=object)[rows < 0].str.casefold().drop_duplicates(keep=False)
            spare = self.table["id"].drop(rows[rows >= 0]).str.casefold().drop_duplicates(keep=False)
            matches = wanted.map(pd.Series(spare.index, index=spare)).dropna()
            rows[matches.index] = matches
            if len(matches):
                log.info(f"{self.source}: matched in another letter case: {examples(ids[matches.index])}")
