"""The reports of `tps ancestry` and `tps project`."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.io.output import FilePath
from tps_galaxy.reports.bars import draw_bars
from tps_galaxy.reports.drawing import BLUE, RED, draw_histogram
from tps_galaxy.reports.pages import Report, open_report
from tps_galaxy.work import chunks

if TYPE_CHECKING:
    from tps_galaxy.ancestry.fitting.fit import AncestryModels

_PLOTS_PER_PAGE = 6
_BARS_CAPTION = (
    "Each bar is one sample, and its colours are its shares of the components. A blank bar has no calls."
)


def bar_layout(genotypes: Genotypes, samples: Samples | None, sort_by: str | None) -> dict[str, Any]:
    """The keywords of `draw_bars` that sort these samples: by default by date, or else by population."""
    samples = samples and samples.for_ids(genotypes.ids, genotypes.source)
    known: dict[str, dict[str, Any]] = {}
    if samples is not None and np.isfinite(samples.numbers("date_bp")).any():
        known["date"] = {"dates": samples.numbers("date_bp")}
    if samples is not None and (samples.text("population") != "").any():
        known["population"] = {"groups": samples.text("population")}
    known["ancestry"] = {}
    sort_by = sort_by or next(iter(known))
    if sort_by not in known:
        raise InputError(f"sorting by {sort_by} needs a sample table that gives the samples' {sort_by}s")
    return known[sort_by]


def write_profiles_report(profiles: Profiles, path: FilePath, *, layout: dict[str, Any]) -> None:
    with open_report(path) as report:
        _bars_page(report, "Shares of the components", profiles, layout)
        if profiles.snps_used is not None and len(profiles.ids) > 1:
            caption = "The fewer SNPs a sample has, the noisier its shares are."
            with report.page("Coverage", caption, height=0.3) as figure:
                axes = figure.subplots()
                draw_histogram(axes, [profiles.snps_used], (0, max(profiles.snps_used.max(), 1)))
                axes.set_xlabel("SNPs used")


def write_ancestry_report(models: "AncestryModels", path: FilePath, *, layout: dict[str, Any]) -> None:
    chosen = models.chosen.profiles
    with open_report(path) as report:
        order = _bars_page(report, f"Ancestry at K = {len(chosen.names)}", chosen, layout)
        if len(models.fits) == 1:
            return
        _choice_page(report, models)
        for page in chunks(len(models.fits), _PLOTS_PER_PAGE):
            fits = models.fits[page]
            caption = f"{_BARS_CAPTION} Samples are in the same order in every plot."
            with report.page("Ancestry at each K", caption, height=0.22 + 0.13 * len(fits)) as figure:
                for fit, axes in zip(fits, figure.subplots(len(fits), squeeze=False)[:, 0], strict=True):
                    names, shares = fit.profiles.names, fit.profiles.shares
                    draw_bars(axes, shares, names=names, ids=chosen.ids, order=order, legend=False, **layout)
                    axes.set_ylabel(f"K = {len(names)}")
                    axes.label_outer()


def _bars_page(report: Report, title: str, profiles: Profiles, layout: dict[str, Any]) -> Any:
    with report.page(title, _BARS_CAPTION, height=0.45) as figure:
        return draw_bars(figure.subplots(), profiles.shares, names=profiles.names, ids=profiles.ids, **layout)


def _choice_page(report: Report, models: "AncestryModels") -> None:
    summary = models.summary.dropna(axis="columns")
    titles = {"cv_error": "Cross-validation error", "log_likelihood": "Log-likelihood"}
    shown, chosen = [name for name in titles if name in summary], summary[summary["chosen"] == "yes"]
    caption = "The K in red was written. More components fit better, but may predict masked calls worse."
    with report.page("Choice of K", caption, height=0.3) as figure:
        for name, axes in zip(shown, figure.subplots(1, len(shown), squeeze=False)[0], strict=True):
            axes.plot(summary["k"], summary[name], "o-", color=BLUE)
            axes.plot(chosen["k"], chosen[name], "o", color=RED, markersize=9)
            axes.set(xlabel="K", title=titles[name])
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
