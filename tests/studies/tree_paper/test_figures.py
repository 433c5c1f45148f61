import numpy as np
import pytest

from foldwise.output.style import render
from foldwise.studies.tree_paper.design import FIGURE_DESIGNS
from foldwise.studies.tree_paper.figures.cells import of_cells
from foldwise.studies.tree_paper.published import published_cells

pytestmark = pytest.mark.filterwarnings("error")


def regenerated(number, **changes):
    cells = published_cells(FIGURE_DESIGNS[number], "reconciled")
    cells = cells.assign(slope=0.25, slope_origin=0.25, r2=0.25).assign(**changes)
    shifts = {"estimate": 0, "low": -0.1, "high": 0.1}
    names = "slope", "slope_origin", "r2"
    bands = {f"{s}_{part}": cells[s] + shift for s in names for part, shift in shifts.items()}
    return cells.assign(**bands)


def labels(drawn):
    legends = [text.get_text() for legend in drawn.figure.legends for text in legend.get_texts()]
    return legends + [ax.get_title() for ax in drawn.figure.axes]


@pytest.mark.parametrize("number", FIGURE_DESIGNS)
def test_a_figure_shows_both_sources_and_its_true_sizes(saved, number):
    drawn = of_cells(saved(regenerated(number)), number)
    assert {"Regenerated", "Published"} <= set(labels(drawn))
    assert set(drawn.numbers.iloc[:, 7]) == {0.25}
    assert drawn.numbers.iloc[:, 8].notna().all()
    assert drawn.title and not drawn.figure.get_suptitle()
    assert ("200 to 1000" if number == 12 else "200 training + 200 test") in drawn.caption


@pytest.mark.parametrize("number", FIGURE_DESIGNS)
@pytest.mark.parametrize("count", [1, 100])
def test_another_design_with_undefined_values_is_drawn_without_the_paper(saved, number, count):
    undefined = dict.fromkeys(("slope", "slope_origin", "r2"), np.nan)
    drawn = of_cells(saved(regenerated(number, folds=5, **undefined)[:count]), number)
    assert "Published" not in labels(drawn)
    assert render(drawn.figure, "svg").endswith(b"</svg>\n")
