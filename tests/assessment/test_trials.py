import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from foldwise import InputError, compare
from foldwise.assessment.trials import Trials
from foldwise.intervals.winner import Picks, steered_shift
from foldwise.splits.dependence import Dependence
from foldwise.splits.schemes import Plan

X, Y = make_classification(100, 5, flip_y=0.3, random_state=0)
QUICK = {"quick": True, "n_jobs": 1, "metric": "error"}
needs_optuna = pytest.mark.needs(modules=["optuna"])


def neighbours(params):
    return KNeighborsClassifier(params["k"])


def study_of(sizes, sampler="TPESampler", states=None, **settings):
    """Its own best is the last trial."""
    import optuna

    study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(**settings))
    for at, size in enumerate(sizes):
        state = (states or {}).get(at, "COMPLETE")
        trial = optuna.trial.create_trial(
            state=optuna.trial.TrialState[state],
            value=-at if state == "COMPLETE" else None,
            params={"k": size},
            distributions={"k": optuna.distributions.IntDistribution(1, 2000)},
        )
        study.add_trial(trial)
    return study


def notes(result):
    return {note.code: note.text for note in result.notes}


@needs_optuna
def test_each_complete_setting_is_a_candidate_as_in_a_dict():
    study = study_of([1, 9, 1, 5, 7, 15, 500], states={3: "FAIL", 4: "RUNNING"})
    result = compare(study, X, Y, make=neighbours, **QUICK)
    sizes = {"trial 0: k=1": 1, "trial 1: k=9": 9, "trial 5: k=15": 15}
    plain = compare({name: KNeighborsClassifier(k) for name, k in sizes.items()}, X, Y, **QUICK)
    assert result.table.equals(plain.table) and result.interval == plain.interval
    assert "trial 6: k=500" in notes(result)["failed"] and "steered" not in notes(result)
    assert "best is trial 6" in notes(result)["other_winner"]
    assert "ranked by error" in notes(result)["other_winner"]
    listed = compare(study.trials, X, Y, make=neighbours, **QUICK)
    assert listed.table.equals(plain.table) and "other_winner" not in notes(listed)


@needs_optuna
def test_a_repeat_of_the_winner_is_no_other_winner():
    assert "other_winner" not in notes(compare(study_of([5, 5]), X, Y, make=neighbours, **QUICK))


@needs_optuna
def test_a_steered_winner_is_corrected_more(tmp_path):
    sizes = [1, 2] * 5 + [7, 11, 15, 19]
    blind, steered = (
        compare(study_of(sizes, sampler), X, Y, make=neighbours, **QUICK)
        for sampler in ("RandomSampler", "TPESampler")
    )
    assert steered.winner == blind.winner and set(blind.tied) <= set(steered.tied)
    assert steered.error > blind.error and steered.interval[1] > blind.interval[1]
    assert "4 trials" in notes(steered)["steered"] and "steered" not in notes(blind)
    pickle.loads(pickle.dumps(steered)).to_html(tmp_path / "page.html")
    assert "allowance for luck" in (tmp_path / "page.html").read_text(encoding="utf-8")


@needs_optuna
def test_a_trial_is_blind_only_if_no_score_had_a_say():
    def counts(given):
        steering = Trials(given, str).steering()
        return steering and (len(steering.blind), steering.steered)

    sizes = range(1, 16)
    assert counts(study_of(sizes)) == (10, 5)
    assert counts(study_of(sizes, n_startup_trials=3)) == (3, 12)
    assert counts(study_of(sizes, states={0: "FAIL"})) == (10, 4)
    assert counts(study_of(sizes, "RandomSampler")) is None
    assert counts(study_of(sizes, "RandomSampler").trials) == (10, 5)
    assert counts(study_of(sizes, "RandomSampler", {6: "PRUNED"})) == (6, 9)


@needs_optuna
def test_a_list_of_the_best_trials_is_refused():
    with pytest.raises(InputError, match="lacks 12 trials"):
        compare(study_of(range(1, 16)).trials[-3:], X, Y, make=neighbours, **QUICK)


@needs_optuna
def test_a_search_of_many_parameters_and_two_objectives_is_taken():
    import optuna

    def objective(trial):
        return sum(trial.suggest_float(name, 0, 1) for name in "abcdefgh"), 0

    sampler = optuna.samplers.RandomSampler(seed=0)
    study = optuna.create_study(directions=["minimize"] * 2, sampler=sampler)
    study.optimize(objective, n_trials=2)
    result = compare(study, X, Y, make=lambda p: GaussianNB(var_smoothing=p["h"]), **QUICK)
    assert result.winner.endswith("and 2 more") and "other_winner" not in notes(result)


@needs_optuna
@pytest.mark.parametrize(
    ("given", "make", "message"),
    [
        (lambda: study_of([1]), None, "make=lambda"),
        (lambda: {"bayes": GaussianNB()}, neighbours, "make is for an Optuna study"),
        (lambda: study_of([]), neighbours, "No trial is complete"),
        (lambda: study_of([1], states={0: "PRUNED"}), neighbours, "No trial is complete"),
        (lambda: study_of([1]), lambda params: params["C"], "trial 0: k=1, with KeyError: 'C'"),
        (lambda: study_of([1]), lambda params: None, "returned None"),
        (lambda: study_of([1]).trials * 2, neighbours, "same number"),
        (lambda: study_of(range(1, 1002)), neighbours, "1,001 settings.*foldwise.assess"),
    ],
)
def test_bad_input_is_refused(given, make, message):
    with pytest.raises(InputError, match=message):
        compare(given(), X, Y, make=make, **QUICK)


def test_optuna_is_not_imported():
    code = "import sys; from foldwise import compare; assert 'optuna' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_lead_counts_only_beyond_the_luck_of_steering():
    plan, (first, noise) = (
        Plan(Dependence(np.arange(400))),
        np.random.default_rng(0).random((2, 400)),
    )
    noise -= noise.mean()
    se = noise.std(ddof=1) / 20
    small, large = (np.array([first, first + noise + lead * se]) for lead in (2, 10))
    assert steered_shift(plan, small, 1, [0], 100) == pytest.approx(-2 * se)
    assert steered_shift(plan, large, 1, [0], 100) == pytest.approx(-3 * se)
    assert steered_shift(plan, small, 1, [0, 1], 100) == Picks(plan, small).shift(1)


def test_make_may_set_the_parameters_of_one_model():
    shared, trials = KNeighborsClassifier(), Trials(study_of([1, 5, 9]), str)
    made = trials.candidates(lambda params: shared.set_params(**neighbours(params).get_params()))
    assert [model.n_neighbors for model in made.values()] == [1, 5, 9]
