import numpy as np
import pandas as pd
import pytest

from foldwise import CVTreeClassifier
from foldwise.bound import Blocks, HistogramRule, KFold, PrunedTree, RandomSplits, risks
from foldwise.output.style import render
from foldwise.studies.bound_paper import estimands
from foldwise.studies.bound_paper.claims import errata, judge
from foldwise.studies.bound_paper.plan import BOUND_STUDIES
from foldwise.studies.bound_paper.scenarios import cross_validate
from tests.bound.studies import findings_of, fits_of, settings_of, tables_of


@pytest.fixture(scope="module")
def tables():
    return tables_of()


def verdicts(tables, column="general_verdict"):
    return judge(tables).set_index("claim")[column].to_dict()


@pytest.mark.parametrize("design", [KFold(4), Blocks(), RandomSplits(8, 3)])
def test_batched_cross_validation_matches_a_loop_over_data_sets(design):
    problem = PrunedTree("circle")
    _, x, y = next(problem.draw(30, 4, 0))
    fits = cross_validate(problem, design, x, y, [5, 6, 7, 8])
    for at in range(4):
        own = RandomSplits(8, 3, seed=5 + at) if isinstance(design, RandomSplits) else design
        each = [
            problem.fit(*(v[at, rows][None] for rows in split for v in (x, y)))
            for split in own.split(range(30))
        ]
        assert np.array(fits)[:, at] == pytest.approx(np.mean(each, axis=0).ravel())


def test_the_studies_tree_is_the_public_estimator():
    problem = PrunedTree()
    x, y = problem.sample(80)
    folds = [(np.flatnonzero(np.arange(80) % 10 != k), np.arange(k, 80, 10)) for k in range(10)]
    tree = CVTreeClassifier(cv=folds).fit(x, y)
    grid = np.random.default_rng(0).random((40000, 2))
    found = problem.risks(80)
    assert found.empirical == np.mean(tree.predict(x) != y)
    sampled = np.abs(tree.predict(grid) - problem.chance(grid)).mean()
    assert found.hypothesis == pytest.approx(sampled, abs=0.005)


def test_fits_do_not_depend_on_the_chunks(monkeypatch):
    def fits():
        table = fits_of(settings_of("tails"))
        return table.sort_values(["design", "experiment"], ignore_index=True)

    whole = fits()
    monkeypatch.setattr(risks, "_POINTS_PER_CHUNK", 50)
    pd.testing.assert_frame_equal(whole, fits(), check_exact=True)


def test_the_risks_table_is_exact_where_it_can_be(tables):
    rows = tables["risks"].set_index(["learner", "n"])
    row = rows.loc["histogram", 5]
    assert (row["learner_risk"], row["point_risk"]) == pytest.approx((0.338419705, 0.517319389))
    assert row["estimation_6"] == pytest.approx(HistogramRule().mean_risk(4) - 0.338419705)
    assert row["approximation_7"] == pytest.approx(0.04)
    assert row["learner_risk_mcse"] == 0 < rows.loc["rectangle", 5]["learner_risk_mcse"]


def test_the_tails_table_holds_the_counterexamples(tables):
    shown = tables["tails"].query("shown").head(4)
    assert list(shown["probability"]) == pytest.approx([1, 0.5, 0.250351, 6.83176e-8], rel=1e-5)
    assert shown["exceeds_printed"].all()


def test_the_consistency_table_holds_the_leaders_values(tables):
    leader = tables["consistency"].query("learner == 'leader' and epsilon == 0.2 and n == 400")
    expected = {"blocks": 0.115318, "single": 1, "kfold": 1, "loo": 1, "resubstitution": 1}
    assert leader.set_index("design")["probability"].to_dict() == pytest.approx(expected, abs=1e-6)


def test_larger_blocks_trade_bias_for_width(tables):
    small, large = tables["tradeoff"].query("learner == 'histogram'").itertuples()
    assert small.bias == pytest.approx(0.242546488 - HistogramRule().mean_risk(60))
    assert small.bias > large.bias > 0
    assert small.width < large.width


