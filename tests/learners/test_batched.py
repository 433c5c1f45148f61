import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine, make_friedman1
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from foldwise.experiments.trial import as_data
from foldwise.learners.batched import BatchedLinear, BatchedNearest, BatchedTree
from foldwise.problems.population import Rows
from foldwise.splits.split import Split, striped
from foldwise.tree.estimator import CVTreeClassifier, CVTreeRegressor
from foldwise.tree.options import TreeOptions

N = 90
TABLES = {
    2: load_breast_cancer(return_X_y=True),
    3: load_wine(return_X_y=True),
    0: make_friedman1(150, noise=1, random_state=0),
}


def sample(classes, groups=None):
    rng = np.random.default_rng(classes)
    x, y = TABLES[classes]
    order = rng.permutation(len(y))[:150]
    x = np.column_stack([x[order], np.full(150, 0.1)])
    resamples = [np.sort(rng.integers(N, size=N)) for _ in range(4)]
    trains = [[train for train, _ in striped(N, 4)], resamples]
    return as_data(Rows(x, y[order], groups), N, bool(classes)), [
        [Split(train, np.arange(N, 150)) for train in kind] for kind in trains
    ]


def expected(model, x, classes):
    return np.vstack([model.predict(x), *(model.predict_proba(x).T if classes else ())])


@pytest.mark.parametrize("classes", TABLES)
@pytest.mark.parametrize("options", [{}, {"rule": "1se"}, {"max_depth": 2}])
@pytest.mark.parametrize("size", [1, 3])
def test_the_tree_is_the_estimator_on_folds_of_whole_units(classes, options, size):
    data, kinds = sample(classes, np.arange(N) // size)
    ours = BatchedTree(classes, bool(classes), 5, TreeOptions(**options))
    # The estimator's standard error allows for unequal weights, and the batch's counts copies.
    for splits in kinds[: 1 if "rule" in options else 2]:
        for (train, test), said, *_ in ours.stream(data, splits):
            rows, copies = np.unique(train, return_counts=True)
            fold = np.unique(data.dependence.unit[rows], return_inverse=True)[1] % 5
            cv = [(np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in range(5)]
            model = (CVTreeClassifier if classes else CVTreeRegressor)(cv=cv, **options)
            model.fit(data.X[rows], data.y[rows], sample_weight=copies)
            np.testing.assert_allclose(said, expected(model, data.X[test], classes))


def test_a_lone_row_predicts_its_own_class():
    data, _ = sample(3)
    splits = [Split(np.array([at, at]), np.arange(5)) for at in range(9)]
    said = [set(fit.predicted[0]) for fit in BatchedTree(3).stream(data, splits)]
    assert said == [{label} for label in data.y[:9]]


@pytest.mark.parametrize("classes", TABLES)
@pytest.mark.parametrize("kind", [BatchedLinear, BatchedNearest])
def test_the_others_are_scikit_learns(classes, kind):
    data, kinds = sample(classes)
    if kind is BatchedLinear:
        model = LogisticRegression(solver="newton-cg", tol=1e-10) if classes else Ridge()
    else:
        model = (KNeighborsClassifier if classes else KNeighborsRegressor)(1)
    model = make_pipeline(StandardScaler(), model)
    for (train, test), said, *_ in kind(classes, bool(classes)).stream(data, kinds[0] + kinds[1]):
        model.fit(data.X[train], data.y[train])
        np.testing.assert_allclose(said, expected(model, data.X[test], classes), atol=1e-5)
