"""The sample size that the paper's own numbers imply, found without fitting a tree.

D1 depends on the oracle alone: with n training and n test points its deviation is √(2p(1−p)/n).
An intercept and its p-value give the intercept's standard error, which is the residual deviation
over √m when D2 has a mean near 0, and R² turns the residual deviation into that of D1.
"""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from foldwise.output.exhibit import Exhibit
from foldwise.studies.tree_paper.published import published_cells


def implied_deviations(cells: pd.DataFrame) -> pd.DataFrame:
    """What each cell of Tables 2 and 3 implies. A p-value printed as 0 implies nothing."""
    count = cells["experiments"]
    t = -stdtrit(count - 2, cells["intercept_p"].where(cells["intercept_p"] > 0) / 2)
    residual = cells["intercept"].abs() / t * np.sqrt(count)
    implied = residual * np.sqrt((count - 2) / (count - 1) / (1 - cells["r2"]))
    shown = cells[["problem", "experiments", "intercept", "intercept_p", "r2"]]
    return shown.assign(implied_deviation=implied, implied_n=_size(cells["p"], implied).round())


def published_deviations() -> pd.DataFrame:
    return implied_deviations(published_cells("shapes", "as-stated"))


def deviation() -> Exhibit:
    return Exhibit(published_deviations(), caption=deviation_finding())


def deviation_finding() -> str:
    median = published_deviations()["implied_deviation"].median()
    stated = published_cells("shapes", "as-stated").iloc[0]
    p, n = stated["p"], stated["n_train"]
    exact = (f"{np.sqrt(2 * p * (1 - p) / size):.4f} for {size} + {size}" for size in (n, 2 * n))
    return (
        f"The published intercepts, p-values and R² imply a standard deviation of D1 of "
        f"{median:.4f} (the median over cells), as for about {_size(p, median):.0f} training "
        f"and as many test points. Its exact value is {' and '.join(exact)}."
    )


def _size(p: pd.Series | float, sd: pd.Series | float) -> pd.Series:
    return 2 * p * (1 - p) / sd**2
