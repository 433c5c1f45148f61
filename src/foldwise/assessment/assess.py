"""`foldwise.assess`: the CV error of any learner, with honest intervals."""

from pathlib import Path
from typing import Any

from foldwise.assessment.from_fits import assess_fits, prepared
from foldwise.assessment.isolation import isolated
from foldwise.assessment.result import Assessment
from foldwise.entries import from_keys
from foldwise.options import Options


@isolated()
def assess(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    time: Any = None,
    weights: Any = None,
    by: Any = None,
    cv: Any = None,
    follow_up: Any = None,
    units: str | None = None,
    horizon: int | None = None,
    independent: bool = False,
    keep: Any = None,
    metric: Any = None,
    positive: Any = None,
    cost: Any = None,
    threshold: float | None = None,
    at: float | None = None,
    require: Any = None,
    task: str | None = None,
    method: str | None = None,
    all_intervals: bool = False,
    level: float = 0.95,
    quick: bool = False,
    seed: int = 0,
    n_jobs: int = -1,
    cache: str | Path | None = None,
) -> Assessment:
    """Estimate how well the estimator, fitted to all of X and y, will do on new rows.

    Rows with no target are left out. Where the data show groups or a series, the folds allow for
    them. Where they could mean two things with different answers, `InputError` says how to choose.

    Parameters
    ----------
    estimator : estimator, object with fit and predict, function, str or dict
        It is copied for each fit, so put all encoding, imputing and tuning inside it. A function
        takes ``(X_train, y_train, X_test)``, and returns predictions or a column for each class.
        A string is a learner of ``foldwise assess --learner``, which does all that itself.
        A program is given as ``{"command": "Rscript fit.R {train} {test} {output}"}``.
    X, y : array-like
        Whatever the estimator takes, and one target for each row. For the time to an event, y is
        scikit-survival's structured array, or two columns of time and event.
    groups : array-like or str, optional
        Rows of one group, such as a patient's visits or copies of a row, stay in one fold.
        A string names a column of X, which is then no feature.
    time : array-like or str, optional
        Each row's time, "rows" for their order, or the name of a column of X, which is then no
        feature. Each fold is then predicted from its past.
    weights : array-like or str, optional
        Sampling weights, for the fits and the metrics. A string names a column, as above.
    by : array-like or str, optional
        Subgroups, each of which gets its own metrics. A named column stays a feature.
    cv : splitter, list of splits, int, array-like or str, optional
        Your own folds, or each row's fold. The interval is then the one that suits them.
    follow_up : array-like or str, optional
        How long each row was followed, where y says only whether that ended in the event.
    units : {"same", "new"}, optional
        With both groups and time: whether the model is for the same groups later, or new ones.
    horizon : int, optional
        How many distinct times later a row's target is known. Training stops that much earlier.
    independent : bool, default=False
        Take the rows as independent, whatever identifiers, copies or their order suggest.
    keep : str or list, optional
        Columns of X that are features, though they look like an ID or a leak.
    metric : str, function, or a list of them, optional
        Such as "auc", "f1" or "mae", or a scorer of scikit-learn. A function takes the truth and
        the prediction, of one row or of a sample. The first metric gives the headline.
    positive : label, optional
        The class to be found, or the event. Of two, labels such as 1, True or "yes" settle it.
    cost : matrix or dict, optional
        A row for each true class and a column for each predicted one, in sorted order, or such
        as ``{"fn": 5, "fp": 1}``. It adds the metric "cost", and predicts the cheapest class.
    threshold : float, optional
        The probability from which the positive class is predicted, for every metric of labels.
    at : float, optional
        For the time to an event: the time of the metrics "auc", "brier" and of calibration.
    require : str or list, optional
        Such as "auc>0.8". The result has ``passed`` only if the whole interval satisfies each.
    task : {"classification", "regression"}, optional
        For a named learner. By default the metric and the target decide.
    method : str, optional
        The interval: "repeated", or a published one such as "nested" or "conservative_z". With
        ``time``, "forward" or "blocked". With ``groups``, "sites" leaves out one at a time.
    all_intervals : bool, default=False
        Also compute the other methods' intervals for the error, which takes more fits.
    level : float, default=0.95
        The confidence level of every interval.
    quick : bool, default=False
        Make fewer fits, for noisier intervals.
    seed : int, default=0
        Shuffles the splits, and fills each ``random_state`` that is None.
    n_jobs : int, default=-1
        The cores to use; -1 for all. Results do not depend on it. Fits go to joblib's Dask or Ray
        back end, where one is active.
    cache : str or Path, optional
        A folder in which each fit is kept, so that the same call carries on after an interrupt.
        Other data or code are fitted anew.

    Returns
    -------
    Assessment
        With ``metrics``, ``error``, ``interval``, ``warnings``, ``predictions``, ``to_dict()``
        and ``to_html()``.
    """
    options = from_keys(Options, locals() | {"group": groups, "weight": weights, "fold": cv})
    return assess_fits(*prepared([estimator], X, y, options), options)
