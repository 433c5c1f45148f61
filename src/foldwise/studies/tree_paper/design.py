"""Which experiments each cell of the tree paper regresses."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from foldwise.experiments.setting import Setting, training_size

# What each reading multiplies the paper's stated sample sizes by.
READINGS = {"reconciled": 2, "as-stated": 1}

# The part of the config's ``paper`` that each table, and each figure of cells, reports.
TABLE_DESIGNS = {1: "shapes", 2: "shapes", 3: "shapes", 4: "noise", 5: "noise", 6: "sizes"}
FIGURE_DESIGNS = {7: "shapes", 8: "shapes", 9: "shapes", 10: "noise", 11: "noise", 12: "sizes"}
DESIGNS = tuple(dict.fromkeys(TABLE_DESIGNS.values()))

# The paper says that the other shapes behave alike, and shows none. These levels of noise test it.
_GEOMETRY_NOISE = (0.05, 0.3)

_Entry = tuple[str, str, Setting, int]


@dataclass(frozen=True)
class Cell:
    """A regression on the ``experiments`` of a setting that start at index ``first``."""

    row: str
    column: str
    setting: Setting
    first: int
    experiments: int


def cells(paper: Mapping[str, Any], design: str, reading: str) -> list[Cell]:
    """A design's cells in reading order. Those of one setting take their experiments in turn."""
    entries = {"shapes": _shapes, "noise": _noise, "sizes": _sizes, "normality": _normality}
    entries["geometry"] = _geometry
    used: Counter[Setting] = Counter()
    result = []
    for row, column, setting, experiments in entries[design](paper[design], READINGS[reading]):
        result.append(Cell(row, column, setting, used[setting], experiments))
        used[setting] += experiments
    return result


def settings(paper: Mapping[str, Any], design: str, reading: str) -> list[Setting]:
    return list(dict.fromkeys(cell.setting for cell in cells(paper, design, reading)))


def with_geometry(paper: Mapping[str, Any]) -> dict[str, Any]:
    """The design of Tables 4 and 5 for the other shapes too, where the relation is strong."""
    noise, (low, high) = paper["noise"], _GEOMETRY_NOISE
    problems = [name for name in paper["shapes"]["problems"] if name != noise["problem"]]
    levels = [p for p in noise["p"] if low <= p <= high]
    return {**paper, "geometry": {**noise, "problems": problems, "p": levels}}


def regressions(paper: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each design and reading that the audit regresses."""
    has_geometry = "geometry" in paper and cells(paper, "geometry", "reconciled")
    audited = [(design, reading) for reading in READINGS for design in DESIGNS]
    return audited + [("geometry", "reconciled")] * bool(has_geometry)


def experiments_needed(paper: Mapping[str, Any]) -> dict[Setting, int]:
    """Every setting of either reading, with the most experiments that any table takes from it."""
    needed: dict[Setting, int] = {}
    for design, reading in (*regressions(paper), ("normality", "as-stated")):
        for cell in cells(paper, design, reading):
            stop = cell.first + cell.experiments
            needed[cell.setting] = max(stop, needed.get(cell.setting, 0))
    return needed


def _shapes(design: Mapping[str, Any], scale: int) -> Iterator[_Entry]:
    for problem in design["problems"]:
        setting = Setting(problem, design["p"], scale * design["n_train"], scale * design["n_test"])
        for count in design["experiments"]:
            yield problem.capitalize(), str(count), setting, count


def _noise(design: Mapping[str, Any], scale: int) -> Iterator[_Entry]:
    sizes = scale * design["n_train"], scale * design["n_test"]
    for repeat in range(1, design["repeats"] + 1):
        for p in design["p"]:
            setting = Setting(design["problem"], p, *sizes)
            yield str(repeat), str(setting.p), setting, design["experiments"]


def _geometry(design: Mapping[str, Any], scale: int) -> Iterator[_Entry]:
    for problem in design["problems"]:
        for _, p, setting, count in _noise({**design, "problem": problem, "repeats": 1}, scale):
            yield problem.capitalize(), p, setting, count


def _sizes(design: Mapping[str, Any], scale: int) -> Iterator[_Entry]:
    for train, test in design["ratios"]:
        for total in design["totals"]:
            n_train = training_size(scale * total, train, test)
            setting = Setting(design["problem"], design["p"], n_train, scale * total - n_train)
            yield f"{train}:{test}", str(total), setting, design["experiments"]


def _normality(design: Mapping[str, Any], scale: int) -> Iterator[_Entry]:
    """The paper spells out both of Figure 4's sizes, so no reading scales them."""
    setting = Setting(design["problem"], design["p"], design["n_train"], design["n_test"])
    yield "", "", setting, design["experiments"]
