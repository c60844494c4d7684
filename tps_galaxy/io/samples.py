"""Sample tables."""

from collections.abc import Mapping

import pandas as pd

from tps_galaxy.genotypes.samples import NUMBER_COLUMNS, Samples
from tps_galaxy.io.output import FilePath, write_table


def read_samples(path: FilePath, *, columns: Mapping[str, str] | None = None) -> Samples:
    """Read a sample table."""
    table = pd.read_csv(
        path, sep="\t", dtype=str, keep_default_na=False, na_values={name: [""] for name in NUMBER_COLUMNS}
    )
    return Samples(table.rename(columns={title: name for name, title in (columns or {}).items()}), str(path))


def write_samples(samples: Samples, path: FilePath) -> None:
    """Write a sample table that reads back the same."""
    write_table(samples.table, path)
