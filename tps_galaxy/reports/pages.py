"""The pages and the style that all reports share."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from tps_galaxy.errors import log
from tps_galaxy.io.output import FilePath, all_or_nothing, replacing
from tps_galaxy.reports.drawing import INK
from tps_galaxy.reports.lettering import CODE_MARK, font_families
from tps_galaxy.version import __version__

_A4_INCHES = (8.27, 11.69)
_CAPTION_CHARACTERS = 125
_LINES_PER_PAGE, _POINTS_PER_LINE = 62, 11.5
_CODES_NOTE = (
    f"{CODE_MARK}…› is the Unicode number of a character that no installed font can draw. The tables "
    "have the text itself. For Chinese, install the font Noto Sans CJK."
)


@dataclass
class Report:
    """The pages of a PDF, all A4; or, without `_pdf`, one image file for each figure."""

    _path: Path
    _pdf: PdfPages | None
    _note: str
    _images: list[Path] = field(default_factory=list)

    @contextmanager
    def page(self, title: str, caption: str = "", *, height: float = 1.0) -> Iterator[Figure]:
        """Yield a figure as wide as A4, and `height` times as tall. The caption says how to read it."""
        figure = Figure(figsize=(_A4_INCHES[0], _A4_INCHES[1] * min(height, 1)), layout="constrained")
        figure.get_layout_engine().set(w_pad=0.12, h_pad=0.1)  # type: ignore[union-attr, call-arg]
        figure.suptitle(title, x=0.02, ha="left", fontsize=13, fontweight="bold")
        footer = figure.supxlabel("\n".join(self._footer(caption)), x=0.02, ha="left", fontsize=8, color=INK)
        yield figure
        if any(CODE_MARK in text.get_text() for text in figure.findobj(Text)):
            footer.set_text("\n".join(self._footer(f"{caption} {_CODES_NOTE}".strip())))
        self._save(figure)

    def text(self, title: str, paragraphs: Sequence[str], *, indent: str = "") -> None:
        """Add as many pages as the paragraphs need; an empty one is a gap. Images have no such pages."""
        if self._pdf is None:
            return
        pages: list[list[str]] = [[]]
        for text in paragraphs:
            lines = _wrap(text, indent) or [""]
            if len(pages[-1]) + len(lines) > _LINES_PER_PAGE:
                pages.append([])
            pages[-1] += lines
        for lines in pages:
            footer = self._footer(_CODES_NOTE if any(CODE_MARK in line for line in lines) else "")
            figure = Figure(figsize=_A4_INCHES)
            figure.text(0.02, 0.978, title, fontsize=13, fontweight="bold")
            figure.add_artist(_Lines(lines, top=_A4_INCHES[1] * 72 - 42))
            figure.add_artist(_Lines(footer, top=len(footer) * _POINTS_PER_LINE, colour=INK))
            self._save(figure)

    def _footer(self, caption: str) -> list[str]:
        return _wrap(caption) + _wrap(f"tps-galaxy {__version__}. {self._note}")

    def _save(self, figure: Figure) -> None:
        if self._pdf is not None:
            width, height = figure.get_size_inches()
            sheet = Bbox.from_extents(0, height - _A4_INCHES[1], width, height)
            self._pdf.savefig(figure, dpi=200, bbox_inches=sheet)
            return
        number, kind = len(self._images) + 1, self._path.suffix[1:].lower()
        self._images.append(
            self._path.with_stem(f"{self._path.stem}.page{number}" if number > 1 else self._path.stem)
        )
        with replacing(self._images[-1]) as temporary:
            figure.savefig(temporary, format=kind, dpi=300, metadata={"Date": None})


class _Lines(Artist):
    """Lines on a PDF page, from `top` in points.

    A report may list thousands of samples, and measuring and shaping would take most of its time. So lines
    are not measured, and those in Western letters use a font that PDF readers have built in.
    """

    def __init__(self, lines: Sequence[str], *, top: float, colour: str = "black") -> None:
        super().__init__()
        self._lines, self._top, self._colour = lines, top, colour

    def draw(self, renderer: RendererBase) -> None:
        style = renderer.new_gc()
        style.set_foreground(self._colour)
        western = [line.encode("cp1252", "replace").decode("cp1252") == line for line in self._lines]
        for built_in, font in (
            (True, FontProperties(family="Helvetica", weight="medium", size=9)),
            (False, FontProperties(size=8)),
        ):
            with matplotlib.rc_context({"pdf.use14corefonts": built_in}):
                for row, line in enumerate(self._lines):
                    if line and western[row] == built_in:
                        renderer.draw_text(style, 12, self._top - row * _POINTS_PER_LINE, line, font, 0)
        style.restore()


def _wrap(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(text, _CAPTION_CHARACTERS, subsequent_indent=indent, break_on_hyphens=False)


@contextmanager
def open_report(path: FilePath, note: str = "") -> Iterator[Report]:
    """A report to add pages to. `note` stands at the foot of each.

    It is a PDF, unless `path` ends in .svg or .png: then `x.png` is the first figure, `x.page2.png` the next.
    """
    style = {
        "font.family": font_families(),
        "font.size": 8.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": "tps-galaxy",  # The same figure gives the same file.
        "text.parse_math": False,  # An ID such as $x$ is text.
    }
    with all_or_nothing(), matplotlib.rc_context(style), ExitStack() as stack:  # type: ignore[arg-type]
        pdf = None
        if Path(path).suffix.lower() not in (".svg", ".png"):
            file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
            pdf = stack.enter_context(PdfPages(file, metadata={"CreationDate": None}))
        report = Report(Path(path), pdf, note)
        yield report
    if len(report._images) > 1:
        log.info(f"The report has {len(report._images)} figures: {path} to {report._images[-1]}")
