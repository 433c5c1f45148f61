"""`assess` in Python and as a command, beside plain CVs in scikit-learn, which give no interval."""

import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score

import foldwise
from benchmarks.common import Row, medians, print_table, seconds
from benchmarks.estimator import make_data

# One 5-fold CV of a tree tuned over ten values of ccp_alpha: an error, but no interval.
_PEER = """
import sys, numpy as np, pandas as pd
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.tree import DecisionTreeClassifier
x = pd.read_csv(sys.argv[1])
y = x.pop("y")
grid = {"ccp_alpha": np.geomspace(1e-4, 0.1, 10)}
cross_val_score(GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=10), x, y)
"""


def _children_clock() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def named_learners() -> list[Row]:
    """On 300 × 20, in tuned CVs."""
    x, y = make_data(300)
    search = GridSearchCV(LogisticRegression(), {"C": [0.01, 0.1, 1, 10]})
    work = {"A tuned CV": partial(cross_val_score, search, x, y, cv=10)}
    for name in ("logistic", "tree", "knn", "svm"):
        work[f'`assess("{name}")`'] = partial(foldwise.assess, name, x, y, n_jobs=1)
    foldwise.assess("tree", x, y)  # Compiles, if that has not been done.
    taken = medians(5, **{name: partial(seconds, call) for name, call in work.items()})
    unit = taken["A tuned CV"]
    return [(name, f"{took:.2f} s", f"{took / unit:.2f}×") for name, took in taken.items()]


def whole_command() -> list[Row]:
    """On 1,000 × 20, start-up included."""
    x, y = make_data(1000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(path, index=False)

        def python(*arguments: str) -> None:
            subprocess.run([sys.executable, *arguments, path], check=True, capture_output=True)

        def assess(*flags: str) -> None:
            python("-m", "foldwise", "assess", *flags)

        assess()  # Compiles, if that has not been done.
        taken = medians(
            3,
            wall=lambda: seconds(assess, time.perf_counter),
            cpu=lambda: seconds(assess, _children_clock),
            named=lambda: seconds(lambda: assess("--metric", "auc"), _children_clock),
            peer=lambda: seconds(lambda: python("-c", _PEER), _children_clock),
        )
    wall, cpu, peer = taken["wall"], taken["cpu"], taken["peer"]
    return [
        ("foldwise assess, elapsed", f"{wall:.1f} s", ""),
        ("foldwise assess, CPU", f"{cpu:.1f} s", ""),
        ("foldwise assess --metric auc, CPU", f"{taken['named']:.1f} s", ""),
        ("scikit-learn, one tuned 5-fold CV, CPU", f"{peer:.1f} s", f"{peer / cpu:.1f}×"),
    ]


if __name__ == "__main__":
    print_table(named_learners() + whole_command())
