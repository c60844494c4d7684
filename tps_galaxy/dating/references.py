"""The samples that a panel learns from: which they are, and how much each counts."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Floats, Ints, Strings
from tps_galaxy.chronology.distribution import OLDEST_BP
from tps_galaxy.dating.estimator.weights import site_weights
from tps_galaxy.errors import InputError, examples, how_many, log
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import assign_folds, site_groups, to_cartesian

LEAST_REFERENCES, LEAST_SITES, LEAST_YEARS = 30, 20, 200
MOST_REFERENCES = 50_000
LEAST_SNPS = 20
_FOLDS = 5
_LEAST_SHARE_OF_USUAL_SNPS = 0.02
_MOST_PRESENT_DAY, _MOST_PRESENT_DAY_PER_ANCIENT = 100, 0.2
_UNSTATED_SD = {"direct": 60.0, "modern": 0.0}
_UNSTATED_CONTEXT_SD = 200.0
_HALF_WEIGHT_SD, _CONTEXT_WEIGHT = 400.0, 0.7
_LEAST_GAP_YEARS, _LEAST_GAP_SHARE = 1500.0, 0.15
_STRAGGLER_SHARE, _INSET_SHARE, _RECENT_BP = 0.005, 0.04, 500.0


@dataclass(frozen=True, eq=False, repr=False)
class References:
    """One entry per reference. `sites` numbers the groups that are held out together.

    `snps` is each one's count of called SNPs, or infinite where a table of profiles does not say.
    """

    ids: Strings
    dates: Floats
    sds: Floats
    direct: Bools
    sites: Ints
    site_names: Strings
    places: Floats
    snps: Floats

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints) -> "References":
        return References(*(getattr(self, field.name)[rows] for field in fields(self)))

    def folds(self, seed: int) -> Ints:
        """Whole sites, dealt into the folds that components and the published method are fitted without."""
        return assign_folds(self.sites, _FOLDS, seed=seed)

    @cached_property
    def date_weights(self) -> Floats:
        """A date from context counts for less than its error says, since some are plainly wrong."""
        by_method = np.where(self.direct | (self.dates <= 0), 1, _CONTEXT_WEIGHT)
        return by_method / (1 + (self.sds / _HALF_WEIGHT_SD) ** 2)

    @cached_property
    def weights(self) -> Floats:
        """A loosely dated reference counts for less, and a large site for little more than a small one."""
        return self.date_weights * site_weights(self.sites)

    @cached_property
    def placed(self) -> Bools:
        return np.asarray(np.isfinite(self.places).all(axis=1))

    @cached_property
    def distinct_points(self) -> Floats:
        return to_cartesian(np.unique(self.places[self.placed], axis=0))

    @cached_property
    def gaps(self) -> Floats:
        """The young and the old end of each long stretch without references, inside the covered range."""
        young, old = self.covered_range()
        dates = np.sort(self.dates[(self.dates >= young) & (self.dates <= old)])
        wide = np.diff(dates) > max(_LEAST_GAP_YEARS, _LEAST_GAP_SHARE * float(np.ptp(dates)))
        return np.column_stack([dates[:-1][wide], dates[1:][wide]])

    def covered_range(self, inset: bool = False) -> tuple[float, float]:
        """The references' range, less stragglers. One that comes within centuries of today has no young end.

        `inset` narrows it a little, for the published method, whose intervals cannot pass its ends.
        """
        young, old = np.quantile(self.dates, [_STRAGGLER_SHARE, 1 - _STRAGGLER_SHARE], method="nearest")
        margin = inset * _INSET_SHARE * (old - young)
        return young + margin if young > _RECENT_BP else -np.inf, old - margin


def choose_references(samples: Samples, *, snps: Floats, oldest_bp: float | None) -> Ints:
    """The rows that a panel can learn from, in the order of their IDs. All others are counted by reason."""
    dates, known = samples.numbers("date_bp"), snps[np.isfinite(snps) & samples.soundly_dated]
    least_snps = max(LEAST_SNPS, _LEAST_SHARE_OF_USUAL_SNPS * np.percentile(known, 80) if len(known) else 0)
    kept = np.ones(len(samples), dtype=bool)

    def leave_out(unfit: Bools, why: str) -> None:
        if (unfit := unfit & kept).any():
            count = how_many(unfit.sum(), "sample")
            log.info(f"Left {count} out of the panel, {why}: {examples(samples.ids[unfit])}")
            kept[unfit] = False

    leave_out(~np.isfinite(dates), "having no date")
    leave_out(samples.text("excluded") != "", "being marked as unfit")
    leave_out(~samples.soundly_dated, "having an uncertain date")
    leave_out(snps < least_snps, f"having fewer than {least_snps:,.0f} SNPs")
    oldest = min(OLDEST_BP, OLDEST_BP if oldest_bp is None else oldest_bp)
    leave_out(dates > oldest, f"being older than {oldest:,.0f} BP")
    by_id = np.argsort(samples.ids)
    best_first = by_id[np.argsort(-snps[by_id], kind="stable")]
    people = pd.Series(samples.text("person")[best_first], best_first)[kept[best_first]]
    copies = people.index[people.duplicated() & (people != "")]
    leave_out(np.isin(np.arange(len(kept)), copies), "as a second copy of a person")
    leave_out(_surplus_present_day(samples, kept), "as enough other people are of the present day")
    rows = by_id[kept[by_id]]
    if not LEAST_REFERENCES <= len(rows) <= MOST_REFERENCES:
        raise InputError(
            f"{samples.source}: {len(rows):,} samples are soundly dated and have enough SNPs; a panel needs "
            f"from {LEAST_REFERENCES} to {MOST_REFERENCES:,} of them, from at least {LEAST_SITES} sites"
        )
    return rows


def describe_references(samples: Samples, *, snps: Floats, twins: Ints | None = None) -> References:
    """`twins` gives, for each row, another whose genotypes show it to be the same person, or -1."""
    dates, sds = samples.numbers("date_bp"), samples.numbers("date_sd")
    usual_sds = [_UNSTATED_SD.get(method, _UNSTATED_CONTEXT_SD) for method in samples.text("dating_method")]
    sites = site_groups(with_stand_in_sites(samples))
    for row in np.flatnonzero(twins >= 0) if twins is not None else ():
        sites[sites == sites[row]] = sites[twins[row]]  # type: ignore[index]
    sites = pd.factorize(sites)[0]
    if sites.max() + 1 < LEAST_SITES:
        raise InputError(
            f"{samples.source}: the references come from {sites.max() + 1} independent sites; intervals are "
            f"measured on held-out sites, so a panel needs at least {LEAST_SITES}"
        )
    if np.ptp(dates) < LEAST_YEARS:
        raise InputError(
            f"{samples.source}: the references' dates span {np.ptp(dates):,.0f} years; "
            f"a panel needs at least {LEAST_YEARS}"
        )
    return References(
        ids=samples.ids,
        dates=dates,
        sds=np.where(np.isfinite(sds), sds, usual_sds),
        direct=samples.directly_dated,
        sites=sites,
        site_names=samples.text("site"),
        places=samples.places,
        snps=snps,
    )


def _surplus_present_day(samples: Samples, kept: Bools) -> Bools:
    """Present-day people anchor the young end, but must not swamp it. Each population keeps some."""
    today = kept & (samples.numbers("date_bp") <= 0)
    most = max(_MOST_PRESENT_DAY, int(_MOST_PRESENT_DAY_PER_ANCIENT * (kept & ~today).sum()))
    people = samples.table[today].sort_values("id")
    in_turn = people.groupby(["population", "site"]).cumcount().sort_values(kind="stable").index
    return np.isin(np.arange(len(kept)), in_turn[most:])


def with_stand_in_sites(samples: Samples) -> Samples:
    """Samples of unknown origin may share a site, so those of one country and age are held out together."""
    dates, region = samples.numbers("date_bp"), samples.text("country")
    region = np.where((region == "") | (dates <= 0), samples.text("population") + region, region)
    unknown = (samples.text("site") == "") & np.isnan(samples.places).any(axis=1)
    if unknown.any():
        log.info(
            f"No site or place for {how_many(unknown.sum(), 'reference')}. Those that share a country or "
            "population and a 500-year bin count as one site; without those, intervals may be too narrow"
        )
    stand_ins = [f"{name} {date // 500}" for name, date in zip(region, dates, strict=True)]
    sites = np.where(unknown & (region != ""), stand_ins, samples.text("site"))
    return replace(samples, table=samples.table.assign(site=sites))
