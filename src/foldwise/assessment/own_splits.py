"""`foldwise.splits`: the splits of an assessment, for those who make the fits themselves."""

from typing import Any

import pandas as pd

from foldwise.assessment.from_fits import prepared
from foldwise.assessment.isolation import isolated
from foldwise.assessment.splits_file import Splits
from foldwise.entries import from_keys
from foldwise.learners.foreign import Elsewhere
from foldwise.options import Options


@isolated()
def splits(
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    time: Any = None,
    weights: Any = None,
    by: Any = None,
    follow_up: Any = None,
    units: str | None = None,
    horizon: int | None = None,
    independent: bool = False,
    keep: Any = None,
    positive: Any = None,
    task: str | None = None,
    method: str | None = None,
    quick: bool = False,
    seed: int = 0,
) -> Splits:
    """Make the splits that `assess` would use. `interval` takes them with your predictions.

    Parameters
    ----------
    X, y, groups, time, weights, by, follow_up, units, horizon, independent, keep, positive
    task, method, quick, seed
        As in `assess`.

    Returns
    -------
    Splits
        It yields ``(name, train, test)``, with the rows' positions in X. Some ``test`` hold
        training rows too, which shows how closely a model fits. ``save(path)`` writes a CSV file.
    """
    options = from_keys(Options, locals() | {"group": groups, "weight": weights})
    _, data = prepared([Elsewhere(None, name="", learner=None, seed=seed)], X, y, options)
    found = Splits.of(data, options, len(y))
    if isinstance(X, pd.DataFrame):
        found.index = X.index
    return found
