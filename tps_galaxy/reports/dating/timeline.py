"""The figure of dates: one curve per person on a calendar axis, in groups, with relatives linked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from tps_galaxy.arrays import Floats, Strings
from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.errors import InputError, how_many
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.reports.drawing import BLUE, GREEN, INK, RED, SKY, time_axis
from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.pages import Report
from tps_galaxy.site_dating.stated import StatedDates

_ROWS_PER_PAGE, _MOST_CURVES = 44, 250
_CURVE_HEIGHT, _ARC_MARGIN = 0.72, 0.06
_LINKS = {
    "identical": ("Same person", "-", "black"),
    "first": ("First degree", "-", GREEN),
    "second": ("Second degree", "--", GREEN),
    "third": ("Third degree", "-.", GREEN),
    "family": ("Same family", ":", GREEN),
}
_CAPTION = (
    "Under each curve, the thin bar is the 95% interval, which is printed on the right, the thick bar the "
    "68% interval, and the dot the median."
)


def groups_of(samples: Samples, column: str | None) -> Strings | str:
    """Each sample's group in a figure."""
    if column is None or column == "none":
        return ""
    titles = {title.lower(): title for title in samples.table}
    return pd.Series(samples.text(titles.get(column.lower(), column))).fillna("").map(str).to_numpy()


def timeline_pages(
    report: Report,
    title: str,
    people: pd.DataFrame,
    distribution: DateDistribution,
    stated: StatedDates,
    *,
    links: pd.DataFrame | None = None,
    time_range: Sequence[float] | None = None,
) -> None:
    """Draw a table of dates. `people` has its columns, and also `group` and `in_conflict`.

    `links` are the relatives. Of too many for a curve each, all get a bar, and the most doubted a curve too.
    """
    people = people.astype(dict.fromkeys(people.select_dtypes("number"), float))
    shown = people[people["date_bp"].notna()]
    caption = f" Not shown: {len(people) - len(shown):,} without a date." * (len(shown) < len(people))
    if time_range is not None:
        if not time_range[0] < time_range[1]:
            raise InputError("the figure's time range needs the youngest year BP first, then an older one")
        inside = (shown["max_95_bp"] > time_range[0]) & (shown["min_95_bp"] < time_range[1])
        shown = shown[inside]
        caption += f" Not shown: {(~inside).sum():,} outside the chosen time range." * (not inside.all())
    if shown.empty:
        with report.page(title, caption.strip(), height=0.12):
            return
    ages = shown.groupby("group")["date_bp"].transform("median")
    shown = shown.assign(age=ages).sort_values(["age", "group", "date_bp"], ascending=False, kind="stable")
    if len(shown) > _MOST_CURVES:
        words = (
            "Each line is one sample's 95% interval, with its 68% interval darker and its median in black."
        )
        with report.page(title, words + caption, height=0.7) as figure:
            _draw_overview(figure.subplots(), shown, time_range)
        doubted = shown[shown["in_conflict"]]
        worst = doubted["conflict_p"].nsmallest(_ROWS_PER_PAGE // 2).index
        title, caption = f"The most doubtful stated dates ({len(worst)} of {len(doubted):,} in conflict)", ""
        shown = shown[shown.index.isin(worst)]
    if links is not None and len(links):
        caption = f" Arcs join the relatives that share a page.{caption}"
    for rows in _paginate(shown):
        with report.page(title, _CAPTION + caption, height=0.2 + 0.018 * len(rows)) as figure:
            axes = figure.subplots()
            legend = _draw_curves(axes, rows, shown, distribution, stated, time_range)
            arcs = [] if links is None else _draw_links(axes, rows, shown, links)
            _draw_labels(axes, rows, shown, right=1.01 + _ARC_MARGIN * bool(arcs))
            below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4.5}
            axes.legend(handles=legend + arcs, ncols=4, fontsize=7, **below)


