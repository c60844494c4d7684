"""The words and years in a table of dates."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tps_galaxy.arrays import Floats
from tps_galaxy.io.tables.samples.date_text import BP_ZERO_CE

# The median, and the ends of the 95% and 68% intervals.
QUANTILES = (0.5, 0.025, 0.975, 0.16, 0.84)
NO_SKILL = "The panel has no skill: its genomes do not tell times apart, so intervals mostly show the prior"


class Reasons:
    """The sentences that explain each sample's result."""

    def __init__(self, samples: int) -> None:
        self._sentences: list[list[str]] = [[] for _ in range(samples)]

    def add(self, applies: ArrayLike, sentence: str, *fields: ArrayLike) -> None:
        """Add the sentence where it applies, with each sample's own `fields` in its braces."""
        columns = [np.asarray(field) for field in fields]
        for row in np.flatnonzero(applies).tolist():
            self._sentences[row].append(sentence.format(*(column[row] for column in columns)) + ".")

    def texts(self) -> list[str]:
        return [" ".join(sentences) for sentences in self._sentences]


def calendar_year(date_bp: float) -> str:
    """A date as BCE or CE, to the nearest ten years.

    >>> calendar_year(4503), calendar_year(1200)
    ('2550 BCE', '750 CE')
    """
    if math.isnan(date_bp):
        return ""
    year = round(round(BP_ZERO_CE - date_bp), -1)
    return f"{-year} BCE" if year < 0 else f"{max(year, 1)} CE"


def whole(values: Floats) -> pd.arrays.IntegerArray:
    known = np.isfinite(values)
    return pd.arrays.IntegerArray(np.rint(np.where(known, values, 0)).astype(np.int64), ~known)


def date_columns(ends: Floats) -> dict[str, Any]:
    """From each sample's `QUANTILES`."""
    years = [[calendar_year(date) for date in row] for row in ends[:, :3].tolist()]
    return {
        "date_bp": whole(ends[:, 0]),
        "min_95_bp": whole(ends[:, 1]),
        "max_95_bp": whole(ends[:, 2]),
        "calendar_95": [f"{older} to {younger}" if older else "" for _, younger, older in years],
        "calendar_date": [middle for middle, _, _ in years],
        "min_68_bp": whole(ends[:, 3]),
        "max_68_bp": whole(ends[:, 4]),
    }
