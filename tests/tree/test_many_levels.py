"""A category of many levels: harmless where it means nothing, and used where it is real."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import foldwise
from foldwise import CVTreeClassifier, CVTreeRegressor, CVTreeSurvival

MODELS = {
    "classes": CVTreeClassifier(),
    "entropy": CVTreeClassifier(criterion="entropy"),
    "surrogates": CVTreeClassifier(missing="surrogate"),
    "numbers": CVTreeRegressor(),
    "counts": CVTreeRegressor(criterion="poisson"),
    "survival": CVTreeSurvival(),
}


def draw(kind, city, effect):
    rng = np.random.default_rng(0)
    x = rng.normal(size=len(city))
    signal = np.sign(x) / 2 + effect
    event, censoring = rng.exponential(np.exp(-signal)), rng.exponential(1, len(x))
    targets = {
        "numbers": signal + rng.normal(size=len(x)),
        "counts": rng.poisson(np.exp(signal - 1)),
        "survival": np.c_[np.minimum(event, censoring), event < censoring],
    }
    X = pd.DataFrame({"city": [f"city {code}" for code in city], "x": x})
    return X, targets.get(kind, signal + rng.normal(size=len(x)) > 0)


@pytest.mark.parametrize("kind", MODELS)
def test_cities_that_mean_nothing_crowd_out_a_real_split_unless_they_are_penalised(kind):
    X, y = draw(kind, np.random.default_rng(1).integers(300, size=900), 0)
    plain, penalised = (clone(MODELS[kind]).set_params(penalise_levels=on) for on in (False, True))
    assert plain.fit(X, y).prune(leaves=4).feature_importances_[0] > 0.5
    assert penalised.fit(X, y).feature_importances_.tolist() == [0, 1]


@pytest.mark.parametrize("kind", MODELS)
def test_large_cities_that_matter_are_found_among_hundreds_of_villages(kind):
    city = np.where(np.arange(1500) < 700, np.arange(1500), 700 + np.arange(1500) % 4)
    X, y = draw(kind, city, 1.5 * np.isin(city, [700, 702]))
    model = clone(MODELS[kind]).set_params(penalise_levels=True).fit(X, y)
    assert model.nodes_["condition"][1] == "city in {'city 700', 'city 702'}"


def test_twelve_levels_pay_nothing():
    X, y = draw("numbers", np.arange(300) % 12, 0)
    plain, penalised = (CVTreeRegressor(penalise_levels=on).fit(X, y) for on in (False, True))
    assert plain.prune(0).rules() == penalised.prune(0).rules()


def test_the_named_tree_does_as_well_with_the_cities_as_without():
    losses = []
    for seed in range(5):
        X, y = draw("classes", np.random.default_rng(seed).integers(130, size=450), 0)
        found = [foldwise.assess("tree", own, y, metric="auc", quick=True) for own in (X, X[["x"]])]
        assert found[0].data.features == ["city", "x"]
        losses.append(found[1].metrics["auc"].estimate - found[0].metrics["auc"].estimate)
    assert np.mean(losses) < 0.01