def _paginate(shown: pd.DataFrame) -> list[list[int | str]]:
    """Each page's rows: a person's index, or a group's heading. A group that fits one page stays on one."""
    pages: list[list[int | str]] = []
    named = (shown["group"] != "").any()
    for group, members in shown.groupby("group", sort=False):
        for part in np.array_split(members.index.to_numpy(), -(-len(members) // _ROWS_PER_PAGE)):
            rows = [group or "Not stated"] * int(named) + part.tolist()
            if not pages or len(pages[-1]) + len(rows) > _ROWS_PER_PAGE:
                pages.append([])
            pages[-1] += rows
    return pages


def _draw_bars(
    axes: Axes, people: pd.DataFrame, heights: Floats, size: float, colours: Sequence[str]
) -> None:
    for level, width, colour in zip((95, 68), (0.8, 2.0), colours, strict=True):
        bounds = people[f"min_{level}_bp"], people[f"max_{level}_bp"]
        axes.hlines(heights, *bounds, color=colour, lw=width * size, zorder=3)
    axes.plot(people["date_bp"], heights, "o", color="black", ms=max(3.2 * size, 1), mew=0, zorder=4)


def _set_range(axes: Axes, bounds: Floats, time_range: Sequence[float] | None) -> None:
    young, old = float(np.nanmin(bounds)), float(np.nanmax(bounds))
    margin = max(0.04 * (old - young), 50)
    time_axis(axes, np.array([young, old]), calendar=True)
    axes.set_xlim(*(time_range or (young - margin, old + margin))[::-1])
    axes.grid(axis="x", color="#E4E4E4", lw=0.5)
    axes.set_axisbelow(True)


def _draw_overview(axes: Axes, shown: pd.DataFrame, time_range: Sequence[float] | None) -> None:
    _draw_bars(axes, shown, np.arange(len(shown), dtype=float), max(0.15, 200 / len(shown)), (SKY, BLUE))
    _set_range(axes, shown[["min_95_bp", "max_95_bp"]].to_numpy(), time_range)
    sizes = shown.groupby("group", sort=False).size()
    middles = (sizes.cumsum() - sizes / 2)[(sizes > len(shown) / 50) & (sizes.index != "")]
    axes.set_yticks(middles, [shorten(name) for name in middles.index], fontsize=7)
    axes.set(ylim=(len(shown), -1), ylabel=how_many(len(shown), "dated sample"))


def _draw_curves(
    axes: Axes,
    rows: list[int | str],
    shown: pd.DataFrame,
    distribution: DateDistribution,
    stated: StatedDates,
    time_range: Sequence[float] | None,
) -> list[Patch | Line2D]:
    """Returns the legend's entries."""
    bases = np.array([at for at, row in enumerate(rows) if isinstance(row, int)]) + 0.3
    people = shown.loc[[row for row in rows if isinstance(row, int)]]
    results, own = distribution[people.index.to_numpy()], stated.curves(people.index.to_numpy())
    bounds = stated.samples.table.loc[people.index, ["date_min_bp", "date_max_bp"]].to_numpy()
    spans = np.where(bounds[:, :1] < bounds[:, 1:], bounds, own.interval())
    spans[stated.kinds[people.index] != "range"] = np.nan
    # One vague date must not squeeze all the others.
    widths = np.diff(results.interval())
    reach = np.where(widths > 8 * np.median(widths), results.interval(0.68), results.interval())
    _set_range(axes, np.hstack([reach, own.interval(), spans]), time_range)
    legend: dict[str, Patch | Line2D] = {"Result": Patch(color=SKY)}
    for at, (base, span, in_conflict) in enumerate(zip(bases, spans, people["in_conflict"], strict=True)):
        axes.fill(*_outline(results[at], base), color=SKY, lw=0, alpha=0.85, zorder=1.5)
        colour, remark = (RED, ", in conflict") if in_conflict else (INK, "")
        if np.isfinite(span).all():
            corners = span[[0, 0, 1, 1]], base - _CURVE_HEIGHT * np.array([0, 1, 1, 0])
            (legend[f"Stated range{remark}"],) = axes.fill(*corners, color=colour, alpha=0.2, lw=0)
        elif np.isfinite(own.mass[at, 0]):
            (legend[f"Stated date{remark}"],) = axes.plot(*_outline(own[at], base), color=colour, lw=0.7)
    _draw_bars(axes, people, bases + 0.1, 1, (BLUE, BLUE))
    axes.set(ylim=(len(rows) - 0.3, -0.7), yticks=[])
    for name, entry in legend.items():
        entry.set_label(name)
    return list(legend.values())


def _draw_labels(axes: Axes, rows: list[int | str], shown: pd.DataFrame, *, right: float) -> None:
    # Plain texts are drawn several times faster than tick labels.
    beside: dict[str, Any] = {"transform": axes.get_yaxis_transform(), "va": "center", "size": 7.5}
    for at, row in enumerate(rows):
        if isinstance(row, str):
            axes.text(
                0.005, at + 0.1, shorten(row, 70), weight="bold", clip_on=True, in_layout=False, **beside
            )
            axes.axhline(at - 0.4, color="#BBBBBB", lw=0.5)
        else:
            colour = RED if shown.at[row, "in_conflict"] else "black"
            axes.text(-0.01, at, shorten(shown.at[row, "id"], 26), ha="right", color=colour, **beside)
            axes.text(right, at, shown.at[row, "calendar_95"], **beside)


def _outline(date: DateDistribution, base: float) -> tuple[Floats, Floats]:
    """The curve where it can be seen, from the base line and back to it."""
    # The first cell may be the present day alone, whose density would dwarf the rest.
    heights = np.minimum(date.density[0] / (date.density[0, 1:].max(initial=0) or date.density[0, 0]), 1)
    first, last = np.flatnonzero(heights > 0.003)[[0, -1]]
    years = np.r_[date.edges[first], date.centres[first : last + 1], date.edges[last + 1]]
    return years, base - _CURVE_HEIGHT * np.r_[0, heights[first : last + 1], 0]


def _draw_links(axes: Axes, rows: list[int | str], shown: pd.DataFrame, links: pd.DataFrame) -> list[Line2D]:
    """Join relatives by arcs in a margin of their own. Returns the legend's entries."""
    height_of = {shown.at[row, "id"]: at for at, row in enumerate(rows) if isinstance(row, int)}
    here = links[links["id1"].isin(height_of) & links["id2"].isin(height_of)]
    if here.empty:
        return []
    margin = axes.inset_axes((1, 0, _ARC_MARGIN, 1), sharey=axes, xlim=(0, 1.05))
    margin.set_axis_off()
    angles, legend = np.linspace(0, np.pi, 30), {}
    longest = (here["id1"].map(height_of) - here["id2"].map(height_of)).abs().max()
    for link in here.itertuples():
        first, second = height_of[link.id1], height_of[link.id2]
        label, style, colour = _LINKS[link.degree]
        reach = np.sqrt(abs(first - second) / max(longest, 3))
        (legend[link.degree],) = margin.plot(
            reach * np.sin(angles),
            (first + second + (first - second) * np.cos(angles)) / 2,
            style,
            color=colour,
            lw=0.9,
            label=label,
        )
    return [legend[degree] for degree in _LINKS if degree in legend]
