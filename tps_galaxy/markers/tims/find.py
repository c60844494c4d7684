"""Time informative markers (TIMs): SNPs whose allele frequency changes with time."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Floats, Ints, Strings
from tps_galaxy.errors import InputError, examples, log, require_choice
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.harmonise.target import harmonise, usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.tables.genes import Genes
from tps_galaxy.markers.tims.design import Design, dated_genomes, regression_design
from tps_galaxy.markers.tims.loci import lead_snps, nearest_genes
from tps_galaxy.markers.tims.published import ancient_periods, component_mixture, lasting_changes
from tps_galaxy.markers.tims.series import confidence_bands, observed_series
from tps_galaxy.markers.tims.trend import fit_trends, q_values
from tps_galaxy.markers.tims.turnover import change_beyond_turnover
from tps_galaxy.work import chunks, threaded

METHODS = ("trend", "published")
TIM, NON_TIM, NEITHER, UNTESTED = CLASSES = ("TIM", "non-TIM", "neither", "untested")
TOP_LOCI = 12
_MOST_NAMED = 600
_SNPS_PER_BLOCK = 1 << 15
_WHOLE_NUMBERS = ("change_from_bp", "change_to_bp", "sites", "gene_distance")

Columns = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class TimeMarkers:
    """What `find_tims` found.

    `table` has one row per SNP, best first. `series` has a column per time bin, and the table's rows for the
    TIMs and the featured SNPs. `bands` has the featured alone: the SNPs asked for, then the best lead SNPs.
    """

    method: str
    table: pd.DataFrame
    series: pd.DataFrame
    bands: pd.DataFrame
    design: Design

    @property
    def tims(self) -> Variants:
        return self._of_class(TIM)

    @property
    def non_tims(self) -> Variants:
        return self._of_class(NON_TIM)

    def series_table(self) -> pd.DataFrame:
        """The five SNP columns and the class, then the counted allele's frequency in each bin."""
        snps = self.table.iloc[self.series.index, :5].assign(**{"class": self.table["class"]})
        return snps.join(self.series.round(4).add_prefix("bp_"))

    def _of_class(self, name: str) -> Variants:
        rows = self.table["class"] == name
        return Variants(*(self.table[field.name][rows].to_numpy() for field in fields(Variants)))


@threaded
def find_tims(
    genotypes: Genotypes,
    *,
    samples: Samples,
    components: Components | None = None,
    method: str = "trend",
    genes: Genes | None = None,
    snps: Sequence[str] | None = None,
    fdr: float = 0.05,
    min_change: float = 0.1,
    min_years: int = 3000,
    bin_years: int = 500,
    smoothing: int = 3,
    oldest_bp: int = 14_000,
    seed: int = 1,
    threads: int | None = None,
) -> TimeMarkers:
    """Rank and class SNPs by how their frequency changes with time. See docs/methods/tims.md.

    `trend` regresses each SNP on date, and calls TIMs at the false discovery rate `fdr`. Given components, it
    also tells whether ancestry turnover explains each change. `published` follows the TPS paper, building
    components if none are given. `snps` names SNPs to feature.

    >>> from tps_galaxy import simulate_transect
    >>> data = simulate_transect(300, snps=200, selected_share=0.1)
    >>> found = find_tims(data.genotypes, samples=data.samples)
    >>> found.tims.snp[0] in data.genotypes.variants.snp[data.selected]
    True
    """
    require_choice("method", method, METHODS)
    if smoothing % 2 == 0:
        raise InputError(f"the smoothing window must be an odd number of bins, not {smoothing}")
    genotypes, samples = dated_genomes(usable_snps(genotypes), samples, oldest_bp, bin_years)
    design = regression_design(genotypes, samples)
    bins = {"bin_years": bin_years, "smoothing": smoothing}
    if method == "published":
        genotypes, frequencies, periods = _timed_components(genotypes, samples, components, seed)
        mixture = component_mixture(periods, **bins)
        columns = _published_columns(frequencies, mixture, min_change, min_years / bin_years)
        log.info("The published method makes no test: many of its TIMs can be sampling noise")
    else:
        columns = _trend_columns(genotypes, design, components, fdr, min_change)
    if genes is not None:
        columns["gene"], columns["gene_distance"] = nearest_genes(genotypes.variants, genes=genes)
    order = np.lexsort([-columns[name] for name in ("range", "score") if name in columns])
    ranked = genotypes.variants.take(order)
    columns = {name: _printable(name, values[order]) for name, values in columns.items()}
    lead = lead_snps(ranked)
    table = ranked.to_table().assign(**columns, lead_snp=ranked.snp[lead])

    featured = pd.unique(
        np.append(_named(ranked.snp, snps or (), genotypes.source), np.unique(lead)[:TOP_LOCI])
    )
    followed = np.union1d(np.flatnonzero(columns["class"] == TIM), featured)
    if method == "published":
        series = pd.DataFrame(frequencies[order[followed]]) @ mixture
    else:
        series, periods = observed_series(genotypes.take(snps=order[followed]), design, **bins)
        table.loc[followed, ["change_from_bp", "change_to_bp"]] = periods
    table = table.astype({name: "Int32" for name in _WHOLE_NUMBERS if name in table})
    bands = confidence_bands(genotypes.take(snps=order[featured]), design, **bins)
    return TimeMarkers(method, table, series.set_axis(followed), bands.set_axis(featured), design)