def test_the_estimands_monte_carlo_errors_match_repeated_runs():
    rng, runs = np.random.default_rng(0), []
    for _ in range(300):
        risk = pd.Series(rng.normal(0.2, 0.03, 200))
        runs.append(estimands._compare(risk / 2 + rng.normal(0.07, 0.03, 200), risk))
    runs = pd.DataFrame(runs).eval("rmse_gap = rmse_hypothesis - rmse_learner")
    for name in ("bias", "rmse_hypothesis", "rmse_learner", "rmse_gap", "correlation"):
        assert runs[f"{name}_mcse"].mean() == pytest.approx(runs[name].std(), rel=0.15)
    assert runs["correlation"].mean() == pytest.approx(5**-0.5, abs=0.02)
    assert runs["rmse_learner"].mean() == pytest.approx(0.045, abs=0.001)


def test_verdicts(tables):
    assert verdicts(tables) | {"Estimand": None} == {
        "Unbiasedness": "holds",
        "Optimism": "holds",
        "Bound (14)": "fails",
        "Bound (15)": "fails",
        "Valid bounds": "holds",
        "Conditions (16) and (17)": "fails",
        "Consistency for R(N)": "fails",
        "Leave-one-out and resubstitution": "holds",
        "Estimand": None,
    }


def test_in_its_own_words_only_the_bounds_fail(tables):
    own = verdicts(tables, "verdict")
    assert [claim for claim in own if own[claim] == "fails"] == ["Bound (14)", "Bound (15)"]


@pytest.mark.parametrize(
    ("study", "change", "claim"),
    [
        ("risks", "cv_bias = 2", "Unbiasedness"),
        ("consistency", "probability = 1", "Conditions (16) and (17)"),
        ("consistency", "n_train = 1", "Leave-one-out and resubstitution"),
        ("tradeoff", "bias = 1", "Consistency for R(N)"),
        ("estimands", "rmse_learner = 1", "Estimand"),
    ],
)
def test_a_claim_can_fail_in_its_own_words(tables, study, change, claim):
    assert verdicts(tables | {study: tables[study].eval(change)}, "verdict")[claim] == "fails"


@pytest.mark.parametrize(
    ("study", "change", "claim", "verdict"),
    [
        ("risks", "cv_bias = 2", "Unbiasedness", "fails"),
        ("risks", "empirical_risk = 2", "Optimism", "fails"),
        ("tails", "probability = 0", "Bound (14)", "holds"),
        ("tails", "printed_not_valid = 1", "Bound (15)", "holds"),
        ("tails", "kl = printed_not_valid", "Valid bounds", "fails"),
        ("tails", "probability = data_sets / 10", "Valid bounds", "fails"),
        ("consistency", "probability = 1 / n", "Conditions (16) and (17)", "holds"),
        ("consistency", "probability = 1 / n", "Leave-one-out and resubstitution", "fails"),
        ("tradeoff", "bias = 0", "Consistency for R(N)", "holds"),
        ("estimands", "rmse_learner = 0", "Estimand", "holds"),
        ("estimands", "rmse_learner = 1", "Estimand", "fails"),
    ],
)
def test_verdicts_follow_the_results(tables, study, change, claim, verdict):
    assert verdicts(tables | {study: tables[study].eval(change)})[claim] == verdict


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_the_smallest_noiseless_config_gives_every_result():
    bound = {
        "shape": "circle",
        "p": 0,
        "majority": {"p": 0},
        "histogram": {"bins": 1, "threshold": 0, "noise": 0},
        "risks": {"sizes": [4]},
        "tails": {"n": 4},
        "consistency": {"sizes": [4], "leave_one_out_up_to": 0, "epsilons": [0.45]},
        "tradeoff": {"n": 40},
        "estimands": {"sizes": [4]},
    }
    found = {study: findings_of(study, folds=2, bound=bound) for study in BOUND_STUDIES}
    claims = judge({study: each.numbers for study, each in found.items()})
    for text in (*claims["evidence"], *(each.caption for each in found.values())):
        assert not {"nan", "inf"} & set(text.replace(".", " ").split())
    for each in found.values():
        assert render(each.figure, "pdf").startswith(b"%PDF")


def test_every_erratum_is_complete():
    assert list(errata().numbers) == ["where", "printed", "correction"]
    assert errata().numbers.notna().all(axis=None)
