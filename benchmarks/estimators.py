"""One experiment of a study of estimators, on one core, beside a plain scikit-learn loop."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

from benchmarks.common import medians, print_table, pruned_by_search, rectangle, seconds
from foldwise.studies.grid.comparison import read_comparison
from foldwise.studies.grid.design import read_study

ROWS, FOLDS, RESAMPLES = 100, [2, 5, 10], 50
STUDY = {
    "problem": "rectangle",
    "n_train": ROWS,
    "folds": 10,
    "experiments": 300,
    "estimator": [
        {"name": "kfold", "folds": FOLDS},
        {"name": "bootstrap632plus", "samples": RESAMPLES},
    ],
}


def ours(experiments: int) -> float:
    comparison = read_comparison("study", STUDY, read_study("study", STUDY), seed=0)
    procedure = comparison.procedure(comparison.points[0])
    return seconds(lambda: procedure.fit(procedure.draw(range(experiments)))) / experiments


def loop(fit: Callable[[np.ndarray, np.ndarray], Any], experiments: int) -> float:
    """The same fits and predictions. The arithmetic of the estimates is left out."""
    rng, rows = np.random.default_rng(0), np.arange(ROWS)

    def run() -> None:
        for _ in range(experiments):
            x, y = rectangle(rng, ROWS)
            splits = [split for folds in FOLDS for split in KFold(folds).split(x)]
            resamples = rng.integers(ROWS, size=(RESAMPLES, ROWS))
            splits += [(train, np.setdiff1d(rows, train)) for train in resamples]
            for train, test in splits:
                fit(x[train], y[train]).predict(x[test])
            fit(x, y).score(*rectangle(rng, 5000))

    return seconds(run) / experiments


def main() -> None:
    ours(2)
    time = medians(
        3,
        ours=lambda: ours(300),
        pruned=lambda: loop(pruned_by_search, 1),
        unpruned=lambda: loop(DecisionTreeClassifier(random_state=0).fit, 10),
    )
    names = {
        "ours": "A study's experiment",
        "pruned": "scikit-learn, pruned by `GridSearchCV`",
        "unpruned": "scikit-learn, with no pruning",
    }
    print_table(
        [
            (name, f"{1000 * time[key]:,.1f} ms", f"{time[key] / time['ours']:,.0f}×")
            for key, name in names.items()
        ]
    )


if __name__ == "__main__":
    main()
