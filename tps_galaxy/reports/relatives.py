"""The figures of `tps relatives`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

from tps_galaxy.io.output import FilePath
from tps_galaxy.kinship.relatives import FEWEST_SNPS, Relatives
from tps_galaxy.reports.drawing import BLUE, GREEN, GREY, ORANGE, RED
from tps_galaxy.reports.lettering import shorten
from tps_galaxy.reports.pages import open_report

# Each degree's colour, and the band of kinship that is nearest to it.
_BANDS = {
    "identical": (RED, 0.356, 0.55),
    "first": (BLUE, 0.178, 0.356),
    "second": (ORANGE, 0.089, 0.178),
    "third": (GREEN, 0.045, 0.089),
}
_MOST_FAMILIES, _MOST_MEMBERS, _MOST_POINTS = 12, 30, 5000


def write_relatives_report(relatives: Relatives, path: FilePath) -> None:
    families = [pairs for name, pairs in relatives.table.groupby("family") if name]
    shown = sorted(families, key=len, reverse=True)[:_MOST_FAMILIES]
    with open_report(path) as report:
        caption = (
            f"Compared {relatives}. Each point is a pair; of very many unrelated or "
            "undecided pairs, some are drawn. A degree needs enough SNPs to rule out chance."
        )
        with report.page("Kinship against shared SNPs", caption, height=0.5) as figure:
            _draw_pairs(figure.subplots(), relatives)
        if shown:
            caption = (
                f"Each square is a pair: = is one person, and a number is the degree. The {_MOST_FAMILIES} "
                f"largest families are drawn, with up to {_MOST_MEMBERS} people. The table has every pair."
            )
            columns = min(len(shown), 2 + (len(shown) > 6))
            rows = -(-len(shown) // columns)
            title = f"Families found: {len(families):,}"
            with report.page(title, caption, height=min(1, 0.2 + 0.27 * rows)) as figure:
                for place, pairs in enumerate(shown, start=1):
                    _draw_family(figure.add_subplot(rows, columns, place), pairs, width=330 / columns)


def _draw_pairs(axes: Axes, relatives: Relatives) -> None:
    by_degree = dict(list(relatives.table.groupby("degree"))) | {"unrelated": relatives.unrelated}
    for degree, (colour, low, high) in _BANDS.items():
        axes.axhspan(low, high, color=colour, alpha=0.1, lw=0)
        axes.text(
            1.01, (low + high) / 2, degree, color=colour, va="center", transform=axes.get_yaxis_transform()
        )
    styles = {"unrelated": "#BBBBBB", "undecided": "none"} | {name: band[0] for name, band in _BANDS.items()}
    for degree, colour in styles.items():
        if (pairs := by_degree.get(degree)) is not None:
            pairs = pairs.iloc[:: len(pairs) // _MOST_POINTS + 1]
            edges = GREY if colour == "none" else "none"
            label = f"{degree} ({relatives.counts[degree]:,})"
            axes.scatter(
                pairs["snps_used"],
                pairs["kinship"].clip(-0.3),
                14,
                colour,
                edgecolors=edges,
                lw=0.4,
                label=label,
            )
    snps = [FEWEST_SNPS, *relatives.table["snps_used"].clip(10), *relatives.unrelated["snps_used"]]
    axes.set(
        xlim=(min(snps) / 1.5, max(snps) * 1.5), ylim=(-0.31, 0.55), xlabel="Shared SNPs", ylabel="Kinship"
    )
    axes.set_xscale("log")
    axes.axvline(FEWEST_SNPS, color=GREY, lw=0.8, ls=":", label="fewest SNPs for a call")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4)


def _draw_family(axes: Axes, pairs: pd.DataFrame, width: float) -> None:
    """A square for each pair. `width` is the room for them, in points."""
    members = pd.Index(sorted(pd.concat([pairs["id1"], pairs["id2"]]).value_counts().index[:_MOST_MEMBERS]))
    size = min(8, 0.6 * width / len(members))
    ends = np.sort([members.get_indexer(pairs[column]) for column in ("id1", "id2")], axis=0)
    for column, row, degree in zip(*ends, pairs["degree"], strict=True):
        if column >= 0:
            axes.bar(column, 0.92, 0.92, row - 0.46, color=_BANDS[degree][0])
            mark = "=123"[list(_BANDS).index(degree)]
            axes.text(column, row, mark, color="white", ha="center", va="center", fontsize=size)
    names, last = [shorten(name, 18) for name in members], max(len(members), 6)
    axes.spines["bottom"].set_position(("data", len(names) - 0.5))
    axes.set_xticks(range(len(names) - 1), names[:-1], rotation=90, fontsize=size)
    axes.set_yticks(range(1, len(names)), names[1:], fontsize=size)
    axes.set(xlim=(-0.5, last - 1.5), ylim=(last - 0.5, 0.5), aspect=1, frame_on=False)
    axes.set_title(shorten(pairs["family"].iloc[0]))
