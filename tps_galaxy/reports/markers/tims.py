"""The report of `tps tims`: where the markers lie, how their p values spread, and their trajectories."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tps_galaxy.io.output import FilePath
from tps_galaxy.markers.tims.find import TIM, TOP_LOCI, TimeMarkers
from tps_galaxy.reports.drawing import BLUE, GREY, ORANGE, RED, SKY, draw_counts, draw_rows
from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.pages import Report, open_report
from tps_galaxy.work import chunks, track

_PLOT_ROWS, _PLOT_COLUMNS = 4, 3
_OVERVIEW = {
    "trend": "Each point is a SNP, and TIMs are coloured. In the QQ plot, points above the line show more "
    "change than chance gives; migration and drift do that as well as selection. Points below it are usual "
    "with few sites, where the test is cautious. Change is per millennium toward the present.",
    "published": "Each point is a SNP, and TIMs are coloured. The score is the largest lasting change in "
    "the components' frequencies. This method makes no test, so it has no p values or QQ plot, and many of "
    "its TIMs can be sampling noise.",
}
_TRAJECTORIES = (
    "The SNPs that were named, then the lead SNPs of the best loci. The line is the observed frequency in a "
    "moving window, and the band its 95% confidence interval, which allows for shared sites. A TIM's shaded "
    "span is its period of change. With the published method, a dashed line is the components' series."
)
_SHOWN = (
    "snp",
    "chrom",
    "pos",
    "gene",
    "counted_allele",
    "change",
    "change_per_millennium",
    "q",
    "explanation",
)


def write_tims_report(found: TimeMarkers, path: FilePath) -> None:
    design = found.design
    note = f"Method {found.method}; {len(design.dates):,} samples from {design.sites.max() + 1:,} sites."
    with open_report(path, note) as report:
        _overview(report, found)
        pages = chunks(len(found.bands), _PLOT_ROWS * _PLOT_COLUMNS)
        for page in track(pages, "Drawing trajectories", len(pages)):
            with report.page("Trajectories", _TRAJECTORIES) as figure:
                for cell, row in enumerate(found.bands.index[page], start=1):
                    _trajectory(figure.add_subplot(_PLOT_ROWS, _PLOT_COLUMNS, cell), found, row)


def _overview(report: Report, found: TimeMarkers) -> None:
    table = found.table
    title = f"{(table['class'] == TIM).sum():,} time informative markers among {len(table):,} SNPs"
    with report.page(title, _OVERVIEW[found.method]) as figure:
        axes = figure.subplot_mosaic("MM;QC;TT", height_ratios=[1.1, 1, 0.9])
        _manhattan(axes["M"], table, "−log10 p" if found.method == "trend" else "Lasting change in frequency")
        if found.method == "trend":
            _qq(axes["Q"], table["score"].dropna().to_numpy())
        else:
            axes["Q"].hist(table["range"], bins=40, color=SKY)
            axes["Q"].set(title="How far each series varies", xlabel="Highest minus lowest", ylabel="SNPs")
        classes = table["class"]
        if "explanation" in table:
            classes = classes.mask(classes == TIM, f"{TIM}: " + table["explanation"])
        draw_counts(axes["C"], classes.value_counts().to_frame(), "Classes", "SNPs")
        draw_rows(axes["T"], table[table["snp"] == table["lead_snp"]].head(TOP_LOCI).filter(_SHOWN))
        axes["T"].set_title("The lead SNPs of the best loci")


def _manhattan(axes: Axes, table: pd.DataFrame, label: str) -> None:
    chroms, index = np.unique(table["chrom"], return_inverse=True)
    first, last = table.groupby("chrom")["pos"].agg(["min", "max"]).to_numpy(dtype=float).T
    widths = last - first + max(1, (last - first).sum() / 50)
    middles = np.cumsum(widths) - widths / 2
    place = table["pos"].to_numpy() + (middles - (first + last) / 2)[index]
    is_tim, score = (table["class"] == TIM).to_numpy(), table["score"].to_numpy()
    for kind, colour in enumerate(("#BBBBBB", GREY, SKY, BLUE)):
        shown = 2 * is_tim + index % 2 == kind
        axes.plot(place[shown], score[shown], ".", color=colour, markersize=3, rasterized=True)
    crowded = (widths < widths.sum() / 30) & (np.arange(len(chroms)) % 2 == 1)
    axes.set_xticks(middles[~crowded], chroms[~crowded])
    axes.set(title="Manhattan plot", xlabel="Chromosome", ylabel=label, xmargin=0.01, ylim=(0, None))


def _qq(axes: Axes, scores: np.ndarray) -> None:
    expected = -np.log10((np.arange(len(scores)) + 0.5) / max(1, len(scores)))
    axes.plot(expected, scores, ".", color=BLUE, markersize=3, rasterized=True)
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    axes.set(title="QQ plot", xlabel="Expected −log10 p", ylabel="Observed −log10 p")


def _trajectory(axes: Axes, found: TimeMarkers, row: int) -> None:
    marker, bands = found.table.iloc[row], found.bands.loc[row]
    dates = bands["observed"].index
    if marker["class"] == TIM:
        axes.axvspan(marker["change_from_bp"], marker["change_to_bp"], color=ORANGE, alpha=0.12, linewidth=0)
    axes.fill_between(dates, bands["low"], bands["high"], color=SKY, alpha=0.5, linewidth=0)
    axes.plot(bands["observed"], ".-", color=BLUE, linewidth=1, markersize=3)
    if found.method == "published":
        axes.plot(found.series.loc[row], "--", color=RED, linewidth=1.2)
    name = f"{shorten(marker['snp'], 18)} {shorten(marker.get('gene', ''), 12)}"
    result = marker["class"] + (f", q = {marker['q']:.2g}" if np.isfinite(marker.get("q", np.nan)) else "")
    axes.set_title(f"{name}\n{result}", fontsize=8.5)
    axes.set(xlim=(dates[0], dates[-1]), ylim=(-0.02, 1.02), xlabel="Years BP")
    axes.set_ylabel(f"Frequency of {shorten(marker['counted_allele'], 8)}")
    axes.locator_params(axis="x", nbins=4)
