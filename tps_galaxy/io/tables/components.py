"""Component tables: each component's frequency of each SNP's counted allele."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats
from tps_galaxy.errors import InputError, examples, log
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.cells import is_missing, parse_number
from tps_galaxy.io.tables.sheets import parse_table, read_bytes
from tps_galaxy.io.tables.snp_tables import SNP_COLUMNS, find_snp_columns, parse_clean, parse_variants
from tps_galaxy.io.tables.write import write_table


def read_components(path: FilePath) -> Components:
    """Read the five SNP columns, and every other column as one component's frequencies."""
    data = read_bytes(path)
    variants, names, frequencies = _parse_own(data) or _parse_any(data, str(path))
    if not names or "" in names or len(set(names)) < len(names):
        raise InputError(
            f"{path}: each component needs a column with a title of its own, "
            f"but it has {examples(names, 20) or 'none'}"
        )
    return Components(variants, names, frequencies, str(path))


def write_components(components: Components, path: FilePath) -> None:
    """Write the five SNP columns, then one column of frequencies per component."""
    if not _in_range(components.frequencies):
        raise InputError(f"{components.source}: some frequencies are missing, or not from 0 to 1")
    frequencies = pd.DataFrame(components.frequencies, columns=list(components.names))
    write_table(pd.concat([components.variants.to_table(), frequencies], axis=1), path)


def _in_range(frequencies: Floats) -> bool:
    return bool(frequencies.min(initial=0) >= 0 and frequencies.max(initial=0) <= 1)


def _score(cells: Sequence[str]) -> int:
    return int(len(find_snp_columns(cells)) == len(SNP_COLUMNS))


def _parse_own(data: bytes) -> tuple[Variants, tuple[str, ...], Floats] | None:
    clean = parse_clean(data, others=bool)
    if clean and (values := clean[1].to_numpy()).dtype == float and _in_range(values):
        return clean[0], tuple(clean[1]), np.ascontiguousarray(values)
    return None


def _parse_any(data: bytes, source: str) -> tuple[Variants, tuple[str, ...], Floats]:
    table = parse_table(data, source=source, score=_score, needs=f"the columns {', '.join(SNP_COLUMNS)}")
    found = find_snp_columns(table.titles)
    columns = [column for column in range(len(table.titles)) if column not in found.values()]
    if remarks := [column for column in columns if _is_text(table.columns[column])]:
        log.info(
            f"{source}: columns of text are not components: {examples([table.titles[c] for c in remarks])}"
        )
        columns = [column for column in columns if column not in remarks]
    frequencies = np.array([table.parse(column, _parse_frequency) for column in columns]).T
    return parse_variants(table, found), tuple(table.titles[column] for column in columns), frequencies


def _is_text(cells: list[str]) -> bool:
    return not any(cell[:1].isdigit() for cell in cells) and any(
        cell[:1].isalpha() and not is_missing(cell) for cell in cells
    )


def _parse_frequency(cell: str) -> float:
    if not 0 <= (frequency := parse_number(cell)) <= 1:
        raise ValueError("is not a frequency from 0 to 1; each column but the five of the SNP is a component")
    return frequency
