"""Building temporal components from dated genomes."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.fit import AncestryFit, estimate_frequencies, fit_ancestry
from tps_galaxy.ancestry.projection import project
from tps_galaxy.components.cohort import choose_cohort, choose_snps, usable_samples
from tps_galaxy.components.periods import component_periods, time_curves
from tps_galaxy.components.scores import dating_error, score_components
from tps_galaxy.components.selection import Candidates, select_by_hand, select_temporal
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.arrays import Floats, Ints
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise import usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import site_groups

log = logging.getLogger(__name__)

LARGEST_K = 30
LARGEST_COHORT = 2000
_REFINEMENTS = 2


@dataclass(frozen=True, eq=False)
class TemporalComponents:
    """The components, oldest first, and how they came about.

    `periods` has shape (components, 2): oldest and youngest BP. `candidates` has one row for each component
    of each fit, and `swept` holds their arrays. `samples` are those that shaped the components, `profiles`
    their shares, and `cohort` their rows that took part in the sweep.
    """

    components: Components
    periods: Floats
    candidates: pd.DataFrame
    swept: Candidates
    samples: Samples
    profiles: Profiles
    cohort: Ints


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
    seed: int = 1,
    threads: int | None = None,
) -> TemporalComponents:
    """Find the ancestry components that follow time rather than place (Esposito et al. 2018).

    The admixture model is fitted to a cohort balanced in time, at `sweep_snps` SNPs, for each K from `k_min`
    to `k_max` or for `k` alone. Of those candidates, two or more are chosen by rule, or by name in `keep`.
    Their frequencies are then estimated at all SNPs from all soundly dated samples.

    >>> from tps_galaxy import simulate_transect
    >>> data = simulate_transect(100, snps=2000, oldest_bp=8000, youngest_bp=3000, missing=(0, 0.2))
    >>> build_components(data.genotypes, samples=data.samples, k=2).components.names
    ('T1', 'T2')
    """
    ks = range(k_min, k_max + 1) if k is None else range(k, k + 1)
    if not ks or ks[0] < 2 or ks[-1] > LARGEST_K:
        raise InputError(f"K must rise within 2 to {LARGEST_K}, not from {ks.start} to {ks.stop - 1}")
    genotypes = usable_snps(genotypes)
    samples = samples.for_ids(genotypes.ids, genotypes.source)
    called = count_calls(genotypes).called
    rows = usable_samples(samples, called)
    genotypes, samples = genotypes.take(samples=rows).load(), samples.take(rows)
    sites = site_groups(samples)
    members = choose_cohort(
        samples, sites=sites, called=called[rows], size=cohort_size, moderns=moderns, seed=seed
    )
    thinned = genotypes.take(snps=choose_snps(genotypes.take(samples=members), sweep_snps)).load()
    members = members[count_calls(thinned).called[members] > 0]
    cohort, dates = thinned.take(samples=members).load(), samples.numbers("date_bp")

    largest = max(2, min(cohort.n_samples // 2, cohort.n_snps))
    fits = [
        fit_ancestry(cohort, k=count, seed=seed, threads=threads)
        for count in sorted({min(count, largest) for count in ks})
    ]
    swept = _candidates(fits, samples.take(members), sites[members])

    def as_components(numbers: Sequence[int], of: Genotypes) -> Components:
        names = tuple(swept.names[number] for number in numbers)
        return Components(of.variants, names, swept.frequencies[:, list(numbers)])

    def error_of(numbers: Sequence[int]) -> float:
        shares = project(cohort, components=as_components(numbers, cohort), threads=threads).shares
        return dating_error(shares, dates=dates[members], sites=sites[members])

    verdicts = (
        select_by_hand(swept, keep)
        if keep
        else select_temporal(swept, dates=dates[members], min_score=min_score, error_of=error_of)
    )
    chosen = [number for number in range(len(swept.names)) if number not in verdicts]
    profiles = project(thinned, components=as_components(chosen, thinned), threads=threads)
    components, profiles = _refined(genotypes, profiles, threads)
    order = _oldest_first(profiles.shares, dates)
    names = tuple(f"T{number + 1}" for number in range(len(chosen)))
    shares = profiles.shares[:, order]
    log.info(
        f"Kept {len(chosen)} of {len(swept.names)} candidate components,"
        f" found in {cohort.n_samples:,} samples at {cohort.n_snps:,} SNPs"
    )
    return TemporalComponents(
        components=replace(components, names=names, frequencies=components.frequencies[:, order]),
        periods=component_periods(shares, dates),
        candidates=swept.to_table(verdicts, kept_as=dict(zip(np.take(chosen, order), names, strict=True))),
        swept=swept,
        samples=samples,
        profiles=Profiles(profiles.ids, names, shares, profiles.snps_used),
        cohort=members,
    )


def _candidates(fits: list[AncestryFit], samples: Samples, sites: Ints) -> Candidates:
    """Within a fit, candidates are numbered from the oldest."""
    dates = samples.numbers("date_bp")
    orders = [(fit, _oldest_first(fit.profiles.shares, dates)) for fit in fits]
    shares = np.hstack([fit.profiles.shares[:, order] for fit, order in orders])
    return Candidates(
        names=tuple(f"K{len(order)}_{rank + 1}" for _, order in orders for rank in range(len(order))),
        ks=np.concatenate([np.full(len(order), len(order)) for _, order in orders]),
        frequencies=np.hstack([fit.components.frequencies[:, order] for fit, order in orders]),
        shares=shares,
        periods=np.vstack([component_periods(fit.profiles.shares[:, order], dates) for fit, order in orders]),
        scores=score_components(shares, samples=samples, sites=sites),
    )


def _oldest_first(shares: Floats, dates: Floats) -> Ints:
    grid, curves = time_curves(shares, dates)
    return np.lexsort((-grid[curves.argmax(axis=0)], -component_periods(shares, dates).mean(axis=1)))


def _refined(genotypes: Genotypes, profiles: Profiles, threads: int | None) -> tuple[Components, Profiles]:
    """Estimate frequencies from shares and shares from frequencies, in turn, with all samples and SNPs."""
    frequencies = None
    for _ in range(_REFINEMENTS):
        frequencies = estimate_frequencies(genotypes, profiles.shares, start=frequencies, threads=threads)
        components = Components(genotypes.variants, profiles.names, frequencies)
        profiles = project(genotypes, components=components, threads=threads)
    return components, profiles
