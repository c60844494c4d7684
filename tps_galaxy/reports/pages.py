"""The page, style and colours that all reports share."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from tps_galaxy.io.output import FilePath, replacing
from tps_galaxy.version import __version__

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, SKY, PURPLE, YELLOW = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00"),
    *("#56B4E9", "#CC79A7", "#F0E442"),
)
GREY = "#777777"
_PALETTE = (
    BLUE,
    ORANGE,
    GREEN,
    RED,
    SKY,
    PURPLE,
    YELLOW,
    "#332288",
    "#882255",
    "#999933",
    "#44AA99",
    "#000000",
)
_A4_INCHES = (8.27, 11.69)
_CAPTION_CHARACTERS = 125


def colours(count: int) -> list[str]:
    return [_PALETTE[index % len(_PALETTE)] for index in range(count)]


def shorten(text: str, width: int = 30) -> str:
    """Long text loses its middle, since IDs often differ at either end."""
    return (
        text if len(text) <= width else f"{text[: width // 2]}…{text[len(text) + width // 2 + 1 - width :]}"
    )


@dataclass(frozen=True)
class Report:
    _pdf: PdfPages
    _note: str

    @contextmanager
    def page(self, title: str, caption: str = "", *, height: float = 1.0) -> Iterator[Figure]:
        """Yield a figure as wide as A4, and `height` times as tall. The caption says how to read it."""
        figure = Figure(figsize=(_A4_INCHES[0], _A4_INCHES[1] * height), layout="constrained")
        figure.get_layout_engine().set(w_pad=0.12, h_pad=0.1)  # type: ignore[union-attr, call-arg]
        figure.suptitle(title, x=0.02, ha="left", fontsize=13, fontweight="bold")
        paragraphs = (caption, f"tps-galaxy {__version__}. {self._note}")
        footer = [line for text in paragraphs for line in textwrap.wrap(text, _CAPTION_CHARACTERS)]
        figure.supxlabel("\n".join(footer), x=0.02, ha="left", fontsize=8, color="#444444")
        yield figure
        self._pdf.savefig(figure, dpi=200)


@contextmanager
def open_report(path: FilePath, note: str = "") -> Iterator[Report]:
    """A PDF to add pages to. `note` stands at the foot of each."""
    style = {
        "font.size": 8.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "text.parse_math": False,  # An ID such as $x$ is text.
    }
    with (
        replacing(path) as temporary,
        matplotlib.rc_context(style),  # type: ignore[arg-type]
        warnings.catch_warnings(),
        temporary.open("wb") as file,
        PdfPages(file, metadata={"CreationDate": None}) as pdf,
    ):
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield Report(pdf, note)


def draw_table(axes: Axes, table: pd.DataFrame, widths: Sequence[float] | None = None) -> None:
    """Fill the axes, from the top, with a short table whose cells are already formatted."""
    axes.set_axis_off()
    if table.empty:
        return
    drawn = axes.table(
        table.astype(str).to_numpy(), colLabels=list(table), colWidths=widths, loc="upper left"
    )
    drawn.auto_set_font_size(False)
    for (row, _), cell in drawn.get_celld().items():
        cell.set(linewidth=0.4, edgecolor="#BBBBBB")
        cell.visible_edges = "B"
        cell.PAD = 0.02
        cell.set_text_props(fontsize=7.5, ha="left", fontweight="normal" if row else "bold")
