"""Draw a tree from left to right, a line for each leaf, so that long labels never collide."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from foldwise.output.style import BLUE, GREY, INK, PALE, lacking_letters, literal, series

# Lengths are in points.
_FONT, _LINE, _GAP = 7.5, 24.0, 7.0
_LEGIBLE_ENDS, _LEGIBLE_WIDTH = 40, 900
_LONGEST_LABEL = 70
_CURVE_WIDTH, _CURVE_HEIGHT = 48.0, 19.0


class Placed(NamedTuple):
    """A branch runs from its parent's fork at ``start`` to its own fork, or end, at ``end``."""

    branch: Any
    start: float
    end: float
    y: float
    parent_y: float
    condition: str
    ending: str  # empty where it forks


def lay_out(branches: list[Any], max_depth: int | None) -> list[Placed]:
    """Place the branches down to ``max_depth``, or as deep as stays legible."""
    if max_depth is not None:
        return _place(branches, max_depth)
    layout = _place(branches, 1)
    for depth in range(2, max(branch.depth for branch in branches) + 1):
        deeper = _place(branches, depth)
        height, width = _extent(deeper)
        if height > _LEGIBLE_ENDS * _LINE or width > _LEGIBLE_WIDTH:
            break
        layout = deeper
    return layout


def figure_size(layout: list[Placed]) -> tuple[float, float]:
    """The height and width in inches at which the text has its full size."""
    height, width = _extent(layout)
    return height / 72 + 0.1, width / 72 + 0.1


def draw_branches(ax: Axes, layout: list[Placed]) -> None:
    height, width = _extent(layout)
    ax.set(xlim=(0, width), ylim=(height - _LINE / 2, -_LINE / 2))
    ax.set_axis_off()
    ax.figure.figure.draw_without_rendering()
    room, points = ax.get_window_extent(), 72 / ax.figure.dpi
    scale = min(1, points * room.width / width, points * room.height / height)
    text: dict[str, Any] = {"fontsize": _FONT * scale, "color": INK, "in_layout": False}
    for branch, start, end, y, parent_y, condition, ending in layout:
        ax.plot([start, start, end], [parent_y, y, y], color=GREY, linewidth=0.8 * scale)
        ax.text(start + _GAP / 2, y - 1.5, literal(condition), va="bottom", **text)
        if curve := _curve_of(branch):
            _draw_curve(ax, curve, end, y, scale)
            ax.text(end + _CURVE_WIDTH + _GAP, y, literal(ending), va="center", **text)
        elif ending:
            look = series(branch.label)
            face = look["color"] if branch.leaves == 1 else "white"
            ax.plot(end, y, **look, markersize=6 * scale, markerfacecolor=face)
            ax.text(end + _GAP, y, literal(ending), va="center", **text)


def _curve_of(branch: Any) -> Any:
    return getattr(branch, "curve", None)  # The branches of older assessments have no such field.


def _draw_curve(ax: Axes, curve: Any, start: float, y: float, scale: float) -> None:
    """In a box that spans all the follow-up, and the chances from 0 to 1."""
    bottom, (times, chances) = y + _CURVE_HEIGHT / 2, map(np.array, curve)
    ax.fill_between([start, start + _CURVE_WIDTH], bottom - _CURVE_HEIGHT, bottom, fc=PALE, lw=0)
    across, up = start + _CURVE_WIDTH * times, bottom - _CURVE_HEIGHT * chances
    ax.step(across, up, where="post", color=BLUE, linewidth=scale)


def _place(branches: list[Any], max_depth: int) -> list[Placed]:
    shown = [branch for branch in branches if branch.depth <= max_depth]
    layout: list[Placed] = []
    latest: dict[int, int] = {}
    parents, ends = [], 0
    for at, branch in enumerate(shown):
        latest[branch.depth] = at
        parents.append(latest.get(branch.depth - 1, 0))
        start = layout[parents[at]].end if at else 0.0
        condition, ending = shortened(branch.condition), ""
        if branch.leaves == 1:
            ending = f"{shortened(branch.outcome)} ({branch.support})"
            ending += f" [{shortened(branch.counts)}]" if branch.counts else ""
        elif branch.depth == max_depth:
            ending = f"{branch.leaves:,} more leaves ({branch.support})"
        end = start + _length(condition) + 1.5 * _GAP
        layout.append(Placed(branch, start, end, ends * _LINE, 0.0, condition, ending))
        ends += bool(ending)
    # A fork lies midway between its two children.
    heights = [placed.y if placed.ending else 0.0 for placed in layout]
    for at in range(len(layout) - 1, 0, -1):
        heights[parents[at]] += heights[at] / 2
    return [
        placed._replace(y=y, parent_y=heights[parent])
        for placed, y, parent in zip(layout, heights, parents, strict=True)
    ]


def _extent(layout: list[Placed]) -> tuple[float, float]:
    ends = [placed for placed in layout if placed.ending]
    curves = _CURVE_WIDTH if any(_curve_of(end.branch) for end in ends) else 0
    return len(ends) * _LINE, curves + max(end.end + 2 * _GAP + _length(end.ending) for end in ends)


def shortened(text: str, longest: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= longest else f"{text[: longest - 25]} … {text[-22:]}"


def _length(text: str) -> float:
    """A letter that our font lacks is taken to be square, as those of Chinese are."""
    font, lacking = FontProperties(size=_FONT), lacking_letters(text)
    ours = "".join(letter for letter in text if letter not in lacking)
    width = text_to_path.get_text_width_height_descent(ours, font, ismath=False)[0]
    return 1.04 * width + _FONT * (len(text) - len(ours))
