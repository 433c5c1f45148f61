"""The published series, and the settings that tell their sizes."""

from dataclasses import dataclass, replace

from foldwise.experiments.setting import Setting
from foldwise.studies.tree_paper.design import DESIGNS, Cell, cells, printed

# A scale multiplies the stated sizes. The search covers these, in steps of √2.
SCALES = [2 ** (step / 2) for step in range(-2, 6)]
# Series that are simulated at a known scale, off that grid, to check the estimator.
CHECKS = {"rectangle": 3.0, "circle": 1.2, "p = 0.2": 2.5, "1:2": 1.2}
_TABLES = {"shapes": "1 and 3", "noise": "4 and 5", "sizes": "6"}
# A row of Table 6 is described by its cell at the total of the other tables.
_USUAL_TOTAL = 200
# Ten folds need about so many training points.
_FEWEST = 12
# The training and test sizes that are tried for the two shapes whose reading is open.
_CANDIDATES = (100, 100), (150, 150), (200, 200), (100, 300)


@dataclass(frozen=True)
class Series:
    """Cells at their stated sizes, which one scale should explain."""

    name: str
    design: str
    cells: list[Cell]

    @property
    def tables(self) -> str:
        return _TABLES[self.design]

    @property
    def stated_n(self) -> int:
        settings = (cell.setting for cell in self.cells)
        return next(s.n_train for s in settings if s.n_train + s.n_test == _USUAL_TOTAL)

    def grid(self) -> list[Setting]:
        """Its split, from the least scale of its cells to the greatest."""
        sizes = [cell.setting.n_train for cell in self.cells]
        ratio = sum(cell.setting.n_test for cell in self.cells) / sum(sizes)
        low, high = max(min(sizes) * SCALES[0] / 1.4, _FEWEST), max(sizes) * SCALES[-1] * 1.4
        steps = (round(100 * 2 ** (step / 2)) for step in range(-10, 20))
        first = self.cells[0].setting
        return [
            replace(first, n_train=n, n_test=round(ratio * n)) for n in steps if low <= n < high
        ]

    def scaled(self, scale: float) -> list[Cell]:
        def grown(stated: Setting) -> Setting:
            n_train, n_test = round(scale * stated.n_train), round(scale * stated.n_test)
            return replace(stated, n_train=n_train, n_test=n_test)

        return [replace(cell, setting=grown(cell.setting)) for cell in self.cells]


def published_series() -> list[Series]:
    """A shape of Tables 1 and 3, a column of Tables 4 and 5, and a row of Table 6."""
    found: dict[tuple[str, str], list[Cell]] = {}
    for design in DESIGNS:
        for cell in cells(printed()["paper"], design, "as-stated"):
            name = f"p = {cell.column}" if design == "noise" else cell.row.lower()
            found.setdefault((name, design), []).append(cell)
    return [Series(name, design, its_cells) for (name, design), its_cells in found.items()]


def candidate_settings() -> list[Setting]:
    p = printed()["paper"]["shapes"]["p"]
    return [Setting(shape, p, *sizes) for shape in ("circle", "triangle") for sizes in _CANDIDATES]


def experiments_needed(experiments: int, checks: int) -> dict[Setting, int]:
    every = published_series()
    needed = {setting: experiments for series in every for setting in series.grid()}
    needed |= dict.fromkeys(candidate_settings(), 3 * experiments)
    for series in (series for series in every if series.name in CHECKS):
        for cell in series.scaled(CHECKS[series.name]):
            count = checks * (cell.first + cell.experiments)
            needed[cell.setting] = max(count, needed.get(cell.setting, 0))
    return needed
