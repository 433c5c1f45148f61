"""The interval of `assess` beside those of mlr3inferr, on the same data sets."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks.published import PUBLISHED, largest_difference
from foldwise.experiments.trial import Trial, as_data
from foldwise.intervals.repeated import REPEATED
from foldwise.learners.batched import BatchedLinear, BatchedTree
from foldwise.learners.evaluate import Fitter
from foldwise.metrics.metric import SQUARED, ZERO_ONE
from foldwise.seeds import generator
from foldwise.studies.coverage.confirming import CONFIRMING
from foldwise.tree.options import TreeOptions

PROBLEMS = [name for name in CONFIRMING if name.startswith(("Bates", "Friedman", "Chen"))]
SIZES, LEARNERS, DATA_SETS = (100, 500), ("linear", "tree"), 300
OURS = "foldwise"
_CHECKED = ("Bates 20, classes", "Bates 20, regression", "Friedman, regression")


def _learner(name: str, classes: int) -> Fitter:
    if name == "linear":
        return BatchedLinear(classes)
    # rpart's least sizes of a node and a leaf. Three folds prune it.
    return BatchedTree(
        classes, folds=3, options=TreeOptions(min_samples_split=20, min_samples_leaf=7)
    )


def _measure(problem: str, n: int, learner: str) -> list[dict[str, Any]]:
    classes, records = problem.endswith("classes"), []
    metric = ZERO_ONE if classes else SQUARED
    for index in range(DATA_SETS):
        rows = CONFIRMING[problem](n, generator(0, "peers", problem, n, index))
        trial = Trial(as_data(rows, n, classes), n, _learner(learner, 2 * classes), index)
        with threadpool_limits(1):
            truth = trial.truth(metric)[0]
            for method, fits in ((REPEATED, 29), *PUBLISHED):
                # mlr3inferr does not stratify.
                plan = trial.plan if method is REPEATED else replace(trial.plan, classes=None)
                _, low, high = method.interval(plan, trial.values(plan, method, metric), 0.95)
                name = OURS if method is REPEATED else method.title
                setting = {"Problem": problem, "N": n, "Learner": learner}
                found = {"covers": low <= truth <= high, "width": high - low}
                records.append(setting | {"method": f"{name}, {fits} fits"} | found)
    return records


def _check() -> float:
    differences = []
    for problem, learner in product(_CHECKED, LEARNERS):
        x, y, _ = CONFIRMING[problem](100, generator(0, "check", problem, learner))
        differences.append(largest_difference(x[:100], y[:100], y.dtype.kind != "f", learner))
    return max(differences)


def main() -> None:
    print(
        f"Largest difference from mlr3inferr, as a share of its width: {_check():.0e}\n", flush=True
    )
    jobs = (delayed(_measure)(*setting) for setting in product(PROBLEMS, SIZES, LEARNERS))
    trials = pd.DataFrame([record for records in Parallel(-1)(jobs) for record in records])
    groups = trials.groupby(["Problem", "N", "Learner", "method"], sort=False)
    covered, width = (
        groups["covers"].mean().unstack(sort=False),
        groups["width"].median().unstack(sort=False),
    )
    width = width.div(width.iloc[:, -1], axis=0)
    for table, average in ((covered, np.mean), (width, np.median)):
        table.loc[("All", "", ""), :] = average(table, axis=0)
    cells = covered.map(lambda share: f"{100 * share:.1f}") + width.map(
        lambda ratio: f" ({ratio:.2f})"
    )
    cells = cells.reset_index()
    for row in [cells.columns, ["---"] * cells.shape[1], *cells.to_numpy()]:
        print(f"| {' | '.join(map(str, row))} |")


if __name__ == "__main__":
    main()
