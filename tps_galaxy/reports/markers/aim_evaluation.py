"""The report of `tps aims evaluate`: one page for each way of comparing marker sets."""

from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tps_galaxy.evaluation.aims.tables import ALL, AimEvaluation, control_of
from tps_galaxy.io.output import FilePath
from tps_galaxy.markers.aims.classify import CLASSIFIERS
from tps_galaxy.reports.drawing import GREY, colours, draw_rows
from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.pages import Report, open_report
from tps_galaxy.work import chunks

_POPULATIONS_PER_PAGE = 40
_PLOT_ROWS, _PLOT_COLUMNS = 4, 3
_LOOKS = list(product("os^Dv", colours(12)))
_MOST_LABELLED_COLUMNS = 16


def write_evaluation_report(evaluation: AimEvaluation, path: FilePath) -> None:
    names = evaluation.summary["set"].tolist()
    note = f"{evaluation.predictions['id'].nunique():,} samples, each scored with its site held out."
    if evaluation.summary["chosen"].str.startswith("given").any():
        note += " A given list looks too good if it was chosen on these samples."
    with open_report(path, note) as report:
        _overview(report, evaluation)
        _accuracy(report, evaluation, names)
        _plots(report, evaluation)
        _distances(report, evaluation, names[1:])
        _hybrids(report, evaluation)
        _composition(report, evaluation, names)


def _overview(report: Report, evaluation: AimEvaluation) -> None:
    caption = (
        "Accuracy is the share of held-out samples assigned to their own population, averaged over "
        "populations (± its standard error among them). PCA is the Procrustes similarity to the plot of all "
        "SNPs: higher is better. The two distances are to the profiles from all SNPs: lower is better."
    )
    summary = evaluation.summary
    table = summary[["set", "snps"]].copy()
    for classifier in CLASSIFIERS:
        pairs = zip(summary[f"{classifier}_accuracy"], summary[f"{classifier}_se"].fillna(0), strict=True)
        table[f"by {classifier}"] = [f"{100 * mean:.0f} ± {100 * error:.0f}%" for mean, error in pairs]
    with report.page("Marker sets compared", caption) as figure:
        parts = figure.subfigures(2, height_ratios=[len(table) + 3, 36], squeeze=False)
        top, bottom = (part.subplots() for part in parts.flat)
        draw_rows(top, table.join(summary.filter(regex="_(similarity|distance)$").round(3)))
        accuracy = 100 * evaluation.sizes.set_index(["set", "snps"])["likelihood_accuracy"]
        bottom.axhline(accuracy[ALL].item(), color="black", linewidth=0.8)
        _draw_curves(bottom, accuracy, summary)
        bottom.set(title="Accuracy against set size", xscale="log", ylim=(0, 102))
        bottom.xaxis.set_major_formatter("{x:,.0f}")
        bottom.set(xlabel="Markers, best first", ylabel="Accuracy by likelihood (%)")


def _draw_curves(axes: Axes, curves: pd.Series, summary: pd.DataFrame) -> None:
    """One line for each set. `curves` is indexed by set and x."""
    for name, chosen, colour in zip(summary["set"], summary["chosen"], colours(len(summary)), strict=True):
        style = {"all SNPs": ("black", "-"), "at random": (GREY, "--")}.get(chosen, (colour, "-"))
        axes.plot(curves[name], marker=".", color=style[0], linestyle=style[1], label=shorten(name, 22))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _accuracy(report: Report, evaluation: AimEvaluation, names: list[str]) -> None:
    caption = "The percentage of each population's held-out samples that were assigned to it."
    for classifier, table in evaluation.accuracy.groupby("classifier"):
        grid = table.pivot(index=["population", "samples"], columns="set", values="accuracy")[names] * 100
        grid.index = [f"{shorten(name)} (n = {size})" for name, size in grid.index]
        grid.loc["Mean"] = grid.mean()
        for rows in chunks(len(grid), _POPULATIONS_PER_PAGE):
            page, title = grid.iloc[rows], f"Accuracy by population: the {classifier} classifier"
            with report.page(title, caption, height=0.2 + 0.02 * len(page)) as figure:
                _draw_grid(figure.subplots(), page, "{:.0f}", 100)


