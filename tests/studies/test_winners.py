import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from foldwise.home import HOME
from foldwise.splits.split import Split
from foldwise.studies.coverage.design import CONTESTS, PLANS, SEARCHES, Contest, Search
from foldwise.studies.coverage.searches import Tuned, search
from foldwise.studies.coverage.winner_summary import (
    planned_exhibit,
    searches_exhibit,
    winners_exhibit,
)
from foldwise.studies.coverage.winners import Centroids, Neighbours
from tests.studies.seeded import trials

REFERENCE = HOME / "results/reference/coverage"


@pytest.mark.parametrize("rows", ["independent", "series"])
def test_the_centroids_are_scikit_learns_and_their_truth_is_that_of_new_rows(rows):
    case = Contest("equal", 2, 200_000, "one_run", rows=rows)
    field, split = Centroids(case, np.random.default_rng(0)), np.s_[:20, 20:]
    train, new = (np.arange(case.n)[part] for part in split)
    scores, x, y = field.scores([Split(train, new)])[0][1], field.x[1].T, field.y
    assert (NearestCentroid().fit(x[train], y[train]).predict(x[new]) == (scores > 0)).all()
    found = {"error": np.mean((scores > 0) != y[new]), "auc": roc_auc_score(y[new], scores)}
    for metric, value in found.items():
        assert field.truths(train, metric)[1] == pytest.approx(value, abs=0.005)


def test_the_neighbours_are_scikit_learns():
    field = Neighbours(Contest("digits", 3, 100, "one_run"), np.random.default_rng(0))
    peer = KNeighborsClassifier(5, metric="precomputed").fit(field._distances[:100], field.y)
    error = 1 - peer.score(field._distances[100:], field._all[100:])
    assert field.truths(np.arange(100), "error")[2] == pytest.approx(error)


def test_every_contest_runs_and_a_miss_is_counted(saved):
    others = (trials("winners", case, range(1)) for case in CONTESTS[1:])
    rows = pd.concat([trials("winners", CONTESTS[0], range(2)), *others], ignore_index=True)
    assert ((rows["low"] < rows["estimate"]) & (rows["estimate"] < rows["high"])).all()
    assert trials("winners", CONTESTS[0], range(1, 2))["low"][0] == rows["low"][1]
    rows["truth"] = rows["estimate"].where(rows.index > 0, 2)
    covered = winners_exhibit(saved(rows, "a.parquet"), 0.95).numbers["coverage"]
    assert covered.tolist() == [0.5] + [1] * (len(CONTESTS) - 1)


@pytest.mark.parametrize("space", ["knobs", "switches"])
@pytest.mark.parametrize("sampler", ["blend", "climb"])
def test_a_search_improves_its_score_and_its_truth_is_that_of_new_rows(space, sampler):
    case, rng = Search(space, 20, "sparse", sampler, 40, 200), np.random.default_rng(0)
    small, large = Tuned(case, rng), Tuned(case._replace(n=100_000), rng)
    objective = small.objective("error", rng)
    large.points = search(objective, small.dimensions, case, rng)
    scores = list(map(objective, large.points))
    assert np.mean(scores[-10:]) > np.mean(scores[:10])
    train, new = large.unit[:50], large.unit[50:]
    errors = ((large.scores([Split(train, new)])[0] > 0) != large.y[new]).mean(axis=1)
    assert large.truths(train, "error") == pytest.approx(errors, abs=0.007)


def test_on_noise_a_search_fools_the_plain_correction_more(saved):
    rows = trials("searches", Search("switches", 100, "none", "climb", 80, 60), range(6))
    (found,) = searches_exhibit(saved(rows, "a.parquet"), 0.95).numbers.itertuples()
    assert found.plain_optimism > found.optimism + 0.02 and found.coverage == 1


def test_the_reference_of_searches_is_of_this_design_and_keeps_the_promises():
    found = pd.read_csv(REFERENCE / "searches.csv")
    assert list(found[list(Search._fields)].itertuples(index=False)) == SEARCHES
    assert found["coverage"].min() >= 0.93 and found["holds_best"].min() >= 0.95
    assert found["misled"].max() <= 0.05
    page = (HOME / "docs/findings/coverage.md").read_text(encoding="utf-8")
    for column in ("coverage", "plain_coverage"):
        assert f"{100 * found[column].min():.1f} to {found[column].max():.1%}" in page


def test_a_planned_size_gives_its_half_width(saved):
    rows = trials("planned", PLANS[0], range(3))
    (ratio,) = planned_exhibit(saved(rows, "a.parquet")).numbers["ratio"]
    assert 0.8 < ratio < 1.2


def test_the_reference_is_of_this_design_and_keeps_the_promises():
    winners, planned = (pd.read_csv(REFERENCE / f"{name}.csv") for name in ("winners", "planned"))
    assert list(winners[list(Contest._fields)].itertuples(index=False)) == CONTESTS
    chance = 2 * np.sqrt(0.05 * 0.95 / winners["data_sets"].min())
    assert winners["coverage"].min() >= 0.93 and winners["holds_best"].min() >= 0.95 - chance
    assert winners.query("field in ('equal', 'no signal')")["declared"].max() <= 0.05
    assert len(planned) == len(PLANS) and planned["ratio"].between(0.8, 1.2).all()
