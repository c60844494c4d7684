"""The dates of a batch of samples, and the table that sums them up."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Floats, Ints, Strings
from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.chronology.priors import range_prior
from tps_galaxy.dating.checks.places import usable_places
from tps_galaxy.dating.checks.stated_dates import check_stated_dates
from tps_galaxy.dating.checks.status import find_statuses
from tps_galaxy.dating.estimator.time_bins import EDGES
from tps_galaxy.dating.panel import Model, Panel
from tps_galaxy.dating.published.lookup import published_dates
from tps_galaxy.dating.queries import Queries
from tps_galaxy.dating.references import References
from tps_galaxy.dating.wording import NO_SKILL, QUANTILES, Reasons, date_columns, whole
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.io.tables.profiles import FEWEST_SNPS


@dataclass(frozen=True, eq=False, repr=False)
class Dates:
    """`table` has one row per sample, in input order; docs/formats/dates.md describes its columns.

    `distribution` is behind `date_bp`, and `genome_only` behind `genome_only_bp`. `likelihood` and
    `genome_likelihood` are the default method's evidence for each, before any prior. The rows of a sample
    without a date are NaN. `shares` are the profiles, and `neighbours` the references with the nearest ones.
    `samples` is what the sample table says of each.
    """

    table: pd.DataFrame
    distribution: DateDistribution
    genome_only: DateDistribution
    likelihood: DateDistribution
    genome_likelihood: DateDistribution
    shares: Floats
    neighbours: Ints
    samples: Samples

    def __repr__(self) -> str:
        return f"Dates({len(self.table):,} samples, {self.table['date_bp'].count():,} dated)"


def date_batch(
    queries: Queries,
    facts: Samples,
    panel: Panel,
    *,
    method: str,
    prior_range: tuple[float, float] | None,
    listed: bool,
) -> Dates:
    """`facts` has a row for each query. They are `listed` if the user gave a sample table."""
    model, estimator, reasons = panel.model, queries.estimator, Reasons(len(facts))
    status = find_statuses(
        queries, model, stated_faults=facts.text("unreliable"), method=method, reasons=reasons
    )
    ok = status == "ok"
    placed = _usable_places(facts.places, ok & listed & (method == "ensemble"), queries, model, reasons)
    genome_likelihood, likelihood = _likelihoods(queries, facts.places, ok, placed)
    default = estimator.prior(queries.ploidy == 2)
    prior = default if prior_range is None else range_prior(EDGES, *prior_range)
    genome_only, distribution = prior * genome_likelihood, prior * likelihood
    # A stated range must neither hide nor cause a conflict between the genome and a stated date.
    tested, runs = distribution if prior_range is None else default * likelihood, {}
    if prior_range is not None:
        below = tested.cdf(np.array([prior_range], dtype=float))
        outside = (below[:, 1] < QUANTILES[1]) | (below[:, 0] > QUANTILES[2])
        reasons.add(
            outside, "Its genome speaks against the stated range: without that, its interval lies outside it"
        )
    if method == "published" and model.published is not None:
        known_shares = np.where(queries.snps[:, None] >= FEWEST_SNPS, queries.shares, np.nan)
        found = published_dates(model.published.model, known_shares)
        distribution = genome_only = model.published.distribution(
            found.date, queries.effective_snps, model.references
        )
        ends = distribution.quantiles(QUANTILES)
        ends[:, 0], ends[:, 1::2] = found.date, np.minimum(ends[:, 1::2], found.date[:, None])
        ends[:, 2::2] = np.maximum(ends[:, 2::2], found.date[:, None])
        alone = ends
        runs = {"runs_sd": found.error, "runs_5th_bp": found.runs_low, "runs_95th_bp": found.runs_high}
        # The published method learned from its references, so their dates would confirm themselves.
        own = np.where((ok & (queries.itself < 0))[:, None], distribution.on(tested.edges).mass, tested.mass)
        tested = DateDistribution(tested.edges, own)
    else:
        ends, alone = distribution.quantiles(QUANTILES), genome_only.quantiles(QUANTILES[:3])
    reasons.add(ok & (not estimator.has_skill), NO_SKILL)
    open_end = _open_ends(ends[:, 1:3], model.references, method, reasons)
    _explain_references(queries, model.references, method, reasons)
    conflict_p, conflict = check_stated_dates(facts, tested, estimator, reasons)

    profiled = queries.snps >= model.least_snps
    nearest = ["; ".join(ids) for ids in model.references.ids[queries.neighbours[:, :3]]]
    table = {
        "id": facts.ids,
        "status": status,
        **date_columns(ends),
        "open_end": open_end,
        "genome_only_bp": whole(alone[:, 0]),
        "genome_only_min_95_bp": whole(alone[:, 1]),
        "genome_only_max_95_bp": whole(alone[:, 2]),
        "place_used": np.where(placed, "yes", "no"),
        "snps_used": whole(queries.snps),
        "ploidy": whole(np.where((queries.ploidy > 0) & (queries.snps > 0), queries.ploidy, np.nan)),
        "stated_date_bp": whole(facts.numbers("date_bp")),
        "conflict_p": conflict_p,
        "conflict": conflict,
        **{name: whole(values) for name, values in runs.items()},
        "method": method,
        "assumed_range_bp": f"{abs(distribution.edges[0]):.0f} to {distribution.edges[-1]:.0f}",
        "same_as_reference": np.where(queries.itself >= 0, model.references.ids[queries.itself], ""),
        "nearest_references": np.where(profiled, nearest, ""),
        "panel": panel.label,
        "reason": reasons.texts(),
    }
    shares = np.where(profiled[:, None], queries.shares, np.nan)
    curves = distribution, genome_only, likelihood, genome_likelihood
    return Dates(pd.DataFrame(table), *curves, shares, queries.neighbours, facts)


def _likelihoods(queries: Queries, places: Floats, dated: Bools, placed: Bools) -> list[DateDistribution]:
    """From the genome alone, then with the place where that is used."""
    masses = np.full((2, len(dated), len(EDGES) - 1), np.nan)
    found = queries.estimator.likelihoods(
        queries.features[dated],
        places=np.where(placed[:, None], places, np.nan)[dated],
        snps=queries.effective_snps[dated],
        without_sites=queries.without_sites[dated],
    )
    masses[:, dated] = [each.mass for each in found]
    return [DateDistribution(EDGES, mass) for mass in masses]


def _usable_places(places: Floats, wanted: Bools, queries: Queries, model: Model, reasons: Reasons) -> Bools:
    given = np.isfinite(places).all(axis=1)
    if not queries.estimator.encoder.uses_places:
        reasons.add(wanted & given, "Its place was not used: too few of the panel's references have one")
        return np.zeros_like(given)
    reasons.add(wanted & ~given, "The sample table gives no place for it, so it is dated by its genome alone")
    return usable_places(places, wanted & given, model.references, model.reach_km, reasons)


def _open_ends(intervals: Floats, references: References, method: str, reasons: Reasons) -> Strings:
    """Note where an interval reaches into times that the references do not cover."""
    young, old = references.covered_range(inset=method == "published")
    younger, older = intervals[:, 0] < young, intervals[:, 1] > old
    reasons.add(younger, "The interval is open at its young end: the sample may be younger than the panel")
    reasons.add(older, "The interval is open at its old end: the sample may be older than the panel")
    for start, end in references.gaps:
        inside = np.minimum(intervals[:, 1], end) - np.maximum(intervals[:, 0], start)
        reasons.add(
            inside > (end - start) / 4,
            f"The interval reaches into {start:,.0f} to {end:,.0f} BP, where the panel has no references",
        )
    return np.select([younger & older, younger, older], ["both", "younger", "older"], "")


def _explain_references(queries: Queries, references: References, method: str, reasons: Reasons) -> None:
    so = "so its site was held out" if method == "ensemble" else "and the published method learned from it"
    known = queries.itself >= 0
    reasons.add(known, "It is the panel's reference {}, " + so, references.ids[queries.itself])
    named = ~known & (queries.without_sites >= 0) & (method == "ensemble")
    reasons.add(named, "It has the ID of a reference, so the site of that reference was held out")
