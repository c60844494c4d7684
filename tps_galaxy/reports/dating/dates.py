"""The report of `tps date`: the figure, the profiles, the sentences to print, and the methods."""

from collections.abc import Sequence

import numpy as np

from tps_galaxy.dating.panel import Panel
from tps_galaxy.dating.table import Dates
from tps_galaxy.errors import how_many
from tps_galaxy.io.output import FilePath
from tps_galaxy.reports.bars import draw_bars
from tps_galaxy.reports.dating import statements
from tps_galaxy.reports.dating.timeline import groups_of, timeline_pages
from tps_galaxy.reports.pages import Report, open_report
from tps_galaxy.site_dating.stated import StatedDates
from tps_galaxy.version import __version__


def write_dates_report(
    dates: Dates,
    path: FilePath,
    panel: Panel,
    time_range: Sequence[float] | None = None,
    group_by: str | None = None,
) -> None:
    """Write the report. `time_range` is the figure's youngest and oldest year BP.

    `group_by` is the column of the sample table that groups its rows.
    """
    table, method = dates.table, dates.table["method"].iloc[0]
    in_conflict = table["conflict"].isin(["strong", "weak"])
    people = table.assign(group=groups_of(dates.samples, group_by), in_conflict=in_conflict)
    with open_report(path, statements.panel_note(panel, method)) as report:
        title = f"Dates of {how_many(len(table), 'sample')} from their genomes"
        stated = StatedDates.of(dates.samples)
        timeline_pages(report, title, people, dates.distribution, stated, time_range=time_range)
        if table["date_bp"].notna().any():
            _profiles_page(report, dates, panel)
        evidence = ["its genome" + " and find spot" * (used == "yes") for used in table["place_used"]]
        statements.sentence_pages(report, table, evidence)
        young, _, old = table["assumed_range_bp"].iloc[0].partition(" to ")
        methods = (
            f"Dates were estimated with tps-galaxy {__version__}. {statements.genome_method(panel, method)} "
            f"Each sample was taken to lie between {float(old):,.0f} and {float(young):,.0f} cal BP. Stated "
            "dates had no part in the estimates."
        )
        statements.methods_page(report, methods, panel)


def _profiles_page(report: Report, dates: Dates, panel: Panel) -> None:
    profiles, years = panel.model.profiles, dates.table["date_bp"].to_numpy(float, na_value=np.nan)
    dated = np.isfinite(years)
    caption = "Each bar is one genome, and its colours are its shares of the panel's temporal components."
    with report.page("Ancestry", caption, height=0.6) as figure:
        top, bottom = figure.subplots(2)
        ids = dates.samples.ids[dated]
        draw_bars(top, dates.shares[dated], names=profiles.names, dates=years[dated], ids=ids)
        top.set_title("These samples, by estimated date")
        known = panel.model.references.dates
        draw_bars(bottom, profiles.held_out, names=profiles.names, dates=known, legend=False)
        bottom.set_title("The panel's references, by known date")
