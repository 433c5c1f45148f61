import numpy as np
import pandas as pd
import pytest

from foldwise import simulate
from foldwise.experiments.parquet import save_experiments
from foldwise.output.style import render
from foldwise.studies.grid.estimates import estimate_study, measures
from foldwise.studies.grid.regression_exhibits import formula, regressions, scatter
from foldwise.studies.grid.table_layout import completed, located, longest_runs
from foldwise.studies.law.claims import findings

STUMP = {"name": "tree", "params": {"max_depth": 1}}
ONE_SE = {"name": "tree", "params": {"rule": "1se"}}


def case(folder, label, learner="tree", problem="circle", p=0.1, experiments=400, seed=0):
    setting = {"problem": problem, "p": p, "n_train": 100, "n_test": 60}
    rows = simulate(**setting, learner=learner, experiments=experiments, seed=seed).reset_index()
    file = folder / f"{len(list(folder.iterdir()))}.parquet"
    columns = completed([{name: rows[name].to_numpy() for name in rows}], setting)
    save_experiments(file, (columns, setting))
    rest = {"learner": label, "folds": 10, "experiments": experiments, "rows": range(experiments)}
    return setting | rest | {"file": file, "flips_labels": problem != "gaussians"}


def test_estimates_match_a_direct_calculation(tmp_path):
    cases = [case(tmp_path, "tree"), case(tmp_path, "1se", ONE_SE)]
    first, second = estimate_study(
        [one | {"experiments": 300, "rows": range(300)} for one in cases]
    )
    base, rows = (pd.read_parquet(one["file"]).head(300) for one in cases)
    d1, d2 = rows["e1_test"] - rows["e1_train"], rows["e2_test"] - rows["e2_train"]
    gain = rows["risk"] - base["risk"]
    expected = {
        "slope": np.polyfit(d2, d1, 1)[0],
        "curvature": np.polyfit(d2, d1, 2)[0],
        "bias": (rows["e2_train"] - rows["risk"]).mean(),
        "excess_risk": rows["risk"].mean() - 0.1,
        "excess_risk_mcse": rows["risk"].sem(),
        "test_rmse": np.sqrt(((rows["e2_test"] - rows["risk"]) ** 2).mean()),
        "slope_difference": second["slope"] - first["slope"],
        "risk_difference": gain.mean(),
        "risk_difference_mcse": gain.sem(),
    }
    assert {name: second[name] for name in expected} == pytest.approx(expected)
    assert (first["baseline"], second["baseline"]) == ("", "tree")


def test_monte_carlo_errors_match_repeated_studies(tmp_path):
    def study(seed):
        pair = [case(tmp_path, str(learner), learner, seed=seed) for learner in ("tree", ONE_SE)]
        return estimate_study(pair)[1]

    repeats = pd.DataFrame(map(study, range(60)))
    for name in ("slope_difference", "formula_gap", "curvature", "test_rmse"):
        assert repeats[name].std() == pytest.approx(repeats[f"{name}_mcse"].mean(), rel=0.3), name


def test_a_fixed_classifier_meets_the_formula(tmp_path):
    never_splits = {"name": "tree", "params": {"min_samples_split": 1000}}
    (found,) = estimate_study([case(tmp_path, "constant", never_splits, experiments=20_000)])
    assert abs(found["formula_gap"]) < 3 * found["formula_gap_mcse"] < 0.015
    assert found["excess_risk"] == pytest.approx(0.8 * np.pi * 0.2**2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("problem", "p"), [("gaussians", 0.1), ("circle", 0.0), ("circle", 0.5)])
def test_odd_studies_are_presented(saved, tmp_path, problem, p):
    learners = {"_$a$": STUMP, "bayes": "sklearn.naive_bayes.GaussianNB"}
    cases = [case(tmp_path, *learner, problem, p, experiments=3) for learner in learners.items()]
    estimates, rows = pd.DataFrame(estimate_study(cases)), tmp_path / "study.parquet"
    save_experiments(rows, *((measures(one), {}) for one in cases))
    file = saved(estimates)
    assert list(estimates["risk_method"]) == ["exact", "estimated"]
    assert estimates["bias_mcse"].notna().all()
    assert estimates["formula"].isna().all() == (p != 0)
    assert "the risk is estimated" in regressions(file).caption
    assert "nan" not in " ".join(findings(file).numbers["finding"])
    for figure in (regressions(file).figure, formula(file).figure):
        assert r"_\$a\$" in figure.legends[0].get_texts()[0].get_text()
        render(figure, "svg")
    assert len(scatter(file, rows, cases).figure.axes) == 2


def test_each_experiment_is_listed_once_and_found_again(tmp_path):
    tree, stump = case(tmp_path, "tree", experiments=20), case(tmp_path, "s", STUMP, experiments=9)
    cases, file = [tree | {"experiments": 5}, stump, tree], tmp_path / "study.parquet"
    save_experiments(file, *((measures(one), {}) for one in longest_runs(cases)))
    assert len(pd.read_parquet(file)) == 29
    for alone, shared in zip(cases, located(cases, file), strict=True):
        ((wanted,), (found,)) = measures(alone), measures(shared)
        assert list(found["risk"]) == list(wanted["risk"][: alone["experiments"]])


def test_the_findings_follow_the_numbers(saved, tmp_path):
    estimates = pd.DataFrame(estimate_study([case(tmp_path, "a"), case(tmp_path, "b", STUMP)]))

    def found(**columns):
        return " ".join(findings(saved(estimates.assign(**columns))).numbers["finding"])

    assert "above 0 in 1 of 2" in found(slope=[0.01, 0.9])
    assert "agrees with 1 of 2 slopes, is too high for 1" in found(formula_gap=[-0.5, 0])
    assert "0 of 2 intercepts and 2 of 2 curvatures" in found(intercept=1, curvature=0)
