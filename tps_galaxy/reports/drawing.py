"""The colours, axes, small plots and tables that reports share."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.dating.wording import calendar_year
from tps_galaxy.io.tables.samples.date_text import BP_ZERO_CE
from tps_galaxy.reports.lettering import shorten

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, SKY, PURPLE, YELLOW = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00"),
    *("#56B4E9", "#CC79A7", "#F0E442"),
)
GREY, INK = "#777777", "#444444"
_MUTED = ("#332288", "#882255", "#999933", "#44AA99", "#000000")
_PALETTE = (BLUE, ORANGE, GREEN, RED, SKY, PURPLE, YELLOW, *_MUTED)
_MOST_BARS = 25


def colours(count: int) -> list[str]:
    return [_PALETTE[index % len(_PALETTE)] for index in range(count)]


def time_axis(axes: Axes, dates: Floats, *, calendar: bool = False) -> None:
    """Span the dates. With `calendar`, BCE and CE run along the top."""
    margin = 0.02 * (dates.max() - dates.min()) or 50
    axes.set(xlim=(dates.max() + margin, dates.min() - margin), xlabel="Years before 1950 (cal BP)")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    if calendar:
        top = axes.secondary_xaxis("top", functions=(lambda bp: BP_ZERO_CE - bp,) * 2)
        top.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        top.xaxis.set_major_formatter(FuncFormatter(lambda year, _: calendar_year(BP_ZERO_CE - year)))


def draw_histogram(
    axes: Axes, series: Sequence[Floats | Ints], limits: tuple[float, float], labels: Sequence[str] = ()
) -> None:
    """Count samples in 40 bins. Several series are stacked."""
    axes.hist(series, bins=40, range=limits, stacked=True, color=colours(len(series)), label=labels)
    axes.set_ylabel("Samples")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))


def draw_table(axes: Axes, table: pd.DataFrame) -> None:
    """Fill the axes, from the top, with a short table whose cells are already formatted."""
    axes.set_axis_off()
    if table.empty:
        return
    cells = table.astype(str)
    letters = np.array([max(map(len, [title, *column])) + 2 for title, column in cells.items()])
    widths = list(letters / letters.sum())
    drawn = axes.table(cells.to_numpy(), colLabels=list(table), colWidths=widths, loc="upper left")
    drawn.auto_set_font_size(False)
    for (row, _), cell in drawn.get_celld().items():
        cell.set(linewidth=0.4, edgecolor="#BBBBBB")
        cell.visible_edges = "B"
        cell.PAD = 0.02
        cell.set_text_props(fontsize=7.5, ha="left", fontweight="normal" if row else "bold")


def draw_counts(
    axes: Axes, counts: pd.DataFrame, title: str, unit: str, fills: Mapping[str, str] = {}
) -> None:
    """Bars for the rows with the highest totals, with the columns stacked."""
    counts = counts.loc[counts.sum(axis=1).nlargest(_MOST_BARS).index]
    for name, ends in counts.cumsum(axis=1).items():
        axes.barh(
            range(len(counts)),
            counts[name],
            left=ends - counts[name],
            color=fills.get(name, BLUE),
            label=name,
        )
    axes.set_yticks(range(len(counts)), [f"{shorten(name, 24)} ({n:,})" for name, n in ends.items()])
    axes.set(title=title, xlabel=unit, ylim=(max(len(counts), 6) - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=4, integer=True)


def draw_rows(axes: Axes, table: pd.DataFrame) -> None:
    draw_table(axes, table.astype(object).fillna("").map(lambda cell: shorten(str(cell), 24)))
