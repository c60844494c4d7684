"""Profile tables."""

import numpy as np
import pandas as pd

from tps_galaxy.genotypes.profiles import Profiles
from tps_galaxy.io.output import FilePath, write_table


def read_profiles(path: FilePath) -> Profiles:
    """Read a table of each sample's share of each component."""
    table = pd.read_csv(path, sep="\t", dtype={"id": str})
    names = [name for name in table if name not in ("id", "snps_used", "status", "components_id")]
    used = table["snps_used"].to_numpy() if "snps_used" in table else None
    fingerprint = table["components_id"].iloc[0] if "components_id" in table else None
    ids = table["id"].to_numpy(dtype=object)
    return Profiles(ids, tuple(names), table[names].to_numpy(dtype=float), used, fingerprint, str(path))


def write_profiles(profiles: Profiles, path: FilePath) -> None:
    """Write `id`, the components, `snps_used`, `status` and `components_id`."""
    table = pd.DataFrame(profiles.shares, columns=list(profiles.names))
    table.insert(0, "id", profiles.ids)
    if profiles.snps_used is not None:
        table["snps_used"] = profiles.snps_used
    table["status"] = np.where(np.isnan(profiles.shares).any(axis=1), "low_coverage", "ok")
    if profiles.components_id:
        table["components_id"] = profiles.components_id
    write_table(table, path)
