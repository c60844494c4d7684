"""The report of `tps chronology`: the figure, the sentences to print, and the methods."""

from collections.abc import Sequence

from tps_galaxy.chronology.radiocarbon import CURVES
from tps_galaxy.dating.panel import Panel
from tps_galaxy.errors import how_many
from tps_galaxy.io.output import FilePath
from tps_galaxy.reports.dating import statements
from tps_galaxy.reports.dating.timeline import groups_of, timeline_pages
from tps_galaxy.reports.pages import open_report
from tps_galaxy.site_dating.chronology import Chronology
from tps_galaxy.site_dating.stated import StatedDates
from tps_galaxy.version import __version__

_EVIDENCE = {
    "radiocarbon": "radiocarbon",
    "range": "its stated range",
    "stated": "its stated date",
    "site": "the site's other burials",
    "relatives": "its relatives",
    "genome": "its genome",
}
_RELATIVES_PAPER = (
    "Sedig, J. W. et al. 2021. Combining ancient DNA and radiocarbon dating data to increase chronological "
    "accuracy. Journal of Archaeological Science 133, doi:10.1016/j.jas.2021.105452"
)


def write_chronology_report(
    chronology: Chronology,
    path: FilePath,
    panel: Panel | None = None,
    time_range: Sequence[float] | None = None,
    group_by: str | None = None,
) -> None:
    """Write the report. `time_range` is the figure's youngest and oldest year BP.

    `group_by` is a column of the sample table, or "none"; without it, people are grouped by site.
    """
    table, facts = chronology.table, chronology.samples.table
    people = table.assign(
        group=groups_of(chronology.samples, group_by) if group_by else chronology.sites,
        in_conflict=~table["conflict"].fillna("").isin(["", "none"]),
    )
    sources = [[name for name in text.split("; ") if name] for text in table["evidence"].fillna("")]
    note = statements.panel_note(panel) if panel else "No panel was given, so no genome was used."
    with open_report(path, note) as report:
        title = f"Chronology of {how_many(len(table), 'person', 'people')}"
        stated, links = StatedDates.of(chronology.samples), chronology.relatives
        timeline_pages(
            report, title, people, chronology.distribution, stated, links=links, time_range=time_range
        )
        evidence = [statements.in_words([_EVIDENCE[name] for name in names]) for names in sources]
        statements.sentence_pages(report, table, evidence)
        used = facts.loc[facts["date_source"] == "radiocarbon", "c14_curve"].replace("", "intcal20")
        curves_used = [CURVES[name] for name in CURVES if name in set(used)]
        papers = [f"{name}: {paper}" for name, paper in curves_used]
        papers += [_RELATIVES_PAPER] * (len(links) > 0)
        methods = _methods([name for name, _ in curves_used], len(links), panel)
        statements.methods_page(report, methods, panel, papers)


def _methods(curves: list[str], links: int, panel: Panel | None) -> str:
    sources = ["any stated date", "the dates of the site's other burials"]
    sources += [f"those of close relatives ({how_many(links, 'link')}; Sedig et al. 2021)"] * (links > 0)
    sources += ["the genome"] * (panel is not None)
    sentences = [
        f"Dates were estimated with tps-galaxy {__version__}, by that program's own model of a site.",
        f"For each person it combines {statements.in_words(sources)}.",
        "It allows for sites of several periods and for wrong dates, and tests each stated date against the "
        "other evidence, with a correction for the number tested.",
        f"Radiocarbon ages were calibrated on {statements.in_words(curves)}." * bool(curves),
        "Intervals leave equal probability on each side.",
    ]
    if panel is not None:
        sentences.append(statements.genome_method(panel))
    return " ".join(filter(None, sentences))
