"""`foldwise.interval`: honest intervals from predictions that were made already."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from foldwise.assessment.from_predictions import (
    ONLY,
    about,
    assess_predictions,
    assess_table,
    truth_for,
)
from foldwise.assessment.from_scores import assess_scores
from foldwise.assessment.held_out import is_our_table, with_own_options
from foldwise.assessment.isolation import isolated
from foldwise.assessment.predictions import as_given
from foldwise.assessment.result import Assessment
from foldwise.data.follow_up import with_follow_up
from foldwise.doubts.predictions import columns_by_class
from foldwise.doubts.rows import index_order
from foldwise.entries import from_keys, under
from foldwise.errors import InputError
from foldwise.metrics.cuts import are_shares
from foldwise.options import OF_ROWS, Options, in_python
from foldwise.tree.frames import as_pandas
from foldwise.wording import quote


@isolated()
def interval(
    y: Any,
    predictions: Any = None,
    *,
    splits: Any = None,
    metric: Any = None,
    groups: Any = None,
    time: Any = None,
    weights: Any = None,
    by: Any = None,
    cv: Any = None,
    follow_up: Any = None,
    units: str | None = None,
    horizon: int | None = None,
    independent: bool = False,
    level: float = 0.95,
    positive: Any = None,
    cost: Any = None,
    threshold: float | None = None,
    at: float | None = None,
    require: Any = None,
    task: str | None = None,
    test_set: bool = False,
    folds: int | None = None,
    seed: int = 0,
) -> Assessment:
    """Estimate how well a model will do on new rows, from its held-out predictions. Nothing is fit.

    It cannot see a leak nor, without ``splits``, a learner that is unstable or still learning fast.

    Parameters
    ----------
    y : array-like, or the result of ``cross_validate`` or ``cross_val_score``
        The truth. Or, with no predictions, fold scores or an assessment's ``predictions``.
    predictions : array-like, or a dict of them
        Out-of-fold labels, scores, probabilities or numbers, as ``cross_val_predict`` gives them.
        Columns are matched to classes by their names. One column with no such name is for the
        ``positive`` class. A dict holds candidates, which are ranked as by `compare`. For the time
        to an event they are risks or, with ``at``, chances of the event by then.
    splits : what `splits` returned, or the path of its file, optional
        The interval is then the full one of `assess`. ``predictions`` is a dict with those for
        each split's ``test`` under its name, or a dict of such dicts for several learners.
    metric, groups, time, weights, by, units, horizon, independent, level, positive, cost
    follow_up, at, threshold, require, task
        As in `assess`. The folds that made the predictions must have kept groups or times apart.
    cv : array-like, splitter or list of splits, optional
        The folds that made the predictions. Scores are then ranked only within a fold.
    test_set : bool, default=False
        The predictions are one model's, for a separate test set. That narrows the interval, and
        makes it exact for a proportion.
    folds : int, optional
        For the scores of repeated CV: the folds in one repeat.
    seed : int, default=0
        Of the bootstrap that corrects a winner.

    Returns
    -------
    Assessment
        As from `assess`. For a dict, a Comparison, as from `compare`.
    """
    asked = locals() | {"group": groups, "weight": weights, "fold": cv}
    if splits is not None:
        from foldwise.assessment import from_splits  # It loads all that a fit needs.

        splits = from_splits.open_splits(splits, asked)
        answers = from_splits.answers_in_python(splits, y, predictions)
        return from_splits.assess_answers(splits, answers, asked)
    if predictions is None and is_our_table(getattr(table := as_pandas(y), "columns", ())):
        first: Any = next(iter(table[:1].to_dict("records")), {})
        return assess_table(table, from_keys(Options, with_own_options(asked, first)), test_set)
    if predictions is None:
        for name in OF_ROWS:
            if asked[name] is not None and asked[name] is not False:
                raise InputError(
                    f"{in_python(name)} needs each row's truth and prediction. Give those, or "
                    "leave it out."
                )
        return assess_scores(y, folds, metric, from_keys(Options, asked | {"metric": None}))
    if folds is not None:
        raise InputError("folds is for fold scores. With predictions, leave it out.")
    options, predictions = from_keys(Options, asked), as_pandas(predictions)
    if isinstance(predictions, pd.DataFrame) and not _is_one_model(predictions, y, options):
        predictions = {name: column.rename(None) for name, column in predictions.items()}
    ranked = isinstance(predictions, Mapping)
    named = predictions if ranked else {ONLY: predictions}
    each = {f"the predictions {quote(name)}": named[name] for name in named}
    index_order({"y": y} | options.roles | (each if ranked else {"the predictions": predictions}))
    candidates = {}
    for name in named:
        with about(name):
            candidates[name] = as_given(named[name])
    return assess_predictions(*truth_for(y, candidates, options), options, test_set, ranked)


def _is_one_model(frame: pd.DataFrame, y: Any, options: Options) -> bool:
    """Whether its columns are those of the classes, and not of several candidates."""
    if frame.shape[1] == 1:
        return True
    if with_follow_up(y, options)[1].follow_up is not None:
        return False
    if not all(kind.kind in "iuf" for kind in frame.dtypes):
        return False
    values = frame.to_numpy(float, na_value=0)
    if are_shares(values) or are_shares(values, 100):
        return any(kind.kind == "f" for kind in frame.dtypes)
    with under("The truth"):
        labels = list(pd.Series(as_given(y).values.ravel()).dropna().unique())
    rise_together = len(labels) == 2 and frame.cov().iloc[0, -1] > 0
    if len(labels) != frame.shape[1] or rise_together:
        return False
    return columns_by_class(list(frame), labels, is_sure=False) is not None
