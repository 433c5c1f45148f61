from pathlib import Path

import pytest
import yaml

from foldwise import simulate
from foldwise.experiments.setting import Setting
from foldwise.studies.tree_paper.design import (
    DESIGNS,
    READINGS,
    cells,
    experiments_needed,
    printed,
    settings,
    shape_of,
    with_geometry,
)

PAPER = printed()["paper"]


def test_the_default_config_is_the_published_design():
    config = yaml.safe_load((Path(__file__).parents[3] / "config.yaml").read_bytes())
    assert (config["paper"], config["folds"]) == (PAPER, printed()["folds"])


@pytest.mark.parametrize("reading", READINGS)
@pytest.mark.parametrize("design", DESIGNS)
def test_no_two_cells_share_an_experiment(design, reading):
    # Equal ratios make two rows of Table 6 draw from one setting.
    paper = PAPER | {"sizes": PAPER["sizes"] | {"ratios": [[1, 1], [2, 2], [1, 3]]}}
    used = [
        (cell.setting, index)
        for cell in cells(paper, design, reading)
        for index in range(cell.first, cell.first + cell.experiments)
    ]
    assert len(used) == len(set(used))
    needed = experiments_needed(paper)
    assert all(index < needed[setting] for setting, index in used)


@pytest.mark.parametrize(
    ("reading", "row", "column", "sizes"),
    [
        ("as-stated", "1:2", "300", (100, 200)),
        ("reconciled", "1:2", "300", (200, 400)),
        ("fold-trees", "1:2", "300", (100, 200)),
        ("as-stated", "2:1", "100", (67, 33)),
        ("reconciled", "2:1", "100", (133, 67)),
    ],
)
def test_sizes_of_table_6(reading, row, column, sizes):
    settings = {(cell.row, cell.column): cell.setting for cell in cells(PAPER, "sizes", reading)}
    assert settings[row, column] == Setting("rectangle", 0.1, *sizes)


def test_the_fold_trees_reading_doubles_the_rectangle_of_tables_1_to_5():
    chosen = [*cells(PAPER, "shapes", "fold-trees"), *cells(PAPER, "noise", "fold-trees")]
    sizes = {(cell.setting.problem, cell.setting.n_train, cell.setting.n_test) for cell in chosen}
    assert sizes == {("rectangle", 200, 200), ("circle", 100, 100), ("triangle", 100, 100)}


def test_the_grown_shapes_have_the_rectangles_area():
    grown = settings(with_geometry(PAPER), "geometry", "reconciled")
    specs = {one.problem for one in grown if shape_of(one.problem) != one.problem}
    assert sorted(map(shape_of, specs)) == ["circle", "triangle"]
    for name in specs:
        # With no noise, a tree of one leaf is wrong on the whole shape.
        stump = {"name": "tree", "params": {"min_samples_split": 1000}}
        (risk,) = simulate(name, p=0, experiments=1, learner=stump)["risk"]
        assert risk == pytest.approx(0.3, abs=1e-3)


@pytest.mark.parametrize("reading", READINGS)
def test_figure_4_keeps_its_sizes(reading):
    assert cells(PAPER, "normality", reading)[0].setting == Setting("rectangle", 0.1, 400, 400)
