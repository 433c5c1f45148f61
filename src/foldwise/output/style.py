"""The one look of every figure, and saving with the same bytes on every rebuild."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

# Okabe and Ito's colour-blind safe palette. Series differ by marker and dashes too.
BLUE, VERMILION, GREEN = "#0072B2", "#D55E00", "#009E73"
PURPLE, ORANGE, SKY = "#CC79A7", "#E69F00", "#56B4E9"
INK, GREY, PALE = "#222222", "#767676", "#E6E6E6"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
DASHES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 2)))
COLOUR_MAP = "cividis"

# A journal's full text width, in inches.
WIDTH = 7.0

_SETTINGS: dict[Any, Any] = {
    "axes.labelsize": 9,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9,
    "figure.titlesize": 9,
    "font.size": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.hashsalt": "foldwise",
}
_UNDATED: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw in the shared style, whatever the user's matplotlibrc says. Works as ``@styled()``."""
    with style.context("default"), mpl.rc_context(_SETTINGS):
        yield


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """A figure that needs no pyplot and no display. Call it under `styled`."""
    return Figure(figsize=(width, height), layout="constrained")


def series(index: int) -> dict[str, Any]:
    """The colour, marker and dashes of the ``index``-th series of a plot."""
    at = index % len(COLOURS)
    return {"color": COLOURS[at], "marker": MARKERS[at], "linestyle": DASHES[at]}


def legend(figure: Figure, side: str, columns: int, **look: Any) -> None:
    """Give the figure its first panel's legend, outside on the ``upper`` or ``lower`` side."""
    handles, labels = figure.axes[0].get_legend_handles_labels()
    look["loc"] = f"outside {side} center"
    figure.legend(handles, labels, ncols=columns, **look)


def literal(text: object) -> str:
    """A user's text as a label, in which dollar signs do not start mathematics."""
    return str(text).replace("$", r"\$")


def wrapped(text: object, width: int) -> str:
    """A user's text as a label of at most four lines."""
    # A legend hides a label that starts with an underscore.
    label = literal(fill(str(text), width, max_lines=4, placeholder=" …"))
    return f" {label}" if label.startswith("_") else label


def most_lines(labels: Iterable[str]) -> int:
    return max(label.count("\n") + 1 for label in labels)


def shade_alternate_rows(ax: Axes, rows: int) -> None:
    """Bands lead the eye from a row's label, so the rows need no ticks."""
    for row in range(0, rows, 2):
        ax.axhspan(row - 0.5, row + 0.5, color=PALE, alpha=0.5, linewidth=0)
    ax.tick_params("y", length=0)


def render(figure: Figure, kind: str) -> bytes:
    """The figure as ``pdf``, ``png`` or ``svg``."""
    buffer, fonts = io.BytesIO(), mpl.rcParamsDefault["svg.fonttype"]
    with styled(), warnings.catch_warnings():
        if kind == "svg" and lacking_letters("".join(x.get_text() for x in figure.findobj(Text))):
            fonts = "none"  # Text stays text, and the browser finds a font.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        with mpl.rc_context({"svg.fonttype": fonts}):
            figure.savefig(buffer, format=kind, metadata=_UNDATED[kind])
    return buffer.getvalue()


def lacking_letters(text: str) -> set[str]:
    """The letters that the figures' font cannot draw."""
    font = get_font(findfont(FontProperties()))
    return {letter for letter in set(text) - {"\n"} if not font.get_char_index(ord(letter))}


@styled()
def save_figure(figure: Figure, path: Path) -> None:
    """Write the figure in the format of the path's suffix."""
    path.write_bytes(render(figure, path.suffix[1:]))
    # The next format keeps this layout, which takes as long as the drawing. None asks the
    # style, which has no engine. With "none", saving would still draw everything twice.
    figure.set_layout_engine(None)
