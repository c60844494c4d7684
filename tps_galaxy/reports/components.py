"""The report of `tps components`."""

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from tps_galaxy.components.build import TemporalComponents
from tps_galaxy.components.periods import time_curves
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.io.output import FilePath
from tps_galaxy.markers.aims.principal_components import gram_matrix, principal_components
from tps_galaxy.reports.drawing import BLUE, GREY, ORANGE, PURPLE, RED, SKY, colours, draw_table, time_axis
from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.pages import Report, open_report
from tps_galaxy.work import chunks

_COLOUR_OF = {
    **{"kept": BLUE, "merged": BLUE, "duplicate": SKY, "eliminated": PURPLE, "other_fit": ORANGE},
    **{"geographic": RED, "unstructured": GREY, "not_chosen": GREY},
}
_ROWS_PER_PAGE = 55
_PCA_SNPS = 10_000


def write_components_report(
    path: FilePath, *, synthetic: Genotypes, built: TemporalComponents | None
) -> None:
    """Imported components, for which `built` is None, get the page of synthetic genomes alone."""
    with open_report(path) as report:
        if built:
            _profiles_page(report, built)
            _candidates_page(report, built)
            _outcome_pages(report, built.candidates)
        _synthetic_page(report, synthetic)


def _profiles_page(report: Report, built: TemporalComponents) -> None:
    names, shares, dates = built.components.names, built.profiles.shares, built.samples.numbers("date_bp")
    grid, curves = time_curves(shares, dates)
    caption = (
        f"Each dot is one of the {len(dates):,} samples that shaped the components; the line is the smoothed"
        " share and the band is the component's period. These samples' shares are sharper than a new one's."
    )
    with report.page("Profiles through time", caption, height=min(1, 0.15 + 0.14 * len(names))) as figure:
        panels = figure.subplots(len(names), sharex=True, sharey=True)
        for axes, period, own, curve, colour in zip(
            panels, built.periods.itertuples(), shares.T, curves.T, colours(len(names)), strict=True
        ):
            axes.axvspan(period.oldest_bp, period.youngest_bp, color=colour, alpha=0.15, linewidth=0)
            axes.plot(dates, own, ".", color=colour, markersize=3, alpha=0.5, rasterized=True)
            axes.plot(grid, curve, color="black", linewidth=1)
            axes.set_title(f"{period.component}: {period.oldest_bp:,} to {period.youngest_bp:,} BP")
            axes.set_ylabel("Share")
        time_axis(axes, dates)


def _candidates_page(report: Report, built: TemporalComponents) -> None:
    table = built.candidates
    grid, curves = time_curves(built.swept.shares, built.swept.dates)
    ticks = np.linspace(0, len(grid) - 1, 4).astype(int)
    fits = table.groupby("k")
    rows = -(-(len(fits) + 1) // 3)
    caption = (
        "First panel: how much of each candidate's share is predicted, at other sites, by date and by place."
        " The others: each fit's candidates, smoothed and numbered, with the samples evenly spaced by date."
    )
    with report.page("Candidates", caption, height=max(0.4, 0.12 + 0.2 * rows)) as figure:
        scores, *panels = figure.subplots(rows, 3, squeeze=False).ravel()
        scores.scatter(
            table["place_r2"], table["time_r2"], c=table["outcome"].map(_COLOUR_OF), s=14, alpha=0.8
        )
        scores.set(
            xlabel="R² by place", ylabel="R² by date", xlim=(-0.05, 1), ylim=(-0.05, 1), title="Scores"
        )
        for axes, (k, fit) in zip(panels, fits, strict=False):
            labelled = np.empty((0, 2))
            for row in fit.sort_values("component", ascending=False).itertuples():
                curve = curves[:, row.Index]
                axes.plot(curve, color=_COLOUR_OF[row.outcome], linewidth=2 if row.component else 0.9)
                peak = np.array([curve.argmax() / len(curve), curve.max()])
                if (np.abs(labelled - peak).max(axis=1) > 0.1).all():
                    labelled = np.vstack([labelled, peak])
                    axes.text(curve.argmax(), curve.max(), row.candidate.split("_")[1], va="bottom", size=7)
            axes.set(title=f"K = {k}", xlabel="Date (cal BP)", ylabel="Share", ylim=(0, 1.1))
            axes.set_xticks(ticks, [f"{date:,.0f}" for date in grid[ticks].round(-1)])
        for axes in panels[len(fits) :]:
            axes.set_axis_off()
        seen = [name for name in _COLOUR_OF if name in set(table["outcome"])]
        handles = [Line2D([], [], color=_COLOUR_OF[name], label=name.replace("_", " ")) for name in seen]
        figure.legend(handles=handles, loc="upper right", ncols=4)


def _outcome_pages(report: Report, table: pd.DataFrame) -> None:
    shown = pd.DataFrame(
        {
            "Candidate": table["candidate"],
            "Period (BP)": [f"{row.oldest_bp:,} to {row.youngest_bp:,}" for row in table.itertuples()],
            "R² date": table["time_r2"].map("{:.2f}".format),
            "R² place": table["place_r2"].map("{:.2f}".format),
            "Score": table["score"].map("{:.2f}".format),
            "Spread": table["spread"].map("{:.2f}".format),
            "Outcome": table["outcome"].str.replace("_", " ") + " " + table["component"],
            "Why": table["reason"],
        }
    )
    caption = (
        "The score is R² by date over the sum of both. The spread is that of the carriers' dates, with the"
        " cohort's as 1. To choose by hand, give the names to --keep."
    )
    for rows in chunks(len(shown), _ROWS_PER_PAGE):
        with report.page(
            "Why each candidate was kept or dropped", caption, height=0.15 + 0.0155 * len(shown[rows])
        ) as figure:
            draw_table(figure.subplots(), shown[rows])


def _synthetic_page(report: Report, synthetic: Genotypes) -> None:
    gram = gram_matrix(synthetic.take(snps=slice(None, None, -(-synthetic.n_snps // _PCA_SNPS))))
    points = principal_components(gram, 3)
    explained = np.square(points).sum(axis=0) / max(gram.trace(), 1e-9)
    groups, names = pd.factorize(synthetic.groups)
    caption = "Genomes drawn from each component's frequencies. Clouds that overlap are hard to tell apart."
    with report.page("PCA of the synthetic genomes", caption, height=0.42) as figure:
        for axes, second in zip(figure.subplots(1, 2), (1, 2), strict=True):
            for group, (name, colour) in enumerate(zip(names, colours(len(names)), strict=True)):
                own = points[groups == group]
                axes.plot(own[:, 0], own[:, second], "o", color=colour, markersize=4, label=shorten(name, 20))
            axes.set(xlabel=f"PC 1 ({explained[0]:.1%})", ylabel=f"PC {second + 1} ({explained[second]:.1%})")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=-(-len(names) // 20))
