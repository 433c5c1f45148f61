"""What all the trees share."""

import copy
import json
import os
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.validation import check_is_fitted, validate_data

from foldwise.checks import count
from foldwise.errors import InputError
from foldwise.output.files import write_whole
from foldwise.tree.crossval import cross_validate
from foldwise.tree.dialects import find_dialect
from foldwise.tree.engine.layout import MOST_ROWS, Growth
from foldwise.tree.features import InputTypeError, Tabular, as_table, encode, learn_features
from foldwise.tree.folds import make_splits, warn_of_duplicates, warn_of_rare_classes
from foldwise.tree.frontier import alpha_ranges, best_subtree, least_losses
from foldwise.tree.grown import Tree
from foldwise.tree.matching import Meaning, encode_frame, meanings_of
from foldwise.tree.options import TREE_OPTIONS, TreeOptions, either
from foldwise.tree.rules import Branch, branches, node_table, rules_text
from foldwise.tree.sql import tree_sql
from foldwise.tree.stored import to_record
from foldwise.tree.tasks import Task
from foldwise.wording import listing


class CVTree(BaseEstimator):
    """A tree that is grown in full, and pruned at the α that cross-validation picks."""

    def _options(self) -> TreeOptions:
        raise NotImplementedError

    def _impurity(self) -> np.ndarray:
        """Of each node of the pruned tree, up to a sum over its rows."""
        tree = self._tree
        if tree.cases is None:
            return tree.nodes["loss"]
        events, exposure = (tree.sums(part * tree.cases.weights) for part in tree.cases[:2])
        return -2 * events * np.log(np.divide(events, exposure, 1 + events, where=events > 0))

    def _options_without_criterion(self) -> TreeOptions:
        shared = (name for name in TREE_OPTIONS if name != "criterion")
        return TreeOptions(**{name: getattr(self, name) for name in shared})

    @property
    def _measure(self) -> str:
        """What its errors are."""
        if is_classifier(self):
            return "error rate" if self._curve.deviations is None else "mean cost"
        return "mean squared error" if self._tree.cases is None else "mean deviance"

    def _fit(
        self, table: Tabular, task: Task, weights: np.ndarray, groups: Any, classes: Any = None
    ) -> Self:
        options = self._options()
        either(self.missing, "missing", "side", "surrogate")
        for name in ("ordered", "penalise_levels"):
            if not isinstance(getattr(self, name), bool | np.bool_):
                raise InputError(f"{name} must be True or False, not {getattr(self, name)!r}.")
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(
                f"n_jobs must be None, a number of threads or -1, not {self.n_jobs!r}."
            )
        if len(table) > MOST_ROWS:
            raise InputError(f"X has {len(table):,} rows. Take a sample of at most {MOST_ROWS:,}.")
        features, x = learn_features(table, self.categorical_features, bool(self.ordered))
        splits = make_splits(self.cv, x, task, weights, groups, self.random_state)
        if classes is not None:
            warn_of_rare_classes(classes, task.labels[weights > 0], len(splits))
        if groups is None and isinstance(self.cv, Integral):
            warn_of_duplicates(x, task.outcomes)
        self._match_columns(table, reset=True)

        self._full, self._curve = cross_validate(
            x, [feature.subsets for feature in features], task, weights, splits,
            Growth.of(options), self.missing == "surrogate", self.penalise_levels,
            effective_n_jobs(self.n_jobs),
        )  # fmt: skip
        self._features = features
        self._origin: dict[str, Any] = {}  # how its file was read, if it came from one
        root_alpha = float(self._full.nodes["alpha"][0])
        lowest, alpha = (self._curve.choose(rule, root_alpha) for rule in (False, options.one_se))
        self._chosen_alphas = lowest, alpha
        return self._select(self._full.pruned(alpha), alpha)

    def prune(self, alpha: float | None = None, leaves: int | None = None) -> Self:
        """A copy of this model, pruned from the full tree at another α or size.

        ``leaves`` gives the subtree of least training error with at most that many leaves. If no α
        selects it, the copy's ``alpha_`` and ``cv_error_`` are NaN.
        """
        check_is_fitted(self)
        if (alpha is None) == (leaves is None):
            raise InputError("Give prune either alpha or leaves.")
        if alpha is None:
            tree = best_subtree(self._full, count(leaves, "leaves"))
            starts, sizes, _ = self._full.sequence()
            alphas = self._typical_alphas(starts)[sizes == tree.leaves]
            return copy.copy(self)._select(tree, float(alphas[0]) if len(alphas) else np.nan)
        if not isinstance(alpha, Real) or not alpha >= 0:
            raise InputError(f"alpha must be a number from 0 up, not {alpha!r}.")
        return copy.copy(self)._select(self._full.pruned(alpha), float(alpha))

    def rules(self) -> str:
        """The pruned tree as an outline. Its thresholds are exactly those that `predict` uses."""
        check_is_fitted(self)
        return rules_text(self._tree, self._features, getattr(self, "classes_", None))

    def apply(self, X: Any) -> np.ndarray:
        """The leaf of each row, as its number in ``nodes_``."""
        check_is_fitted(self)
        table = as_table(X)
        if isinstance(table, pd.DataFrame) and "file" in getattr(self, "_origin", {}):
            return self._tree.apply(encode_frame(table, self._meanings(), len(self._features)))
        self._match_columns(table, reset=False)
        return self._tree.apply(encode(table, self._features))

    def to_sql(self, dialect: str | None = None) -> str:
        """One expression to put after SELECT, which gives what `predict` does or else fails.

        ``dialect`` is sqlite, duckdb, postgres, mysql, spark, bigquery, snowflake or sqlserver.
        With none it is standard SQL, which runs in the first three.
        """
        check_is_fitted(self)
        classes = getattr(self, "classes_", None)
        return tree_sql(self._tree, self._meanings(), classes, find_dialect(dialect))

    def to_json(self, path: str | os.PathLike[str] | None = None) -> str:
        """The model as text that `foldwise.load_tree` reads. With a path, it is also saved."""
        check_is_fitted(self)
        text = json.dumps(to_record(self), allow_nan=False) + "\n"
        if path is not None:
            write_whole(Path(path), text)
        return text

    @property
    def nodes_(self) -> pd.DataFrame:
        """A row for each node of the pruned tree, in the order of `rules`."""
        check_is_fitted(self)
        return node_table(self._tree, self._features, getattr(self, "classes_", None))

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in impurity in the pruned tree.

        A surrogate is credited with its split's fall, times its adjusted agreement.
        """
        check_is_fitted(self)
        return self._tree.importances(self.n_features_in_, self._impurity())

    @property
    def pruning_table_(self) -> pd.DataFrame:
        """Each subtree that some α selects: alpha, leaves, train_error, cv_error, cv_se.

        A row holds from its ``alpha`` up to the next row's. As in rpart, its CV error is read at
        the geometric mean of the two. But the row that holds the fitted ``alpha_`` is read there,
        and another row that holds the curve's minimum is read at that.
        """
        check_is_fitted(self)
        starts, leaves, losses = self._full.sequence()
        steps = self._curve.step_at(self._typical_alphas(starts))
        return pd.DataFrame(
            {
                "alpha": starts,
                "leaves": leaves,
                "train_error": losses / self._full.total,
                "cv_error": self._curve.errors()[steps],
                "cv_se": self._curve.standard_errors()[steps],
            }
        )

    @property
    def cv_curve_(self) -> pd.DataFrame:
        """The exact CV error, a row for each step: alpha_from, alpha_to, cv_error, cv_se."""
        check_is_fitted(self)
        curve = pd.DataFrame(
            {
                "alpha_from": self._curve.starts,
                "alpha_to": np.append(self._curve.starts[1:], np.inf),
                "cv_error": self._curve.errors(),
                "cv_se": self._curve.standard_errors(),
            }
        )
        if self._curve.deviations is not None:
            curve.attrs["measure"] = self._measure
        return curve

    @property
    def frontier_(self) -> pd.DataFrame:
        """The least error at every size: leaves, train_error, alpha_from, alpha_to, admissible."""
        check_is_fitted(self)
        losses = least_losses(self._full)
        if self._curve.deviations is None:
            starts, ends = alpha_ranges(losses, self._full.total)
        else:
            # Losses that round cannot tell a bend from a tie, which pruning has already done.
            bends, sizes, _ = self._full.sequence()
            starts, ends = np.full((2, len(losses)), np.nan)
            starts[sizes - 1], ends[sizes - 1] = bends, np.append(bends[1:], np.inf)
        return pd.DataFrame(
            {
                "leaves": np.arange(1, len(losses) + 1),
                "train_error": losses / self._full.total,
                "alpha_from": starts,
                "alpha_to": ends,
                "admissible": ~np.isnan(starts),
            }
        )

    def _select(self, tree: Tree, alpha: float) -> Self:
        self._tree, self.alpha_, self.n_leaves_ = tree, alpha, tree.leaves
        error = self._curve.errors()[self._curve.step_at(alpha)]
        self.cv_error_ = np.nan if np.isnan(alpha) else float(error)
        return self

    def _typical_alphas(self, starts: np.ndarray) -> np.ndarray:
        """The α that stands for each row of the pruning table."""
        beyond_all = 2 * max(starts[-1], self._curve.starts[-1])
        alphas = np.append(np.sqrt(starts[:-1] * starts[1:]), beyond_all)
        for alpha in self._chosen_alphas:
            alphas[np.searchsorted(starts, alpha, side="right") - 1] = alpha
        return alphas

    def _meanings(self) -> dict[int, Meaning]:
        readings = getattr(self, "_origin", {}).get("file", {}).get("readings", {})
        return meanings_of(self._tree, self._features, readings)

    def _branches(self, digits: int) -> list[Branch]:
        check_is_fitted(self)
        return branches(self._tree, self._features, getattr(self, "classes_", None), digits)

    def _match_columns(self, table: Tabular, reset: bool) -> None:
        try:
            validate_data(self, table, reset=reset, skip_check_array=True)
        except ValueError as error:
            raise InputError(str(error)) from None
        except TypeError as error:
            raise InputTypeError(str(error)) from None
        # scikit-learn compares only names that are text.
        names = list(map(str, table.columns)) if isinstance(table, pd.DataFrame) else None
        if reset:
            self._columns = names
        elif names and self._columns and names != self._columns and {*names} == {*self._columns}:
            raise InputError(
                f"X has the columns {listing(names)}, but the tree was fitted on "
                f"{listing(self._columns)}. Put them in that order."
            )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_tree")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