def _plots(report: Report, evaluation: AimEvaluation) -> None:
    caption = (
        "The first two principal components, laid on those of all SNPs. Each sample is drawn from the "
        "markers that were chosen without it. The number is the Procrustes similarity."
    )
    looks = dict(zip(np.unique(evaluation.pca["population"]), cycle(_LOOKS), strict=False))
    for part in chunks(len(evaluation.summary), _PLOT_COLUMNS * (_PLOT_ROWS - 1)):
        with report.page("PCA agreement", caption) as figure:
            grid = figure.add_gridspec(_PLOT_ROWS, _PLOT_COLUMNS)
            for cell, row in enumerate(evaluation.summary[part].itertuples()):
                axes = figure.add_subplot(grid[cell], xticks=[], yticks=[], xlabel="PC1", ylabel="PC2")
                axes.set_title(f"{shorten(row.set, 24)}: {row.pca_similarity:.2f}")
                for name, places in evaluation.pca[evaluation.pca["set"] == row.set].groupby("population"):
                    shape, colour = looks[name]
                    axes.plot(
                        places["pc1"], places["pc2"], shape, ms=2.5, color=colour, label=shorten(name, 24)
                    )
            if len(looks) <= len(_LOOKS):
                key = figure.add_subplot(grid[-1, :], xticks=[], yticks=[], frameon=False)
                key.legend(handles=axes.lines, loc="upper center", ncols=4, fontsize=7, markerscale=2)


def _distances(report: Report, evaluation: AimEvaluation, names: list[str]) -> None:
    caption = (
        "Above: how far each sample's profile from a set lies from its profile from all SNPs. Below: "
        "the p values of Welch's tests between the sets' mean distances. They take samples as independent."
    )
    with report.page("Profile distance", caption) as figure:
        top, bottom = figure.subplots(2)
        distances = evaluation.predictions.groupby("set")["profile_distance"]
        top.boxplot([distances.get_group(name).dropna() for name in names], flierprops={"markersize": 2})
        _label_columns(top, names, start=1)
        top.set(ylabel="Euclidean distance", ylim=(0, None))
        p = evaluation.welch.pivot(index="set_b", columns="set_a", values="p").loc[names[1:], names[:-1]]
        _draw_grid(bottom, p, "{:.1g}", 1)


def _hybrids(report: Report, evaluation: AimEvaluation) -> None:
    caption = (
        "Each hybrid takes half of its calls from each of two held-out parents. Cells give the mean distance "
        "between its profile from all SNPs and that from a set: lower is better."
    )
    table, pair = evaluation.hybrids, ["population_a", "population_b", "hybrids"]
    controls = table["set"].map(evaluation.summary.set_index("set")["snps"]).map(control_of)
    table = pd.concat([table, table.assign(set=controls, all_to_set=table["all_to_random"])])
    grid = table.pivot_table("all_to_set", index=pair, columns="set", sort=False)
    grid.index = [f"{shorten(a, 20)} × {shorten(b, 20)} (n = {size})" for a, b, size in grid.index]
    if not grid.empty:
        with report.page("Two-way hybrids", caption, height=0.2 + 0.02 * len(grid)) as figure:
            _draw_grid(figure.subplots(), grid, "{:.2f}", grid.max(axis=None))


def _composition(report: Report, evaluation: AimEvaluation, names: list[str]) -> None:
    with report.page("What the sets hold", "Means over the folds.") as figure:
        top, bottom = figure.subplots(2)
        shares = evaluation.overlap.pivot(index="set_a", columns="set_b", values="share_of_a_in_b")
        _draw_grid(top, 100 * shares.loc[names[1:], names[1:]], "{:.0f}", 100)
        top.set_title("Percentage of the row's markers that the column has too")
        spectra = evaluation.spectra.eval("maf = (maf_from + maf_to) / 2").set_index(["set", "maf"])
        _draw_curves(bottom, 100 * spectra["share"], evaluation.summary)
        bottom.set(title="Allele frequency spectra", xlabel="Minor allele frequency", ylabel="Markers (%)")


def _draw_grid(axes: Axes, grid: pd.DataFrame, layout: str, highest: float) -> None:
    """A table of numbers, shaded by size."""
    values = grid.to_numpy(dtype=float)
    axes.imshow(values, cmap="Blues", vmin=0, vmax=1.8 * highest, aspect="auto", interpolation="none")
    if values.shape[1] <= _MOST_LABELLED_COLUMNS:
        for row, column in np.argwhere(np.isfinite(values)):
            axes.text(column, row, layout.format(values[row, column]), ha="center", va="center", fontsize=7)
    _label_columns(axes, list(grid.columns), start=0)
    axes.set_yticks(range(len(grid)), [shorten(name, 56) for name in grid.index], fontsize=7.5)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _label_columns(axes: Axes, names: list[str], start: int) -> None:
    labels = [shorten(name, 22) for name in names]
    axes.set_xticks(np.arange(len(names)) + start, labels, rotation=30, ha="right", rotation_mode="anchor")
