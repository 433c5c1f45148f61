import numpy as np
import pytest

from foldwise.studies.tree_paper.design import TABLE_DESIGNS
from foldwise.studies.tree_paper.published import published_cells
from foldwise.studies.tree_paper.tables import describe, table


@pytest.mark.parametrize(
    ("number", "shape", "row", "column", "text"),
    [
        (1, (3, 9), "Rectangle", "50", "0.635 (0.703)"),
        (1, (3, 9), "Rectangle", "Mean", "0.759 (0.766)"),
        (1, (3, 9), "Circle", "Stdev", "0.017 (0.020)"),
        (2, (3, 7), "Rectangle", "200", "-0.00174 (0.108)"),
        (3, (3, 9), "Circle", "Mean", "0.432"),
        (4, (7, 7), "S.D.", "0.3", "0.126 (0.133)"),
        (5, (7, 7), "Average", "0.4", "0.093"),
        (6, (7, 7), "1:3", "Average", "0.479 (0.475)"),
        (6, (7, 7), "S.D.", "100", "0.156 (0.161)"),
    ],
)
def test_the_published_cells_give_the_published_table(saved, number, shape, row, column, text):
    made = table(saved(published_cells(TABLE_DESIGNS[number], "reconciled")), number).table
    made = made.set_index(made.columns[0])
    assert made.shape == shape
    assert made.loc[row, column] == text


def test_an_undefined_value_is_named_and_left_out_of_the_mean(saved):
    cells = published_cells("noise", "reconciled")
    cells.loc[0, "r2"] = np.nan
    column = table(saved(cells), 5).table["0.01"]
    assert column[0] == "n/a"
    assert float(column[5]) == pytest.approx(np.mean([0.390, 0.241, 0.309, 0.342]), abs=6e-4)


def test_captions_state_true_sizes():
    assert "200 training + 200 test" in describe(published_cells("shapes", "reconciled"))
    assert "totals of 100 to 500" in describe(published_cells("sizes", "as-stated"))
