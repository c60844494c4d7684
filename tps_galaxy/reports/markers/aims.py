"""The reports of `tps aims select` and `tps aims classify`."""

import numpy as np
import pandas as pd

from tps_galaxy.errors import how_many
from tps_galaxy.io.output import FilePath
from tps_galaxy.markers.aims.classify import FEWEST_SNPS, LEAST_PROBABILITY, MOST_MISFIT
from tps_galaxy.reports.drawing import BLUE, GREY, ORANGE, RED, SKY, draw_counts, draw_rows
from tps_galaxy.reports.pages import open_report

_FILLS = {"ok": BLUE, "ambiguous": ORANGE, "none_of_these": RED, "low_coverage": GREY, "only_site": SKY}
_TABLE_ROWS = 25
_STATUSES = (
    f"ambiguous: a probability under {LEAST_PROBABILITY}. none_of_these: a misfit over {MOST_MISFIT:g}; a "
    f"stranger close to a population is assigned to it. low_coverage: fewer than {FEWEST_SNPS} SNPs. "
    "only_site: a reference whose population has no other site to test it against."
)


def write_selection_report(markers: pd.DataFrame, path: FilePath, *, method: str) -> None:
    caption = (
        "These figures describe the markers in the samples that they were chosen on. To see how well they "
        "assign other samples, run 'tps aims evaluate'."
    )
    title = f"{len(markers):,} ancestry informative markers"
    with open_report(path, f"Method {method}.") as report, report.page(title, caption) as figure:
        axes = figure.subplot_mosaic("SG;FC;PP")
        axes["S"].plot(np.arange(1, len(markers) + 1), markers["score"], ".", markersize=3, color=BLUE)
        axes["S"].set(title="Score", xlabel="Rank")
        axes["G"].hist(markers["chrom"], 22, range=(0.5, 22.5), color=SKY, rwidth=0.8)
        axes["G"].set(title="Place in the genome", xlabel="Chromosome", ylabel="Markers")
        minor = np.minimum(markers["frequency"], 1 - markers["frequency"])
        axes["F"].hist(minor, 20, range=(0, 0.5), color=SKY)
        axes["F"].set(title="Frequency", xlabel="Minor allele frequency", ylabel="Markers")
        axes["C"].hist(markers["call_rate"], 20, range=(0, 1), color=SKY)
        axes["C"].set(title="Coverage", xlabel="Call rate", ylabel="Markers")
        extremes = pd.concat([markers["highest_in"], markers["lowest_in"]]).value_counts()
        draw_counts(axes["P"], extremes.to_frame(), "Where a marker is most or least frequent", "Markers")


def write_classification_report(table: pd.DataFrame, path: FilePath) -> None:
    measure = "probability" if "probability" in table else "distance"
    caption = _STATUSES if measure == "probability" else "This method always names the nearest population."
    title = f"Populations of {how_many(len(table), 'sample')}"
    with open_report(path) as report, report.page(title, caption) as figure:
        top, bottom = figure.subfigures(2, squeeze=False).flat
        axes = top.subplot_mosaic("CE") | bottom.subplot_mosaic("T")
        counts = pd.crosstab(table["population"].replace("", "(not assigned)"), table["status"])
        draw_counts(axes["C"], counts, "Assignments", "Samples", _FILLS)
        axes["C"].legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2)
        fills = table["status"].map(_FILLS)
        axes["E"].scatter(table["snps_used"], table[measure], 10, fills, rasterized=True)
        axes["E"].set(title="Evidence", xlabel="SNPs used", ylabel=measure.capitalize())
        axes["E"].set(xlim=(0, 1.05 * table["snps_used"].max() + 1), ylim=(0, None))
        columns = ["id", "status", "population", measure, "second_population", f"second_{measure}"]
        draw_rows(axes["T"], table[columns].head(_TABLE_ROWS).round(2))
        axes["T"].set_title("Samples" if len(table) <= _TABLE_ROWS else f"The first {_TABLE_ROWS} samples")
