"""Which experiments each cell of the tree paper regresses."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from foldwise.experiments.procedure import Columns
from foldwise.experiments.setting import Setting, training_size
from foldwise.problems.spec import read_problem


class Reading(NamedTuple):
    """A way to take the paper's words: which column is its e2B, and how large its samples were."""

    test_error: str
    # What the stated sizes are multiplied by: as a rule, and for the rectangle of Tables 1 to 5.
    usual_scale: int
    rectangle_scale: int

    def scale(self, design: str, problem: str) -> int:
        is_tied_to_400 = problem == "rectangle" and design != "sizes"
        return self.rectangle_scale if is_tied_to_400 else self.usual_scale

    def applied(self, rows: Columns) -> Columns:
        """The rows, with this reading's test error as ``e2_test``."""
        return rows | {"e2_test": rows[self.test_error]}


CLOSEST = "fold-trees"
READINGS = {
    CLOSEST: Reading("e2_test_folds", 1, 2),
    "reconciled": Reading("e2_test", 2, 2),
    "as-stated": Reading("e2_test", 1, 1),
}

# The part of the config's ``paper`` that each table, and each figure of cells, reports.
TABLE_DESIGNS = {1: "shapes", 2: "shapes", 3: "shapes", 4: "noise", 5: "noise", 6: "sizes"}
FIGURE_DESIGNS = {7: "shapes", 8: "shapes", 9: "shapes", 10: "noise", 11: "noise", 12: "sizes"}
DESIGNS = tuple(dict.fromkeys(TABLE_DESIGNS.values()))

# The paper says that the other shapes behave alike, and shows none. The design "others" tests that
# as the paper would have, and "geometry" at the levels of noise where the relation is strong.
_GEOMETRY_NOISE = (0.05, 0.3)
# The other shapes, grown about the square's centre to the rectangle's area of 0.3.
_SIDE = 0.6**0.5 / 2
_AS_LARGE = {
    "circle": {"name": "circle", "radius": round((0.3 / math.pi) ** 0.5, 4)},
    "triangle": {
        "name": "polygon",
        "corners": [
            [round(0.5 + x * _SIDE, 4), round(0.5 + y * _SIDE, 4)]
            for x, y in ((-1, -1), (1, -1), (0, 1))
        ],
    },
}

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
    entries |= {"others": _other_shapes, "geometry": _other_shapes}
    used: Counter[Setting] = Counter()
    result = []
    for row, column, setting, experiments in entries[design](paper[design], READINGS[reading]):
        result.append(Cell(row, column, setting, used[setting], experiments))
        used[setting] += experiments
    return result


def settings(paper: Mapping[str, Any], design: str, reading: str) -> list[Setting]:
    return list(dict.fromkeys(cell.setting for cell in cells(paper, design, reading)))


def with_geometry(paper: Mapping[str, Any]) -> dict[str, Any]:
    """The design of Tables 4 and 5 for the other shapes too, and for them at an equal area."""
    noise, (low, high) = paper["noise"], _GEOMETRY_NOISE
    others = [name for name in paper["shapes"]["problems"] if name != noise["problem"]]
    grown = [_AS_LARGE[name] for name in others] if noise["problem"] == "rectangle" else []
    levels = [p for p in noise["p"] if low <= p <= high]
    return {
        **paper,
        "others": {**noise, "problems": others},
        "geometry": {**noise, "problems": others + grown, "p": levels},
    }


def shape_of(problem: str) -> str:
    """The name of one of the paper's shapes, at either area."""
    grown = {read_problem(entry).text: name for name, entry in _AS_LARGE.items()}
    return grown.get(problem, problem)


def regressions(paper: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each design and reading that the audit regresses."""
    further = ("others", CLOSEST), ("geometry", "reconciled")
    audited = [(design, reading) for reading in READINGS for design in DESIGNS]
    return audited + [pair for pair in further if pair[0] in paper and cells(paper, *pair)]


def experiments_needed(paper: Mapping[str, Any]) -> dict[Setting, int]:
    """Every setting of any reading, with the most experiments that any table takes from it."""
    needed: dict[Setting, int] = {}
    for design, reading in (*regressions(paper), ("normality", "as-stated")):
        for cell in cells(paper, design, reading):
            stop = cell.first + cell.experiments
            needed[cell.setting] = max(stop, needed.get(cell.setting, 0))
    return needed


def _shapes(design: Mapping[str, Any], reading: Reading) -> Iterator[_Entry]:
    for problem in design["problems"]:
        scale = reading.scale("shapes", problem)
        setting = Setting(problem, design["p"], scale * design["n_train"], scale * design["n_test"])
        for count in design["experiments"]:
            yield problem.capitalize(), str(count), setting, count


def _noise(design: Mapping[str, Any], reading: Reading) -> Iterator[_Entry]:
    scale = reading.scale("noise", design["problem"])
    sizes = scale * design["n_train"], scale * design["n_test"]
    for repeat in range(1, design["repeats"] + 1):
        for p in design["p"]:
            setting = Setting(design["problem"], p, *sizes)
            yield str(repeat), str(setting.p), setting, design["experiments"]


def _other_shapes(design: Mapping[str, Any], reading: Reading) -> Iterator[_Entry]:
    for problem in design["problems"]:
        for _, p, setting, count in _noise({**design, "problem": problem, "repeats": 1}, reading):
            yield shape_of(setting.problem).capitalize(), p, setting, count


def _sizes(design: Mapping[str, Any], reading: Reading) -> Iterator[_Entry]:
    scale = reading.scale("sizes", design["problem"])
    for train, test in design["ratios"]:
        for total in design["totals"]:
            n_train = training_size(scale * total, train, test)
            setting = Setting(design["problem"], design["p"], n_train, scale * total - n_train)
            yield f"{train}:{test}", str(total), setting, design["experiments"]


def _normality(design: Mapping[str, Any], reading: Reading) -> Iterator[_Entry]:
    """The paper spells out both of Figure 4's sizes, so no reading scales them."""
    setting = Setting(design["problem"], design["p"], design["n_train"], design["n_test"])
    yield "", "", setting, design["experiments"]


@cache
def printed() -> dict[str, Any]:
    """The design and the values that the paper prints."""
    return YAML(typ="safe", pure=True).load(Path(__file__).with_name("printed.yaml"))
