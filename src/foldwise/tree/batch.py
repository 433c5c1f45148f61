"""Fit, cross-validate and prune many trees at once: one for each experiment, or for each split."""

from typing import Any

import numpy as np

from foldwise.checks import count
from foldwise.errors import InputError
from foldwise.tree.engine.criteria import NO_COSTS, Classes, Few, Pair, PlainPair, Squares
from foldwise.tree.engine.experiments import (
    Batch,
    BatchFit,
    Training,
    new_buffers,
    run_experiments,
    run_splits,
)
from foldwise.tree.engine.layout import MOST_LABELS, SLACK, Growth, new_sample, new_workspace
from foldwise.tree.engine.presort import pack
from foldwise.tree.options import TreeOptions


def fit_batch(
    x_train: np.ndarray,
    y_train: np.ndarray,
    x_test: np.ndarray,
    y_test: np.ndarray,
    *,
    folds: int = 10,
    fold_trees: bool = False,
    **options: Any,
) -> BatchFit:
    """The CV-pruned tree of each experiment, with any of the `TreeOptions`.

    Inputs have the shape (experiments, rows, features), and labels (experiments, rows) with values
    0 and 1. The test set may have no rows. Row i is in fold ``i % folds``. ``cv_errors`` is the
    minimum of the CV curve under either rule. ``fold_trees`` asks for ``fold_test_errors``.
    """
    checked = TreeOptions(**options)
    growth = Growth.of(checked)
    x, labels = _checked("training", x_train, y_train)
    x_test, test_labels = _checked("test", x_test, y_test)
    experiments, rows, features = x.shape
    if x_test.shape[::2] != (experiments, features):
        raise InputError(
            f"The training inputs have the shape {x.shape} and the test inputs {x_test.shape}. "
            "Give both the same experiments and features."
        )
    if rows < 2 or features < 1:
        raise InputError("Cross-validation needs at least 2 training rows and 1 feature.")
    folds = min(count(folds, "folds", 2), rows)

    columns = np.ascontiguousarray(x.transpose(0, 2, 1))
    batch = Batch(x, labels, columns, columns.argsort(), x_test, test_labels)
    out = BatchFit(
        cv_errors=np.empty(experiments, np.int64),
        test_errors=np.empty(experiments, np.int64),
        train_errors=np.empty(experiments, np.int64),
        fold_test_errors=np.empty(experiments, np.int64),
        leaves=np.empty(experiments, np.int64),
        alpha=np.empty(experiments),
        lower=np.empty((experiments * rows, features)),
        upper=np.empty((experiments * rows, features)),
        label=np.empty(experiments * rows, np.uint8),
        predicted=np.empty(test_labels.shape, np.uint8),
    )
    work = new_workspace(rows, features, 2, growth)
    buffers = new_buffers(rows, features, folds, x_test.shape[1])
    criterion = _pair(growth)
    boxes = run_experiments(
        criterion, batch, folds, checked.one_se, fold_trees, growth, work, buffers, out
    )
    return out._replace(
        lower=out.lower[:boxes].copy(),
        upper=out.upper[:boxes].copy(),
        label=out.label[:boxes].copy(),
    )


def fit_splits(
    x: np.ndarray,
    y: np.ndarray,
    classes: int,
    weights: np.ndarray,
    fold: np.ndarray,
    options: TreeOptions,
) -> tuple[np.ndarray, np.ndarray]:
    """The CV-pruned tree of each training set: its prediction and its leaf for each row of ``x``.

    ``weights`` (sets, rows) counts how often each of the first rows is in each set, and ``fold``
    numbers its fold there from 0. ``y`` holds codes from 0 or, if ``classes`` is 0, numbers.
    """
    x, (sets, rows) = np.require(x, np.float64, ["C", "W", "A", "E"]), weights.shape
    y, growth = y[:rows], Growth.of(options)
    sample = new_sample(x[:rows], y.astype(np.uint32) if classes else np.zeros(rows, np.uint32))
    for at, values in enumerate(x[:rows].T.copy()):
        sample.kinds[at] = pack(values, values.argsort(), sample.labels, sample.entries[at])

    folds = fold.max(axis=1, where=weights > 0, initial=0) + 1
    # A lone fold cannot be cross-validated, and gets the root.
    training = Training(weights, fold, np.where(folds > 1, folds, 0))

    centre, scale = (0.0, 1.0) if classes else (np.median(y), 2.0 ** np.frexp(np.ptp(y))[1])
    criterion: Any = Squares((y - centre) / scale)
    if classes and (weights.max() > 1 or not 2 <= classes <= MOST_LABELS):
        criterion = Classes(NO_COSTS)
    elif classes:
        criterion = _pair(growth) if classes == 2 else Few(NO_COSTS, np.ones(classes))
    work = new_workspace(rows, x.shape[1], max(classes, 1), growth)
    buffers = new_buffers(rows, x.shape[1], int(folds.max()), 0)
    leaves, predicted = np.empty((sets, len(x)), np.int64), np.empty((sets, len(x)))
    run_splits(
        criterion, sample, training, x, options.one_se, 0.0 if classes else SLACK,
        growth, work, buffers, leaves, predicted,
    )  # fmt: skip
    return centre + scale * predicted, leaves


def warm_up() -> None:
    """Compile or load the kernels for two classes and Gini, which the estimator shares."""
    x, y = np.arange(2.0).reshape(1, 2, 1), np.array([[0, 1]])
    fit_batch(x, y, x, y)


def _pair(growth: Growth) -> Pair | PlainPair:
    return Pair(NO_COSTS, 1.0, 1.0) if growth.entropy else PlainPair()


def _checked(name: str, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x, y = np.require(x, np.float64, ["C", "W", "A", "E"]), np.asarray(y)
    if x.ndim != 3 or y.shape != x.shape[:2]:
        raise InputError(
            f"The {name} inputs and labels have the shapes {x.shape} and {y.shape}. "
            "Give (experiments, rows, features) and (experiments, rows)."
        )
    if not np.isfinite(x).all():
        raise InputError(f"The {name} inputs hold NaN or infinity. Give finite numbers.")
    if not ((y == 0) | (y == 1)).all():
        raise InputError(f"The {name} labels must all be 0 or 1.")
    return x, y.astype(np.uint32, order="C")
