"""One small model in every form that a learner may take, and data for it."""

import sys

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin


def cases(rows=80, labels=("no", "yes"), seed=0):
    rng = np.random.default_rng(seed)
    code = rng.permutation(rows) % len(labels)
    X = pd.DataFrame(rng.normal(size=(rows, 2)) + code[:, None], columns=["a", "b"]).round(3)
    return X, pd.Series(np.array(labels)[code], name="y")


def numbers(result):
    """All that a result has measured."""
    return {name: (one.estimate, *one.interval) for name, one in result.metrics.items()}


def assert_same(one, other):
    assert list(numbers(one)) == list(numbers(other))
    np.testing.assert_allclose(list(numbers(one).values()), list(numbers(other).values()), 1e-9)


class Centres:
    """The nearer a row is to a class's mean, the likelier that class."""

    def __init__(self, sharpness=1.0):
        self.sharpness = sharpness

    def fit(self, X, y, sample_weight=None):
        X, self.classes_ = np.asarray(X, float), np.unique(y)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self.means_ = [np.average(X[y == x], 0, weights[y == x]) for x in self.classes_]
        return self

    def predict_proba(self, X):
        squares = np.square(np.asarray(X, float)[:, None] - self.means_).sum(axis=2)
        near = np.exp(-self.sharpness * squares / 2)
        return near / near.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class Estimator(ClassifierMixin, Centres, BaseEstimator):
    pass


def function(X_train, y_train, X_test, sample_weight=None):
    return Centres().fit(X_train, y_train, sample_weight).predict_proba(X_test)


# With the standard library alone, so that it starts at once. It logs each of its fits.
SCRIPT = """\
import csv, math, sys
train, test = (list(csv.reader(open(path, encoding="utf-8")))[1:] for path in sys.argv[1:3])
with open("calls", "a") as calls:
    print(len(train), file=calls)
classes = sorted({row[-1] for row in train})
means = []
for label in classes:
    own = [row for row in train if row[-1] == label]
    means.append([sum(float(row[at]) for row in own) / len(own) for at in (0, 1)])
lines = [classes]
for row in test:
    near = [math.exp(-math.dist([float(x) for x in row[:2]], mean) ** 2 / 2) for mean in means]
    lines.append([each / sum(near) for each in near])
# edit here
with open(sys.argv[3], "w", encoding="utf-8") as output:
    csv.writer(output).writerows(lines)
"""
WORDS = [sys.executable, "-S", "fit.py", "{train}", "{test}", "{output}"]


def write_script(folder, edit=""):
    (folder / "fit.py").write_text(SCRIPT.replace("# edit here", edit))


def calls(folder):
    """How many fits were begun since this was last asked."""
    path = folder / "calls"
    found = len(path.read_text().split()) if path.exists() else 0
    path.unlink(missing_ok=True)
    return found
