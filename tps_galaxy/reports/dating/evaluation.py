"""The report of `tps evaluate`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from tps_galaxy.evaluation.dates.evaluate import DatingEvaluation
from tps_galaxy.io.output import FilePath
from tps_galaxy.reports.dating import statements
from tps_galaxy.reports.drawing import BLUE, GREEN, GREY, ORANGE, draw_table
from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.pages import Report, open_report
from tps_galaxy.version import __version__

_COLOUR_OF = {"ensemble": BLUE, "genome_only": GREEN, "published": ORANGE, "location": GREY}
_DIVISIONS = {
    "period": "Stated date (cal BP)",
    "predicted_period": "Predicted date (cal BP)",
    "snps": "SNPs used",
    "same_country_and_period": "References of its country and period",
    "region": "Region",
}
_MOST_GROUPS = 20
_MOST_CONFLICTS = 40
_SET_NAMES = {"given": "given markers", "tims": "TIMs", "non_tims": "non-TIMs", "random": "random SNPs"}


def write_evaluation_report(path: FilePath, evaluation: DatingEvaluation) -> None:
    with open_report(path, evaluation.design) as report:
        _summary_page(report, evaluation.summary)
        _scatter_page(report, _main(evaluation.predictions).query("scored == 'yes'"))
        breakdown = _main(evaluation.breakdown)
        _breakdown_page(report, "Error and coverage by period", breakdown, list(_DIVISIONS)[:2])
        _breakdown_page(report, "Error and coverage by sample and region", breakdown, list(_DIVISIONS)[2:])
        for column in breakdown.loc[~breakdown["by"].isin(list(_DIVISIONS)), "by"].unique():
            _breakdown_page(report, f"Error and coverage by {shorten(column)}", breakdown, [column])
        if len(tested := evaluation.conflicts.dropna(subset="conflict_p")):
            _conflicts_page(report, tested)
        if len(evaluation.relatives):
            _relatives_page(report, _main(evaluation.relatives))
        methods = (
            f"Accuracy was measured by cross-validation with tps-galaxy {__version__}: each fold was dated, "
            f"with its dates hidden, by a panel built from the other folds. {evaluation.design} "
            f"Ensemble: {statements.METHODS['ensemble']} ‘Genome only’ leaves out the find spot. "
            f"Published: {statements.METHODS['published']}"
        )
        statements.methods_page(report, methods, None, statements.TPS_PAPERS)


def _main(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["markers"].isin(["all", "none"]) & table["method"].isin(list(_COLOUR_OF))]


def _words(name: str) -> str:
    return name.replace("_", " ")


def _cells(values: pd.Series, layout: str = "{:,.0f}") -> pd.Series:
    return values.map(lambda value: "–" if pd.isna(value) else layout.format(value).replace("inf", "∞"))


def _dots(
    axes: Axes, table: pd.DataFrame, figure: str, rows: np.ndarray, colour: str, label: str = ""
) -> None:
    """One figure per row, with its bootstrap interval."""
    value, low, high = (table[figure + end].replace(np.inf, np.nan) for end in ("", "_low", "_high"))
    axes.hlines(rows, low, high, color=colour, linewidth=1)
    axes.plot(value, rows, "o", color=colour, markersize=4, label=label)


def _label_pair(errors: Axes, coverage: Axes, labels: list[str]) -> None:
    errors.set_yticks(range(len(labels)), labels)
    errors.set(xlabel="Median error (years)", xlim=(0, None), ylim=(len(labels) - 0.5, -0.5))
    coverage.axvline(0.95, color="black", linewidth=0.7, linestyle="--")
    coverage.set(xlabel="95% interval holds the date", xlim=(-0.02, 1.02))
    coverage.xaxis.set_major_formatter(PercentFormatter(1))


def _summary_page(report: Report, summary: pd.DataFrame) -> None:
    labels = [
        _words(row.method) + (f", {_SET_NAMES[row.markers]}" if row.markers in _SET_NAMES else "")
        for row in summary.itertuples()
    ]
    caption = (
        "Errors are in years; ≤ 500 is the share dated within that many. Bars are 95% bootstrap intervals"
        " over sites. A refusal is an infinite error in the median. The score is the interval's width plus 40"
        " times any miss; lower is better. Median date, location and random profiles ignore the genome."
    )
    with report.page("Held-out accuracy", caption, height=0.25 + 0.04 * len(summary)) as figure:
        top, bottom = figure.subfigures(2, squeeze=False, height_ratios=[3, 2]).ravel()
        errors, coverage = top.subplots(1, 2, sharey=True)
        for method, own in summary.groupby("method"):
            _dots(errors, own, "median_error", own.index, _COLOUR_OF.get(method, GREY))
            _dots(coverage, own, "coverage_95", own.index, _COLOUR_OF.get(method, GREY))
        _label_pair(errors, coverage, labels)
        columns = {"Refused": "refused", "Median": "median_error", "Mean": "mean_error", "Bias": "bias"}
        columns |= {"≤ 500": "within_500", "≤ 1,000": "within_1000", "Holds": "coverage_95"}
        columns |= {"Width": "interval_width", "Score": "interval_score"}
        cells = {
            title: _cells(summary[name], "{:.0%}" if name.startswith(("within", "coverage")) else "{:,.0f}")
            for title, name in columns.items()
        }
        draw_table(bottom.subplots(), pd.DataFrame({"Method": labels, **cells}))


def _scatter_page(report: Report, scored: pd.DataFrame) -> None:
    caption = "Each scored sample, dated without its fold. Black: the 95% interval misses the stated date."
    with report.page("Predicted against known dates", caption, height=0.72) as figure:
        panels = figure.subplots(2, 2, sharex=True, sharey=True)
        for axes, (method, colour) in zip(panels.ravel(), _COLOUR_OF.items(), strict=True):
            own = scored[scored["method"] == method].dropna(subset="date_bp")
            known, faint = own["stated_date_bp"], min(0.4, 60 / max(len(own), 1))
            shade = np.where(known.between(own["min_95_bp"], own["max_95_bp"]), colour, "black").tolist()
            axes.vlines(
                known, own["min_95_bp"], own["max_95_bp"], color=colour, alpha=faint, lw=0.6, rasterized=True
            )
            axes.scatter(known, own["date_bp"], c=shade, s=7, linewidths=0, zorder=3, rasterized=True)
            axes.axline((scored["stated_date_bp"].mean(),) * 2, slope=1, color="black", linewidth=0.7)
            axes.set(title=_words(method).capitalize(), xlabel="Stated (cal BP)", ylabel="Predicted (cal BP)")
            axes.label_outer()
        axes.invert_xaxis()
        axes.invert_yaxis()
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:,.0f}")


def _breakdown_page(report: Report, title: str, breakdown: pd.DataFrame, divisions: list[str]) -> None:
    sizes = breakdown.groupby(["by", "group"], sort=False)["samples"].max()
    shown = {
        by: sizes[by][sizes[by].rank(ascending=False, method="first") <= _MOST_GROUPS]
        for by in divisions
        if by in sizes
    }
    heights = [len(groups) + 1 for groups in shown.values()]
    caption = "In brackets, the ensemble's samples. Bars are 95% bootstrap intervals over sites."
    if any(len(groups) < len(sizes[by]) for by, groups in shown.items()):
        caption += f" Only the {_MOST_GROUPS} largest groups are drawn; breakdown.tsv has all."
    with report.page(title, caption, height=min(1, 0.15 + 0.03 * sum(heights))) as figure:
        panels = figure.subplots(len(shown), 2, sharey="row", squeeze=False, height_ratios=heights)
        for (errors, coverage), (by, groups) in zip(panels, shown.items(), strict=True):
            table = breakdown[(breakdown["by"] == by) & breakdown["group"].isin(groups.index)]
            for number, (method, colour) in enumerate(_COLOUR_OF.items()):
                own = table[table["method"] == method]
                rows = groups.index.get_indexer(own["group"]) + 0.18 * (number - 1.5)
                _dots(errors, own, "median_error", rows, colour, _words(method))
                _dots(coverage, own, "coverage_95", rows, colour)
            counts = table.query("method == 'ensemble'").set_index("group")["samples"]
            _label_pair(
                errors, coverage, [f"{shorten(name, 22)} ({counts.get(name, 0):,})" for name in groups.index]
            )
            errors.set_title(_DIVISIONS.get(by, ""))
        figure.legend(*errors.get_legend_handles_labels(), loc="upper right", ncols=2)


def _conflicts_page(report: Report, conflicts: pd.DataFrame) -> None:
    worst = conflicts.head(_MOST_CONFLICTS)
    table = pd.DataFrame(
        {
            "Sample": worst["id"].map(lambda text: shorten(text, 24)),
            "Site": worst["site"].map(shorten),
            "Dated by": worst["dating_method"],
            "Stated (BP)": _cells(worst["stated_date_bp"]),
            "Predicted": _cells(worst["date_bp"]),
            "95% interval": _cells(worst["max_95_bp"]) + " to " + _cells(worst["min_95_bp"]),
            "p": _cells(worst["conflict_p"], "{:.2g}"),
        }
    )
    caption = (
        f"Of {len(conflicts):,} dates tested, one in a hundred may have p under 0.01 by chance."
        " A conflict may be a wrong date, a migrant, contamination or a gap in the panel."
    )
    with report.page("Stated dates that conflict most with the genome", caption, height=0.8) as figure:
        draw_table(figure.subplots(), table)


def _relatives_page(report: Report, relatives: pd.DataFrame) -> None:
    caption = "Close relatives lived within a few generations, so a gap between their dates is mostly error."
    with report.page("Gaps between relatives' dates", caption, height=0.35) as figure:
        axes = figure.subplots()
        for method, own in relatives[relatives["markers"] == "all"].groupby("method", sort=False):
            label = f"{_words(method)}: median {own['predicted_gap'].median():,.0f} in {len(own):,} families"
            axes.ecdf(own["predicted_gap"], color=_COLOUR_OF[method], label=label)
        axes.set(xlabel="Mean gap within a family (years)", ylabel="Families with at most this gap")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower right")