def _named(ids: Strings, snps: Sequence[str], source: str) -> Ints:
    if len(snps) > _MOST_NAMED:
        raise InputError(f"{len(snps):,} SNPs are named for plotting, and the limit is {_MOST_NAMED}")
    rows = {ids[row]: row for row in np.flatnonzero(pd.Index(ids, dtype=object).isin(snps))}
    if absent := [name for name in snps if name not in rows]:
        raise InputError(f"{source}: the SNPs in use do not include {examples(absent)}")
    return np.array([rows[name] for name in snps], dtype=int)


def _trend_columns(
    genotypes: Genotypes,
    design: Design,
    components: Components | None,
    fdr: float,
    min_change: float,
) -> Columns:
    trends = fit_trends(genotypes, design=design)
    q = q_values(trends.p)
    small = np.abs(trends.slope) * np.ptp(design.millennia) <= min_change
    columns: Columns = {
        "score": np.abs(np.log10(trends.p)),
        "class": _labels({TIM: q <= fdr, NON_TIM: small, UNTESTED: np.isnan(q)}, NEITHER),
        "direction": _directions(trends.slope),
        "change_per_millennium": trends.slope,
        "change_se": trends.error,
        "p": trends.p,
        "q": q,
        "change_from_bp": np.full(len(q), np.nan),
        "change_to_bp": np.full(len(q), np.nan),
        "frequency": trends.frequency,
        "sites": trends.sites,
    }
    if components is None:
        return columns
    slope, error, p = change_beyond_turnover(genotypes, design, components, trends)
    whole, left, q_left = np.abs(trends.slope), slope * np.sign(trends.slope), q_values(p)
    cases = {
        "": ~(q <= fdr),
        "beyond_turnover": (q_left <= fdr) & (left > 0),
        "turnover": (left <= whole / 2) & (left + 2 * error < whole),
    }
    beyond = {"change_beyond_turnover": slope, "p_beyond_turnover": p, "q_beyond_turnover": q_left}
    return columns | {"explanation": _labels(cases, "undecided")} | beyond


def _timed_components(
    genotypes: Genotypes, samples: Samples, components: Components | None, seed: int
) -> tuple[Genotypes, Floats, Floats]:
    """The genotypes and the components' frequencies at the SNPs of both, and the components' periods."""
    if components is None:
        from tps_galaxy.components.build import build_components

        components = build_components(genotypes, samples=samples, seed=seed).components
    genotypes = harmonise(genotypes, components.variants).genotypes
    periods = ancient_periods(project_matched(genotypes, components).shares, samples)
    if np.isfinite(periods[:, 0]).sum() < 2:
        raise InputError(
            f"{components.source}: fewer than two components predominate among the ancient samples"
        )
    for name, (oldest, youngest) in zip(components.names, periods, strict=True):
        log.info(
            f"{name}: " + (f"{oldest:,.0f} to {youngest:,.0f} BP" if np.isfinite(oldest) else "not ancient")
        )
    called = pooled_frequencies(genotypes)[1] > 0
    if not called.all():
        log.info(f"Left out {(~called).sum():,} SNPs of {components.source} that no sample has a call at")
    return genotypes.take(snps=called), components.frequencies[called], periods


def _published_columns(
    frequencies: Floats, mixture: pd.DataFrame, min_change: float, least_steps: float
) -> Columns:
    def measure(snps: slice) -> Floats:
        series = frequencies[snps] @ mixture.to_numpy()
        change, first, last = lasting_changes(series, least_steps=least_steps)
        return np.stack([change, np.ptp(series, axis=1), mixture.columns[first], mixture.columns[last]])

    measures = np.hstack([measure(snps) for snps in chunks(len(frequencies), _SNPS_PER_BLOCK)]).round(6)
    change, extent, oldest, youngest = measures
    return {
        "score": np.abs(change),
        "class": _labels({TIM: np.abs(change) > min_change, NON_TIM: extent <= min_change}, NEITHER),
        "direction": _directions(change),
        "change": change,
        "change_from_bp": np.where(change != 0, oldest, np.nan),
        "change_to_bp": np.where(change != 0, youngest, np.nan),
        "range": extent,
    }


def _labels(cases: Columns, otherwise: str) -> Strings:
    """For each SNP, the first label whose condition holds."""
    chosen = np.select(list(cases.values()), list(range(len(cases))), len(cases))
    return np.array([*cases, otherwise], dtype=object)[chosen]


def _directions(change: Floats) -> Strings:
    return _labels({"rising": change > 0, "falling": change < 0}, "")


def _printable(name: str, values: np.ndarray) -> np.ndarray:
    """Round measurements to four significant digits, so that each value prints as no more than those."""
    if values.dtype.kind != "f" or name in _WHOLE_NUMBERS:
        return values
    places = 3 - np.floor(np.log10(np.abs(values), where=np.abs(values) > 0, out=np.zeros(len(values))))
    rounded = np.rint(values * 10**places) / 10**places
    # Past 1e22 a power of ten is not exact.
    rounded[places > 22] = [float(f"{value:.3e}") for value in values[places > 22]]
    return rounded
