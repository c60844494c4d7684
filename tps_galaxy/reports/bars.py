"""The stacked bar plot of ancestry shares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tps_galaxy.arrays import Floats, Ints, Strings
from tps_galaxy.errors import how_many
from tps_galaxy.reports.drawing import colours
from tps_galaxy.reports.lettering import shorten

_MOST_LABELS = 50
_DATE_TICKS = 9
_MOST_VECTOR_BARS = 1000


def draw_bars(
    axes: Axes,
    shares: Floats,
    *,
    names: Sequence[str],
    dates: Floats | None = None,
    groups: Strings | None = None,
    ids: Strings | None = None,
    order: Ints | None = None,
    legend: bool = True,
) -> Ints:
    """Draw one bar per sample, sorted by date if given, or else by group, or else by ancestry.

    Returns the samples' order, which another plot can take as `order`. A row of NaN is left blank.
    """
    shares, count = np.nan_to_num(shares), len(shares)
    order = _order(shares, dates, groups) if order is None else order
    tops = np.cumsum(shares[order], axis=1).T
    # Each layer is painted from zero over the taller ones, which leaves no seams.
    layers = [
        axes.fill_between(
            np.arange(count + 1),
            np.append(top, top[-1]),
            step="post",
            color=colour,
            linewidth=0,
            zorder=-number,
            rasterized=count > _MOST_VECTOR_BARS,
        )
        for number, (top, colour) in enumerate(zip(tops, colours(len(names)), strict=True))
    ]
    axes.set(xlim=(0, max(count, 8)), ylim=(0, 1), ylabel="Share", xticks=[])
    axes.spines["bottom"].set_bounds(0, count)
    if count <= _MOST_LABELS:
        axes.vlines(np.arange(1, count), 0, 1, color="white", linewidth=0.6)
    if ids is not None and count <= _MOST_LABELS:
        labels = [shorten(ids[sample], 24) + _detail(sample, dates, groups) for sample in order]
        axes.set_xticks(np.arange(count) + 0.5, labels, rotation=90, fontsize=7)
    elif dates is not None:
        _mark_dates(axes, dates[order])
    elif groups is not None:
        _mark_groups(axes, groups[order])
    else:
        axes.set_xlabel(f"{how_many(count, 'sample')}, by their largest component")
    if legend:
        labels = [shorten(name, 22) for name in names]
        columns = -(-len(names) // 17)
        axes.legend(
            layers, labels, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, fontsize=7, reverse=True
        )
    return order


def _order(shares: Floats, dates: Floats | None, groups: Strings | None) -> Ints:
    keys = [-shares.max(axis=1), shares.argmax(axis=1)]
    if dates is not None:
        keys.append(-dates)
    elif groups is not None:
        # Groups of like ancestry stand together.
        codes = pd.factorize(groups)[0]
        means = pd.DataFrame(shares).groupby(codes).transform("mean").to_numpy()
        keys += [codes, -means.max(axis=1), means.argmax(axis=1), groups == ""]
    return np.lexsort(keys)


def _detail(sample: int, dates: Floats | None, groups: Strings | None) -> str:
    if dates is not None:
        return f", {dates[sample]:,.0f} BP" if np.isfinite(dates[sample]) else ""
    return f", {shorten(groups[sample], 20)}" if groups is not None and groups[sample] else ""


def _mark_dates(axes: Axes, dates: Floats) -> None:
    ticks = np.unique(np.linspace(0, len(dates) - 1, _DATE_TICKS).astype(int))
    labels = [f"{date:,.0f}" if np.isfinite(date) else "undated" for date in dates[ticks]]
    axes.set_xticks(ticks + 0.5, labels)
    axes.set_xlabel(f"{how_many(len(dates), 'sample')}, oldest first (years BP)")


def _mark_groups(axes: Axes, groups: Strings) -> None:
    """Name the largest groups, as far as their labels have room."""
    firsts = np.flatnonzero(np.append(True, groups[1:] != groups[:-1]))
    sizes = np.diff(firsts, append=len(groups))
    middles, room = firsts + sizes / 2, len(groups) / _MOST_LABELS
    named: list[int] = []
    for group in np.argsort(-sizes, kind="stable"):
        if (np.abs(middles[named] - middles[group]) >= room).all():
            named.append(group)
    labels = [shorten(groups[firsts[group]] or "no population", 24) for group in named]
    axes.set_xticks(middles[named], labels, rotation=90, fontsize=7)
    if len(firsts) <= 2 * _MOST_LABELS:
        axes.vlines(firsts[1:], 0, 1, color="white", linewidth=0.6)
    if len(named) < len(firsts):
        axes.set_xlabel(f"{len(firsts):,} populations, of which {len(named)} are named")
