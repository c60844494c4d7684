"""The figures of `tps prepare`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.io.output import FilePath
from tps_galaxy.preparation.prepare import Prepared
from tps_galaxy.reports.drawing import BLUE, GREY, ORANGE, RED, draw_histogram, draw_table
from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.maps import draw_dates_and_places
from tps_galaxy.reports.pages import Report, open_report

_MOST_LISTED = 12


def write_quality_report(prepared: Prepared, path: FilePath) -> None:
    with open_report(path) as report:
        if prepared.quality is not None:
            _calls_page(report, prepared.quality)
        stated = prepared.samples.table[["date_bp", "lat"]].notna().any(axis=None)
        if stated or prepared.quality is None:
            _samples_page(report, prepared.samples)


def _calls_page(report: Report, quality: pd.DataFrame) -> None:
    caption = (
        "Pseudo-haploid samples have no heterozygous calls. A low share of transitions shows that calls open "
        "to deamination were removed. Against its nearest sample, one person has a relative mismatch of "
        "0.5 or less, a parent, child or sibling 0.75, and a stranger 1. The QC table has every value."
    )
    copies = quality[quality["likely_duplicate_of"] != ""].sort_values("relative_mismatch")
    empty = (quality["snps_called"] == 0).sum()
    title = f"Quality of the calls (samples: {len(quality):,}; without calls: {empty:,})"
    with report.page(title, caption, height=0.85 if len(copies) else 0.6) as figure:
        layout = [["rate", "heterozygosity"], ["transition_share", "relative_mismatch"]]
        axes = figure.subplot_mosaic(layout + [["list", "list"]] * bool(len(copies)))  # type: ignore[arg-type]
        draw_histogram(axes["rate"], [quality["call_rate"].dropna().to_numpy()], (0, 1))
        axes["rate"].set(title="Call rate", xlabel="Share of autosomal SNPs called")
        ploidy = quality["ploidy"].fillna(0)
        kinds = {"pseudo-haploid": (ploidy == 1, BLUE), "diploid": (ploidy == 2, ORANGE)}
        duplicated = quality["likely_duplicate_of"] != ""
        kin = {"distinct": (~duplicated, GREY), "likely duplicate": (duplicated, RED)}
        for column, heading, label, classes, top in (
            ("heterozygosity", "Ploidy", "Heterozygous calls (share)", kinds, 0.4),
            ("transition_share", "Transitions", "C/T and A/G calls (share)", kinds, 1),
            ("relative_mismatch", "Duplicates", "Least relative mismatch", kin, 1.1),
        ):
            _against_calls(axes[column], quality, column, classes, top)
            axes[column].set(title=heading, ylabel=label)
        if len(copies):
            _list_copies(axes["list"], copies)


def _against_calls(
    axes: Axes, quality: pd.DataFrame, column: str, classes: dict[str, tuple[pd.Series, str]], top: float
) -> None:
    known = quality[column].notna()
    if not known.any():
        axes.text(0.5, 0.5, "Cannot be told from these samples", ha="center", transform=axes.transAxes)
    size = np.clip(2000 / len(quality), 4, 25)
    for name, (chosen, colour) in classes.items():
        if len(shown := quality[chosen & known]):
            label = f"{name} ({len(shown):,})"
            axes.scatter(shown["snps_called"], shown[column], size, colour, lw=0, alpha=0.8, label=label)
    top = max(top, quality[column].fillna(0).max())
    axes.set(
        xlabel="SNPs called",
        xlim=(0, 1.05 * quality["snps_called"].max() + 1),
        ylim=(-0.04 * top, 1.04 * top),
    )
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    if known.any():
        axes.legend(loc="best", frameon=True, markerscale=(25 / size) ** 0.5)


def _list_copies(axes: Axes, copies: pd.DataFrame) -> None:
    ends = copies[["id", "likely_duplicate_of"]].to_numpy()
    pairs = copies[~pd.Index([frozenset(pair) for pair in ends]).duplicated()]
    shown = pairs.head(_MOST_LISTED)
    table = {
        "Sample": [shorten(name, 45) for name in shown["id"]],
        "Likely the same person as": [shorten(name, 45) for name in shown["likely_duplicate_of"]],
        "Relative mismatch": shown["relative_mismatch"].map("{:.2f}".format).tolist(),
    }
    draw_table(axes, pd.DataFrame(table))
    axes.set_title(f"Likely duplicates (pairs: {len(pairs):,}; the closest are shown)")


def _samples_page(report: Report, samples: Samples) -> None:
    caption = (
        "As read from the sample table; grey is undated. A far point may have latitude and longitude swapped."
    )
    with report.page(f"Dates and places (samples: {len(samples):,})", caption, height=0.7) as figure:
        when, where = figure.subplots(2, height_ratios=[1, 2.5])
        dates = samples.numbers("date_bp")
        draw_dates_and_places(when, where, dates=dates, direct=samples.directly_dated, places=samples.places)
