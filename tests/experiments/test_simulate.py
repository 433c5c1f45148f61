import numpy as np
import pandas as pd
import pytest

from foldwise import InputError, simulate
from foldwise.experiments.summary import summarise

SMALL = {"p": 0.1, "n_train": 50, "n_test": 30, "experiments": 5, "seed": 3}


def test_columns():
    assert list(simulate("circle", **SMALL)) == (
        ["e1_train", "e1_test", "e2_train", "e2_test", "resubstitution", "risk", "leaves", "alpha"]
    )


def test_fold_trees_adds_one_column():
    rows = simulate("circle", **SMALL | {"experiments": 400}, fold_trees=True)
    folds = rows.pop("e2_test_folds")
    assert rows.equals(simulate("circle", **SMALL | {"experiments": 400}))
    # Ten trees on 30 test points err a whole number of times, and the best α flatters them.
    np.testing.assert_allclose(300 * folds, (300 * folds).round())
    assert 0.1 < folds.mean() < rows["e2_test"].mean()


def test_fold_trees_needs_the_tree():
    with pytest.raises(InputError, match="fold_trees needs"):
        simulate("circle", **SMALL, learner="knn", fold_trees=True)


def test_any_experiment_replays_alone():
    many = simulate("circle", **SMALL | {"experiments": 2000})
    for index in (0, 749, 750, 1999):
        alone = simulate("circle", **SMALL | {"experiments": 1}, first=index)
        pd.testing.assert_frame_equal(alone, many.loc[[index]], check_exact=True)


def test_only_the_values_of_a_setting_matter():
    plain = simulate("circle", **SMALL)
    assert plain.equals(simulate("circle", **SMALL | {"p": np.float64(0.1), "n_train": 50.0}))
    assert not plain.equals(simulate("circle", **SMALL | {"seed": 4}))


@pytest.mark.parametrize("problem", ["rectangle", "circle", "triangle"])
@pytest.mark.parametrize("p", [0, 0.2, 0.9])
def test_exact_risk_matches_a_large_test_set(problem, p):
    n_test = 300_000
    rows = simulate(problem, p=p, n_train=150, n_test=n_test, experiments=4, seed=1)
    error = np.sqrt(rows["risk"] * (1 - rows["risk"]) / n_test)
    assert (abs(rows["e2_test"] - rows["risk"]) < 4.5 * error).all()
    assert rows["e1_test"].to_numpy() == pytest.approx(min(p, 1 - p), abs=0.004)


# From an independent implementation, with 20,000 experiments at p = 0.1.
@pytest.mark.parametrize(
    ("problem", "size", "slope", "r2", "e2_train", "e2_test", "leaves"),
    [
        ("rectangle", 100, 0.402, 0.326, 0.150, 0.156, 5.6),
        ("rectangle", 200, 0.650, 0.611, 0.124, 0.123, 5.3),
        ("circle", 200, 0.529, 0.460, 0.139, 0.143, 5.5),
        ("triangle", 200, 0.435, 0.352, 0.161, 0.169, 7.0),
        ("rectangle", 400, 0.801, 0.775, 0.112, 0.111, 5.2),
    ],
)
def test_reference_values(problem, size, slope, r2, e2_train, e2_test, leaves):
    rows = simulate(problem, p=0.1, n_train=size, n_test=size, experiments=20_000, seed=0)
    summary = summarise([{name: rows[name].to_numpy() for name in rows}])
    expected = {
        "slope": slope,
        "r2": r2,
        "e2_train": e2_train,
        "e2_test": e2_test,
        "leaves": leaves,
    }
    for name, value in expected.items():
        rounding = 0.05 if name == "leaves" else 0.0005
        # Both sides have the same Monte Carlo error.
        assert abs(summary[name] - value) < 4 * np.sqrt(2) * summary[f"{name}_mcse"] + rounding, (
            name
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"problem": "square"}, "rectangle"),
        ({"p": 1.5}, r"\[0, 1\]"),
        ({"p": float("nan")}, r"\[0, 1\]"),
        ({"n_train": 9}, "fewer points than the 10 folds"),
        ({"n_test": 0}, "n_test"),
        ({"n_train": 20.5}, "whole number"),
        ({"experiments": 0}, "experiments"),
        ({"seed": None}, "seed"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(InputError, match=message):
        simulate(**{"problem": "circle"} | SMALL | change)


@pytest.mark.parametrize("learner", ["tree", pytest.param("knn", marks=pytest.mark.slow)])
def test_more_cores_give_the_same_rows(learner):
    options = {"n_train": 40, "n_test": 40, "experiments": 7, "first": 3, "learner": learner}
    assert simulate("circle", n_jobs=2, **options).equals(simulate("circle", **options))
    with pytest.raises(InputError, match="n_jobs"):
        simulate("circle", n_jobs=0)
