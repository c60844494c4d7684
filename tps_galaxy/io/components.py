"""Component tables."""

import pandas as pd

from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.output import FilePath, write_table


def read_components(path: FilePath) -> Components:
    """Read a table of each component's allele frequencies."""
    table = pd.read_csv(
        path, sep="\t", dtype=dict.fromkeys(("snp", "counted_allele", "other_allele"), object)
    )
    variants = Variants(*(table[name].to_numpy() for name in table.columns[:5]))
    return Components(variants, tuple(table.columns[5:]), table.iloc[:, 5:].to_numpy(), str(path))


def write_components(components: Components, path: FilePath) -> None:
    """Write the five SNP columns, then one column of frequencies per component."""
    frequencies = pd.DataFrame(components.frequencies, columns=list(components.names))
    write_table(pd.concat([components.variants.to_table(), frequencies], axis=1), path)
