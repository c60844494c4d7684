"""Building temporal components from dated genomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.fitting.ascent import QUICK_FIT, ROUGH_FIT
from tps_galaxy.ancestry.fitting.fit import sweep_ancestry
from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.components.candidates import Candidates
from tps_galaxy.components.cohort import choose_cohort, choose_snps, usable_samples
from tps_galaxy.components.periods import component_periods, oldest_first
from tps_galaxy.components.refinement import of_local_ancestry, refine
from tps_galaxy.components.scores import dating_errors
from tps_galaxy.components.selection import Choice, Groups, select_by_hand, select_temporal
from tps_galaxy.errors import InputError, log
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise.target import usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import site_groups
from tps_galaxy.work import threaded

LARGEST_K = 30
LARGEST_COHORT = 2000


@dataclass(frozen=True, eq=False)
class TemporalComponents:
    """The components, oldest first, and how they came about.

    `periods` has each component's `oldest_bp` and `youngest_bp`. `candidates` has one row for each component
    of each fit, and `swept` holds their arrays. `samples` are those that shaped the components, and
    `profiles` their shares.
    """

    components: Components
    periods: pd.DataFrame
    candidates: pd.DataFrame
    swept: Candidates
    samples: Samples
    profiles: Profiles


@threaded
def build_components(
    genotypes: Genotypes,
    *,
    samples: Samples,
    k: int | None = None,
    k_min: int = 3,
    k_max: int = 10,
    cohort_size: int = 500,
    moderns: int = 100,
    sweep_snps: int = 10_000,
    min_score: float = 0.4,
    keep: Sequence[str] | None = None,
    engine: str = "builtin",
    quick: bool = False,
    seed: int = 1,
    threads: int | None = None,
) -> TemporalComponents:
    """Find the ancestry components that follow time rather than place (Esposito et al. 2019).

    The admixture model is fitted to a cohort balanced in time, at `sweep_snps` SNPs, for each K from `k_min`
    to `k_max` or for `k` alone. Of those candidates, two or more are chosen by rule, or by name in `keep`.
    Their frequencies are then estimated at all SNPs from all soundly dated samples. A `quick` sweep stops
    its fits early. It may keep a surplus component, which does a panel's dates no harm.

    >>> from tps_galaxy import simulate_transect
    >>> data = simulate_transect(100, snps=2000, oldest_bp=8000, youngest_bp=3000, missing=(0, 0.2))
    >>> build_components(data.genotypes, samples=data.samples, k=2).components.names
    ('T1', 'T2')
    """
    if k is not None:
        k_min = k_max = k
    if not 2 <= k_min <= k_max <= LARGEST_K:
        raise InputError(f"K must rise within 2 to {LARGEST_K}, not go from {k_min} to {k_max}")
    genotypes = usable_snps(genotypes)
    samples = samples.for_ids(genotypes.ids, genotypes.source)
    called = count_calls(genotypes).called
    rows = usable_samples(samples, called)
    if not np.array_equal(rows, np.arange(len(samples))):  # A panel's references need no second copy.
        genotypes, samples = genotypes.take(samples=rows), samples.take(rows)
    genotypes = genotypes.load()
    sites, dates = site_groups(samples), samples.numbers("date_bp")

    def balanced(size: int, called: Ints) -> Ints:
        return choose_cohort(samples, sites=sites, called=called, size=size, moderns=moderns, seed=seed)

    snps = choose_snps(genotypes.take(samples=balanced(cohort_size, called[rows])), sweep_snps)
    thinned = genotypes.take(snps=snps).load()
    called = count_calls(thinned).called
    # Sets of components are compared on more samples than they were fitted to, where there are more.
    members, scored = balanced(cohort_size, called), balanced(2 * cohort_size, called)
    cohort, larger = thinned.take(samples=members).load(), thinned.take(samples=scored).load()
    largest = max(2, min(cohort.n_samples // 2, cohort.n_snps))
    ks = sorted({min(count, largest) for count in range(k_min, k_max + 1)})
    fits = sweep_ancestry(
        cohort, ks=ks, engine=engine, looseness=QUICK_FIT if quick else ROUGH_FIT, seed=seed
    )
    swept = Candidates.of(fits, cohort=samples.take(members), sites=sites[members])

    def errors_of(groups: Groups) -> Floats:
        return dating_errors(swept.project(larger, groups).shares, dates=dates[scored], sites=sites[scored])

    choice = (
        select_by_hand(swept, keep)
        if keep
        else select_temporal(swept, min_score=min_score, errors_of=errors_of)
    )
    local = of_local_ancestry(thinned, swept=swept, choice=choice)
    rough = swept.project(thinned, choice.groups)
    components, profiles = refine(genotypes, profiles=rough, left_out=local)
    order = oldest_first(profiles.shares, dates)
    oldest, youngest = component_periods(profiles.shares[:, order], dates).round().astype(int).T
    log.info(
        f"Chose {len(order)} components from {len(swept.names)} candidates,"
        f" found in {cohort.n_samples:,} samples at {cohort.n_snps:,} SNPs"
    )
    return TemporalComponents(
        components=replace(components, frequencies=components.frequencies[:, order]),
        periods=pd.DataFrame({"component": components.names, "oldest_bp": oldest, "youngest_bp": youngest}),
        candidates=_candidates_table(swept, choice, dict(zip(order, components.names, strict=True))),
        swept=swept,
        samples=samples,
        profiles=replace(profiles, shares=profiles.shares[:, order], components_id=None),
    )


def _candidates_table(swept: Candidates, choice: Choice, name_of_group: dict[int, str]) -> pd.DataFrame:
    numbers = range(len(swept.names))
    part_of = {number: name for group, name in name_of_group.items() for number in choice.groups[group]}
    return swept.to_table().assign(
        outcome=[choice.outcomes[number][0] for number in numbers],
        component=[part_of.get(number, "") for number in numbers],
        reason=[choice.outcomes[number][1] for number in numbers],
    )
