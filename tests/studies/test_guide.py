import numpy as np
import pandas as pd
import pytest

from foldwise.home import HOME
from foldwise.output.tables import cell_texts
from foldwise.studies.estimators.guide import guide, mean_ratios

REFERENCE = HOME / "results/reference/estimators"


def study(small, error=0.01):
    """The ratios of `other` on two problems: as given with 30 rows, and 1.15 with 400."""
    records = [
        {"n_train": n, "problem": problem, "estimator": name, "rmse_ratio": ratio}
        for n, others in ((30, small), (400, (1.15, 1.15)))
        for problem, other in enumerate(others)
        for name, ratio in (("plain", np.nan), ("steady", 0.9), ("other", other))
    ]
    rows = pd.DataFrame(records).assign(learner="tree", metric="error", fits=3, truth=0.2)
    compared = rows["rmse_ratio"].notna()
    return rows.assign(
        baseline=pd.Series("plain", rows.index).where(compared),
        rmse=0.05 * rows["rmse_ratio"].fillna(1),
        rmse_ratio_mcse=error * rows["rmse_ratio"],
        coverage=np.nan,
        coverage_mcse=np.nan,
    )


def test_ratios_are_geometric_means_of_independent_problems():
    found = mean_ratios(study((0.5, 2))).iloc[2]
    wanted = 1, 0.5, 2, 0.01 / np.sqrt(2)
    assert tuple(found[["ratio", "least", "most", "ratio_mcse"]]) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("small", "error", "advised"),
    [
        ((0.8, 0.8), 0.01, "other"),
        ((0.88, 0.88), 0.001, "steady"),  # too small a gain
        ((0.8, 0.8), 0.1, "steady"),  # perhaps chance
        ((0.4, 1.3), 0.01, "steady"),  # unsafe on one problem
    ],
)
def test_the_usual_estimator_gives_way_only_to_a_clear_and_safe_gain(saved, small, error, advised):
    found = guide(saved(study(small, error)), 0.95)
    assert found.table["Use"].tolist() == [advised, "steady"]
    assert "use steady," in found.caption and "interval" not in found.caption


def test_the_reference_guide_follows_from_the_reference_results():
    found = guide(REFERENCE / "estimators.csv", 0.95)
    page = " ".join((REFERENCE / "guide.md").read_text(encoding="utf-8").split())
    assert " ".join(found.caption.split()) in page
    assert all(" ".join(" | ".join(row).split()) in page for row in cell_texts(found.table))
