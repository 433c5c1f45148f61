"""Subjects, series and copies decide the folds. Sorting and strong features do not."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from foldwise import compare, interval
from foldwise.cli.main import main
from foldwise.data.arrays import from_arrays
from foldwise.doubts.settle import settled
from foldwise.options import Options
from tests.doubts.helpers import asks, assess, codes, lead

N = 300
RNG = np.random.default_rng(0)
NOISE, OTHER, THIRD = RNG.normal(size=(3, N))
SUBJECT = np.arange(N) // 6
EFFECT = RNG.normal(size=N)[SUBJECT] + NOISE / 2
SORTED, SHUFFLE = np.sort(OTHER), RNG.permutation(N)
AGE, KIND = RNG.integers(20, 60, N), np.arange(N) // 75
WALKS = RNG.normal(size=(N, 4)).cumsum(axis=0)
WALK = WALKS[:, 0]
# Each mouse has its own features, and a label that has nothing to do with them.
MICE = pd.DataFrame(RNG.normal(size=(50, 3))[SUBJECT] + RNG.normal(size=(N, 3)) / 100).add_prefix(
    "x"
)
MICE = MICE.assign(mouse=[f"m{at}" for at in SUBJECT], sick=SUBJECT % 2).iloc[SHUFFLE]


def settle(target, **columns):
    return settled(from_arrays(pd.DataFrame(columns | {"u": THIRD}), target, Options()), Options())


@pytest.mark.parametrize(
    ("target", "columns", "found"),
    [
        (EFFECT[SHUFFLE], {"shop_id": [f"s{at}" for at in SUBJECT[SHUFFLE]]}, {"groups": 50}),
        (WALK[SHUFFLE], {"day": SHUFFLE}, {"times": N}),
        (NOISE, {"patientID": SUBJECT[SHUFFLE]}, {"groups": 50}),
        (NOISE, {"Subject": np.arange(N) % 6}, {"groups": 6}),
        (EFFECT, {"patient": SUBJECT, "visit id": np.arange(N) // 2}, {"groups": 50}),
        (WALK, {"day": range(N)}, {"times": N}),
        (WALK[SHUFFLE], {"when": np.datetime64("2020-01-01") + SHUFFLE}, {"times": N}),
        (WALK, {"x": WALKS[:, 1]}, {"times": N}),
        (np.median(WALK) < WALK, {"x": WALKS[:, 1], "z": WALKS[:, 2]}, {"times": N}),
        (WALK, {"before": np.append(0, WALK[:-1])}, {"times": N}),
    ],
)
def test_a_subject_or_a_series_decides_the_folds(target, columns, found):
    data = settle(target, **columns)
    assert found.items() <= data.dependence.counts().items()
    assert [note.code for note in data.notes][:1] == ["order" if "times" in found else "identifier"]


def test_a_series_with_its_newest_row_first_is_turned_round():
    data = settle(WALK[::-1], before=np.append(0, WALK[:-1])[::-1])
    assert data.dependence.unit.tolist() == list(range(N))[::-1]


@pytest.mark.parametrize(
    ("target", "columns"),
    [
        (NOISE, {"town": [f"t{at}" for at in SUBJECT]}),
        (3 * RNG.normal(size=10)[AGE % 10] + NOISE, {"make": np.array([*"abcdefghij"])[AGE % 10]}),
        (AGE + NOISE, {"age": AGE}),
        (SUBJECT // 10 + NOISE, {"animal": np.array([*"abcde"])[SUBJECT // 10]}),
        (AGE % 6 + NOISE, {"child": RNG.poisson(1.5, N)}),
        (np.sin(np.sort(AGE) / 5) + NOISE / 4, {"age": np.sort(AGE)}),
        (SORTED**2 + NOISE / 4 > 1, {"x": SORTED + THIRD / 20}),
        (np.sin(3 * SORTED) + NOISE / 4, {"x": SORTED}),
        (SORTED, {"x": SORTED + NOISE}),
        (np.sort(OTHER.reshape(4, -1)).ravel(), {"x": NOISE}),
        (SORTED > 0, {"x": 3 * (SORTED > 0) + NOISE}),
        (KIND + NOISE / 2, {"kind": KIND.astype(str), "x": KIND + OTHER / 2}),
        (NOISE, {"when": np.datetime64("2020-01-01") + np.arange(N)}),
        (NOISE, {"patient": [0, *range(N - 1)]}),
    ],
)
def test_a_strong_feature_or_a_sorted_file_gets_a_plain_answer(target, columns):
    data = settle(target, **columns)
    assert data.dependence.is_independent and data.notes == []


UNEVEN = np.sort(RNG.integers(40, size=N))


@pytest.mark.parametrize(
    ("target", "name", "values"),
    [
        (EFFECT > 0, "cage", SUBJECT),
        (EFFECT, "who", [f"s{at}" for at in SUBJECT]),
        (RNG.random(40)[UNEVEN] > 0.5, "device", [f"{at**3:x}-z" for at in UNEVEN]),
        (RNG.random(40)[UNEVEN] > 0.5, "ref", RNG.permutation(9999)[UNEVEN]),
    ],
)
def test_a_column_that_only_looks_like_an_identifier_is_asked_about(target, name, values):
    with asks("identifier", f"groups='{name}'", "independent=True"):
        settle(target, **{name: values})


def test_a_series_with_a_missing_date_is_asked_about():
    when = pd.Series(np.datetime64("2020-01-01") + SHUFFLE).mask(SHUFFLE == 7)
    with asks("order", "1 gap", "independent=True"):
        settle(WALK[SHUFFLE], when=when)


def test_a_frames_index_may_show_subjects_or_dates():
    x, y = MICE.drop(columns="sick").set_index("mouse"), MICE["sick"].to_numpy()
    for options in ({}, {"groups": "mouse"}):
        assert assess(KNeighborsClassifier(), x, y, **options).to_dict()["groups"] == 50
    x = pd.DataFrame({"u": THIRD}, pd.to_datetime(SHUFFLE, unit="D"))
    assert assess(LinearRegression(), x, WALK[SHUFFLE]).to_dict()["times"] == N


def test_each_stores_sales_of_the_day_before_are_no_leak():
    sales = WALKS[:100, :3] + [0, 100, 200]
    x = pd.DataFrame({"before": sales[:-1].ravel(), "u": THIRD[:297]})
    options = Options(interface="command", time=np.arange(297) // 3)
    assert settled(from_arrays(x, sales[1:].ravel(), options), options).notes == []


def test_speakers_who_each_say_every_class_are_asked_about():
    speaker, sound = np.arange(N) // 20, np.arange(N) % 5
    voices = RNG.normal(size=(15, 4))[speaker] + RNG.normal(size=(5, 4))[sound]
    measured = {f"f{at}": column for at, column in enumerate(voices.T + OTHER / 3)}
    with asks("identifier", "groups='V1'"):
        settle(sound, V1=speaker, **measured)


def test_every_way_in_groups_the_same_mice_and_takes_the_override(tmp_path, capsys):
    def command(*words):
        assert main([words[0], str(tmp_path / "mice.csv"), *words[1:]]) == 0
        return capsys.readouterr().out

    MICE.to_csv(tmp_path / "mice.csv", index=False)
    x, y = MICE.drop(columns="sick"), MICE["sick"]
    from_file = json.loads(command("assess", "--quick", "--json"))
    assert 0.35 < from_file["error"] < 0.65 and from_file["group"] == "mouse"
    assert from_file["notes"][0]["code"] == "identifier"
    assert assess("tree", x, y).error == pytest.approx(from_file["error"])
    assert compare({"a": "tree"}, x, y, quick=True).error == pytest.approx(from_file["error"])
    assert assess("tree", x, y, independent=True).error < 0.1
    assert json.loads(command("assess", "--quick", "--json", "--independent"))["error"] < 0.1
    errors = (command("tree", *flags) for flags in ((), ["--independent"]))
    grouped, mixed = (float(re.search(r"rate is\s([\d.]+)%", text)[1]) for text in errors)
    assert grouped > 30 and mixed < 10


def test_unrelated_walks_are_no_better_than_chance(tmp_path, capsys):
    x, y = WALKS[:, 1:], np.median(WALK) < WALK
    result = assess(KNeighborsClassifier(), x, y)
    assert result.to_dict()["method"] == "forward"
    assert lead(result).against_baseline.verdict != "better"
    assert assess(KNeighborsClassifier(), x, y, independent=True).error < result.error / 2
    pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(path := tmp_path / "walks.csv", index=False)
    assert main(["tree", str(path), "--save", str(tmp_path / "tree.json")]) == 0
    assert "the folds follow that order" in " ".join(capsys.readouterr().err.split())


def test_in_time_the_baseline_is_the_last_known_value_if_that_is_better():
    found = lead(assess("tree", WALK[:-1, None], WALK[1:], time="rows", metric="mae"))
    assert found.baseline == pytest.approx(np.abs(np.diff(WALK))[(N - 1) // 2 :].mean())
    assert found.estimate > found.baseline
    found = lead(assess(LinearRegression(), OTHER[:, None], NOISE, time="rows", metric="mse"))
    assert found.against_baseline.guess == "the mean"


def test_copies_share_a_fold_and_one_copy_is_not_mentioned():
    x, y = np.c_[NOISE, OTHER], 1 * (THIRD > 0)
    doubled = KNeighborsClassifier(1), np.tile(x, (2, 1)), np.tile(y, 2)
    result = assess(*doubled)
    assert 0.4 < result.error < 0.6 and codes(result) == ["copies"]
    assert assess(*doubled, independent=True).error < 0.15
    assert codes(assess(KNeighborsClassifier(1), x[[0, *range(N)]], y[[0, *range(N)]])) == []


def test_an_index_in_two_orders_is_asked_about():
    x, y = pd.DataFrame({"a": NOISE, "b": OTHER}), pd.Series(NOISE > 0)[SHUFFLE]
    with asks("index_order", ".loc[", ".to_numpy()"):
        assess(LogisticRegression(), x, y)
    with asks("index_order"):
        interval(y, {"a": x["a"]})
    assert assess(LogisticRegression(), x.loc[y.index], y, keep="a").error < 0.1


def test_centres_that_differ_in_prevalence_are_not_ranked_against_each_other():
    rng, centre = np.random.default_rng(1), np.arange(3000) % 5
    x = rng.normal(size=(3000, 1))
    y = x[:, 0] / 3 + rng.logistic(size=3000) + np.linspace(-2.5, 2.5, 5)[centre] > 0
    within = np.mean(
        [lead(interval(y[centre == c], x[centre == c], metric="auc")).estimate for c in range(5)]
    )
    found = lead(assess(LogisticRegression(), x, y, groups=centre, metric="auc"))
    assert found.estimate == pytest.approx(within, abs=0.02) and within > 0.55


def test_with_few_groups_the_verdict_follows_the_interval():
    rng = np.random.default_rng(2)
    y = rng.random(2700) < 0.5
    x = (0.9 * y + rng.normal(size=2700))[:, None]
    found = lead(assess(LogisticRegression(), x, y, groups=np.arange(2700) % 9, metric="auc"))
    assert found.interval[0] > 0.6 and found.against_baseline.verdict == "better"
