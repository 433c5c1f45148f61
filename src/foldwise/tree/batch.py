"""Fit, cross-validate, prune and test one tree for each of many two-class experiments."""

import numpy as np

from foldwise.errors import InputError
from foldwise.tree.engine.experiments import Batch, BatchFit, new_buffers, run_experiments
from foldwise.tree.engine.layout import new_workspace
from foldwise.tree.options import growth_settings, uses_one_se, whole_number


def fit_batch(
    x_train: np.ndarray,
    y_train: np.ndarray,
    x_test: np.ndarray,
    y_test: np.ndarray,
    *,
    folds: int = 10,
    rule: str = "min",
    criterion: str = "gini",
    max_depth: int | None = None,
    min_samples_split: int = 2,
    min_samples_leaf: int = 1,
) -> BatchFit:
    """The CV-pruned tree of each experiment.

    Inputs have the shape (experiments, rows, features), and labels (experiments, rows) with values
    0 and 1. The test set may have no rows. Row i is in fold ``i % folds``. ``cv_errors`` is the
    minimum of the CV curve under either rule.
    """
    settings = growth_settings(criterion, max_depth, min_samples_split, min_samples_leaf)
    one_se = uses_one_se(rule)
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
    folds = min(whole_number("folds", folds, 2), rows)

    columns = np.ascontiguousarray(x.transpose(0, 2, 1))
    batch = Batch(x, labels, columns, columns.argsort(), x_test, test_labels)
    out = BatchFit(
        cv_errors=np.empty(experiments, np.int64),
        test_errors=np.empty(experiments, np.int64),
        train_errors=np.empty(experiments, np.int64),
        leaves=np.empty(experiments, np.int64),
        alpha=np.empty(experiments),
        lower=np.empty((experiments * rows, features)),
        upper=np.empty((experiments * rows, features)),
        label=np.empty(experiments * rows, np.uint8),
    )
    work = new_workspace(rows, features, 2, settings)
    buffers = new_buffers(rows, features, folds, x_test.shape[1])
    boxes = run_experiments(batch, folds, one_se, settings, work, buffers, out)
    return out._replace(
        lower=out.lower[:boxes].copy(),
        upper=out.upper[:boxes].copy(),
        label=out.label[:boxes].copy(),
    )


def warm_up() -> None:
    """Compile every kernel, or load it from the cache. The estimator's are among the batch's."""
    x, y = np.arange(2.0).reshape(1, 2, 1), np.array([[0, 1]])
    fit_batch(x, y, x, y)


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
