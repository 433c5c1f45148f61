"""The same predictions, in R's pROC and rms."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from foldwise import interval
from foldwise.metrics.catalogue import named_metric

pytestmark = pytest.mark.needs("Rscript")


@pytest.mark.parametrize("digits", [2, 8], ids=["tied", "distinct"])
def test_values_and_standard_errors_are_those_of_proc_and_rms(digits, tmp_path):
    rng = np.random.default_rng(digits)
    odds = rng.normal(-1, 1.5, 900)
    y, p = (
        1 * (rng.random(900) < expit(0.7 * odds + 0.2)),
        expit(odds).round(digits).clip(0.01, 0.99),
    )
    p[:3] = [0, 1, 0]
    pd.DataFrame({"y": y, "p": p}).to_csv(tmp_path / "rows.csv", index=False)
    script = ["Rscript", Path(__file__).with_name("peers.R"), tmp_path / "rows.csv"]
    lines = subprocess.run(script, check=True, capture_output=True, text=True).stdout.splitlines()
    theirs = {name: float(value) for name, value in map(str.split, lines)}

    names = [name for name in theirs if not name.endswith("_se") and "curve" not in name]
    result = interval(y, p, metric=names, threshold=0.305, test_set=True)
    assert len(names) == 9
    for name in names:
        assert result.metrics[name].estimate == pytest.approx(theirs[name], abs=1e-5), name
    for name in ("auc", "calibration_slope"):
        values = named_metric(name, 2, 1).values(y, np.array([p > 0.5, 1 - p, p]))
        assert values.std() / 30 == pytest.approx(theirs[f"{name}_se"], 0.005)
    curve = result.answer.details["smooth_calibration"]
    for at in (0.1, 0.3, 0.6):
        assert np.interp(at, curve["x"], curve["y"]) == pytest.approx(
            theirs[f"curve:{at}"], abs=2e-3
        )
