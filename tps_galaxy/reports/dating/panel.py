"""The panel report: its references in time and space, and how well it dates held-out sites."""

import numpy as np
import pandas as pd

from tps_galaxy.dating.panel import Panel
from tps_galaxy.io.output import FilePath
from tps_galaxy.reports.bars import draw_bars
from tps_galaxy.reports.dating import statements
from tps_galaxy.reports.drawing import BLUE, GREY, ORANGE, draw_table, time_axis
from tps_galaxy.reports.maps import draw_dates_and_places
from tps_galaxy.reports.pages import Report, open_report


def write_panel_report(panel: Panel, path: FilePath) -> None:
    with open_report(path, statements.panel_note(panel)) as report:
        _references_page(report, panel)
        _accuracy_page(report, panel)
        methods = f"The panel was built with tps-galaxy {panel.manifest['program_version']}. "
        statements.methods_page(report, methods + statements.genome_method(panel), panel)


def _references_page(report: Report, panel: Panel) -> None:
    references, profiles = panel.model.references, panel.model.profiles
    title = f"{len(references):,} references from {panel.manifest['references']['sites']:,} sites"
    caption = "A panel dates best where and when it has references. Shares come from fits without their site."
    with report.page(title, caption) as figure:
        when, where, bars = figure.subplots(3, height_ratios=[1, 2, 1.2])
        dates = references.dates
        draw_dates_and_places(when, where, dates=dates, direct=references.direct, places=references.places)
        draw_bars(bars, profiles.held_out, names=profiles.names, dates=dates)


def _accuracy_page(report: Report, panel: Panel) -> None:
    references, (low, median, high) = panel.model.references, panel.model.held_out_dates.T
    accuracy = pd.DataFrame(panel.manifest["held_out_accuracy"]).T.map("{:,}".format).reset_index()
    accuracy.columns = ["Method", "Samples scored", "Median error", "Mean error", "Median 95% width"]
    caption = (
        "Errors and widths are in years. Each reference is dated without its site, using its place where it "
        "has one. Blue ones are directly dated, and orange ones are not. The intervals were recalibrated on "
        "these same results, so check their coverage with 'tps evaluate'."
    )
    with report.page("Accuracy with whole sites held out", caption) as figure:
        table, scatter, widths = figure.subplots(3, height_ratios=[0.45, 2, 1])
        draw_table(table, accuracy.replace("ensemble_genome_only", "ensemble, genome only"))
        size, colours = min(14, max(2, 6000 / len(references))), np.where(references.direct, BLUE, ORANGE)
        scatter.axline((references.dates.mean(),) * 2, slope=1, color=GREY, lw=0.8)
        for axes, values, label in (
            (scatter, median, "Estimated date (cal BP)"),
            (widths, high - low, "Width of the 95% interval (years)"),
        ):
            axes.scatter(references.dates, values, size, colours, lw=0, alpha=0.6, rasterized=True)
            time_axis(axes, references.dates)
            axes.set(xlabel="Stated date (cal BP)", ylabel=label)
            axes.yaxis.set_major_formatter("{x:,.0f}")
        scatter.invert_yaxis()
        widths.set_ylim(0)
