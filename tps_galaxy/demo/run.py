"""The whole pipeline on simulated data, with queries that show each kind of result."""

from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.components.build import build_components
from tps_galaxy.dating.date import Dates, date_samples
from tps_galaxy.dating.panel import Panel
from tps_galaxy.demo.cemetery import PERIODS_BP, Cemetery, simulate_cemetery
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import MISSING
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import site_groups
from tps_galaxy.io.tables.samples.read import parse_samples
from tps_galaxy.kinship.relatives import Relatives, find_relatives
from tps_galaxy.panel.build import calibrate
from tps_galaxy.simulate import simulate_transect
from tps_galaxy.site_dating.chronology import Chronology, build_chronology
from tps_galaxy.work import threaded

_QUERY_SITES = 12
_SNPS_OF_THIN_QUERY = 8
_PLANTED_ERROR_YEARS = 4500


@dataclass(frozen=True, eq=False)
class DataSet:
    genotypes: Genotypes
    samples: Samples


@dataclass(frozen=True, eq=False)
class Demo:
    references: DataSet
    queries: DataSet
    components: Components
    panel: Panel
    dates: Dates
    cemetery: Cemetery
    relatives: Relatives
    chronology: Chronology


@threaded
def run_demo(
    *, sample_count: int = 600, snp_count: int = 20_000, seed: int = 1, threads: int | None = None
) -> Demo:
    """Simulate a transect, build a panel, and date one sample from each of twelve sites that it never saw.

    The first query comes with a wrong date, and the second with its right one. The twelfth has next to no
    SNPs. A thirteenth is from a far population. Then find the relatives in a cemetery, and date it.
    """
    data = simulate_transect(
        sample_count, snps=snp_count, outsiders=1, missing=(0.05, 0.8), northern_bp=PERIODS_BP, seed=seed
    )
    sites = site_groups(data.samples)
    firsts = np.unique(sites, return_index=True)[1]
    rows = np.append(np.sort(firsts)[:_QUERY_SITES], sample_count)
    others = ~np.isin(sites, sites[rows])
    references = DataSet(data.genotypes.take(samples=others).load(), data.samples.take(others))

    calls, truth = data.genotypes.take(samples=rows).unpacked(), data.true_date_bp[rows]
    calls[_SNPS_OF_THIN_QUERY:, _QUERY_SITES - 1] = MISSING
    stated = np.full(len(rows), np.nan)
    stated[:2] = truth[0] + (_PLANTED_ERROR_YEARS if truth[0] < 5500 else -_PLANTED_ERROR_YEARS), truth[1]
    table = data.samples.take(rows).table[["id", "site", "country", "lat", "lon"]].assign(date_bp=stated)
    queries = DataSet(
        Genotypes.from_calls(calls, ids=table["id"], variants=data.genotypes.variants), Samples(table)
    )

    built = build_components(references.genotypes, samples=references.samples, seed=seed)
    panel = calibrate(
        references.samples,
        genotypes=references.genotypes,
        components=built.components,
        name="Demo panel",
        genome_build="simulated",
        seed=seed,
    )
    dates = date_samples(panel, genotypes=queries.genotypes, samples=queries.samples)
    dates = replace(dates, table=dates.table.assign(simulated_true_date_bp=truth.astype(int)))

    cemetery = simulate_cemetery(data, seed=seed)
    graves = parse_samples(cemetery.sheet.to_csv(index=False).encode(), source="the simulated cemetery")
    relatives = find_relatives(cemetery.genotypes, samples=graves)
    chronology = build_chronology(
        graves, panel=panel, genotypes=cemetery.genotypes, relatives=relatives.table
    )
    with_truth = chronology.table.assign(simulated_true_date_bp=cemetery.true_date_bp.astype(int))
    chronology = replace(chronology, table=with_truth)
    return Demo(references, queries, built.components, panel, dates, cemetery, relatives, chronology)
