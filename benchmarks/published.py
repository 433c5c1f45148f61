"""The three intervals of mlr3inferr, as it computes them, and a check that they are the same.

Corrected t and conservative Z are foldwise's own methods. Its nested CV stratifies the folds and
works on the metric's scale, so the plain one is written out here.
"""

import math
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

from foldwise.experiments.samples import as_frame
from foldwise.intervals.conservative_z import CONSERVATIVE_Z
from foldwise.intervals.corrected_t import CORRECTED_T
from foldwise.intervals.nested_cv import NESTED_CV
from foldwise.intervals.scales import Interval
from foldwise.intervals.values import RowValues, row_values
from foldwise.metrics.metric import SQUARED, ZERO_ONE
from foldwise.splits.dependence import FOLDS, Dependence
from foldwise.splits.schemes import Folds, PairsOfFolds, Plan, Run, Runs, pooled

_REPEATS = 10


def _nested_cv(plan: Plan, values: RowValues, level: float) -> Interval:
    inner = values["inner"]
    outer = np.where(np.isnan(inner), values["outer"].repeat(FOLDS, axis=0), np.nan)
    noise = np.nanvar(outer, axis=1, ddof=1) / np.isfinite(outer).sum(axis=1)
    gaps = np.nanmean(inner, axis=1) - np.nanmean(outer, axis=1)
    naive = np.nanvar(inner, ddof=1) / plan.dependence.rows
    variance = np.clip((FOLDS - 1) / FOLDS * np.mean(gaps**2 - noise), naive, FOLDS * naive)
    centre = np.nanmean(inner) - (2 - 2 / FOLDS) * (np.nanmean(inner) - np.nanmean(outer))
    half = ndtri((1 + level) / 2) * math.sqrt(variance)
    return Interval(centre, centre - half, centre + half)


PLAIN_NESTED_CV = replace(
    NESTED_CV,
    schemes=lambda plan: {"outer": Folds(_REPEATS), "inner": PairsOfFolds(_REPEATS)},
    formula=_nested_cv,
)
# With the fits that mlr3inferr makes. Its nested CV fits each pair of folds twice.
PUBLISHED = ((CORRECTED_T, 25), (CONSERVATIVE_Z, 105), (PLAIN_NESTED_CV, 250))


def largest_difference(x: np.ndarray, y: np.ndarray, classes: bool, learner: str) -> float:
    """Between its estimates and ends and ours, from its splits and fits, over its width."""
    if not shutil.which("Rscript"):
        sys.exit(
            "This benchmark needs R with mlr3inferr, mlr3learners and rpart, as conda-forge has."
        )
    plan, metric, differences = (
        Plan(Dependence(np.arange(len(y)))),
        ZERO_ONE if classes else SQUARED,
        [],
    )
    with tempfile.TemporaryDirectory() as name:
        folder, task = Path(name), "classes" if classes else "regression"
        as_frame(x, y).to_csv(folder / "data.csv", index=False)
        script = Path(__file__).with_name("mlr3inferr.R")
        subprocess.run(["Rscript", script, folder / "data.csv", task, learner, folder], check=True)
        for method, _ in PUBLISHED:
            theirs = pd.read_csv(folder / f"{method.key}_interval.csv")["value"].to_numpy()
            runs = _runs(method.key, pd.read_csv(folder / f"{method.key}_predictions.csv"))
            ours = method.interval(plan, row_values(metric, y, runs), 0.95)
            differences.append(np.abs(ours - theirs).max() / np.ptp(theirs))
    return max(differences)


def _runs(key: str, predictions: pd.DataFrame) -> Runs:
    """From the splits in mlr3inferr's order."""
    splits = [
        Run(own["row"].to_numpy() - 1, own["predicted"].to_numpy()[None])
        for _, own in predictions.groupby("split")
    ]
    if key == "corrected_t":
        return {"holdouts": splits}
    if key == "conservative_z":
        return {"holdouts": splits[:5], "halves": splits[5:]}

    def joined(start: int, count: int) -> Run:
        part = splits[start : start + count]
        return pooled([run.rows for run in part], [run.predicted for run in part])

    # Each repeat has the outer folds, and then the inner ones of each.
    starts = range(0, len(splits), FOLDS**2)
    inner = (start + FOLDS + at * (FOLDS - 1) for start in starts for at in range(FOLDS))
    return {
        "outer": [joined(start, FOLDS) for start in starts],
        "inner": [joined(start, FOLDS - 1) for start in inner],
    }
