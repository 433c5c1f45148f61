"""The data checks: what is left out, what is kept, and what is said."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from foldwise.data.reading.grid import Request
from foldwise.data.reading.table import read_table
from foldwise.doubts.settle import settled_file
from foldwise.errors import InputError
from foldwise.options import Options
from tests.doubts.helpers import asks, assess, codes

N = 60
RNG = np.random.default_rng(0)
BASE = pd.DataFrame({"u": RNG.random(N), "v": RNG.random(N), "y": ["None"] * 30 + ["b"] * 30})


@pytest.fixture
def prepare(tmp_path):
    def prepare(frame, classes=True, header=True, **choices):
        frame.to_csv(tmp_path / "data.csv", index=False, header=header)
        return settled_file(
            read_table(tmp_path / "data.csv", Request()),
            Options(interface="command", **choices),
            classes,
        )

    return prepare


def with_column(name, values):
    return pd.concat([pd.Series(values, name=name), BASE], axis=1)


def test_clean_data_pass_without_a_word(prepare):
    data = prepare(BASE)
    assert (data.features, data.labels, data.notes) == (["u", "v"], ["None", "b"], [])


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", range(1, N + 1), "running number"),
        ("n", [np.nan, *range(1, N)], "running number"),
        ("n", RNG.permutation(N) + 500, "running number"),
        ("n", np.cumsum(RNG.integers(1, 9, N)), "running number"),
        ("patientID", 7 * RNG.permutation(N), "name or code"),
        ("who", [f"P{i}x" for i in range(N)], "name or code"),
        ("site", ["here"] * N, "constant"),
        ("site", [np.nan] * N, "empty"),
        ("said", [f"it was seen on day {i % 45}" for i in range(N)], "free text"),
        ("coded", [7] * 30 + [3] * 30, "the target"),
    ],
)
def test_a_column_that_is_no_feature_is_left_out_unless_kept(prepare, name, values, reason):
    data = prepare(with_column(name, values))
    assert data.features == ["u", "v"]
    assert reason in data.dropped[name]
    assert any(name in note.text and "--keep" in note.text for note in data.notes)
    assert prepare(with_column(name, values), keep=(1,)).features == [name, "u", "v"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("price", RNG.integers(100_000, 900_000, N)),
        ("acid", RNG.integers(0, 25, N)),
        ("dose", np.arange(N) // 40 + np.arange(N) // 50),
        ("ticked", ["x", None, None] * 20),
        ("answer", ["I agree with it fully", "I do not agree at all", "I have no view"] * 20),
    ],
)
def test_a_real_feature_is_kept(prepare, name, values):
    assert prepare(with_column(name, values)).dropped == {}


def test_a_long_code_that_repeats_is_found_without_a_header(prepare):
    codes = RNG.integers(10**6, 2 * 10**6, N)
    codes[1] = codes[0]
    data = prepare(with_column("code", codes), header=False)
    assert list(data.dropped) == ["column 1"]


def test_the_only_column_is_kept_though_it_looks_like_an_id(prepare):
    data = prepare(pd.DataFrame({"x": range(N), "y": BASE["y"]}))
    assert data.features == ["x"]


@pytest.mark.parametrize(
    "leak",
    [
        BASE["u"] + 2 * (BASE["y"] == "b"),
        [*"pqr" * 10, *"st" * 15],
        [None] * 30 + [*"xyz" * 10],
        [None] * 36 + [*"xyz" * 8],
    ],
)
def test_a_column_that_gives_away_the_target_is_asked_about(prepare, leak):
    with asks("giveaway", "--drop after", "--keep after"):
        prepare(with_column("after", leak))
    assert prepare(with_column("after", leak), drop=("AFTER",)).notes == []
    assert prepare(with_column("after", leak), keep=("after",)).notes == []


def test_a_giveaway_is_asked_about_in_a_frame_and_is_an_alert_in_a_bare_array():
    x = BASE[["u"]].assign(refund=100 * (BASE["y"] == "b") + 20 * BASE["v"])
    with asks("giveaway", "X.drop(columns=['refund'])", "keep=['refund']"):
        assess(GaussianNB(), x, BASE["y"])
    assert codes(assess(GaussianNB(), x, BASE["y"], keep="refund")) == []
    (note,) = assess(GaussianNB(), x.to_numpy(), BASE["y"]).notes
    assert note.is_alert and "'x1' alone gives away" in note.text
    assert codes(assess(GaussianNB(), x.to_numpy(), BASE["y"], keep="x1")) == []


def test_the_logarithm_of_a_numeric_target_is_asked_about(prepare):
    with asks("giveaway", "--drop u"):
        prepare(BASE.assign(y=np.exp(9 * BASE["u"])), classes=False)


def test_a_strong_measurement_is_no_leak(prepare):
    rng, y = np.random.default_rng(0), np.arange(1000) % 2
    frame = pd.DataFrame({"x": y + rng.normal(0, 0.23, 1000), "u": rng.random(1000), "y": y})
    assert prepare(frame).notes == []


@pytest.mark.parametrize(("name", "target"), [("rfstime", "y"), ("time", "status")])
def test_the_time_to_the_event_is_asked_about(prepare, name, target):
    event, censored = np.random.default_rng(0).exponential(size=400), RNG.uniform(1, 2, 400)
    frame = pd.DataFrame({"u": RNG.random(400), name: np.minimum(event, censored)})
    with asks("giveaway", f"--drop {name}"):
        prepare(frame.assign(**{target: event < censored}))


def test_an_id_that_a_callers_own_estimator_could_learn_from_is_asked_about():
    x = BASE[["u", "v"]].assign(id=range(N))
    with asks("telling_id", "X.drop(columns='id')", "keep='id'"):
        assess(GaussianNB(), x, BASE["y"])
    assert codes(assess("tree", x, BASE["y"])) == ["no_feature"]


def test_a_rescaled_numeric_target_is_left_out(prepare):
    frame = BASE.assign(y=BASE["u"] * 1.8 + 32)
    assert list(prepare(frame, classes=False).dropped) == ["u"]


def test_copies_share_a_fold_but_coincidences_do_not(prepare):
    doubled = pd.concat([BASE, BASE])
    data = prepare(doubled)
    assert data.dependence.unit.tolist() == [*range(N)] * 2
    assert data.notes[0].text.startswith("60 duplicate rows")
    assert prepare(doubled, duplicates="independent").dependence.unit.max() == 2 * N - 1

    coarse = BASE.round()
    assert prepare(coarse).dependence.unit.max() == N - 1
    assert prepare(coarse, duplicates="together").dependence.unit.max() == 7


def test_rows_with_no_target_are_named_by_line(prepare):
    data = prepare(BASE.assign(y=["a", "?", "b", None, *"ab" * 28]))
    assert len(data.X) == N - 2
    assert "2 rows with no target (lines 3 and 5)" in data.notes[0].text


def test_the_group_column_is_no_feature(prepare):
    data = prepare(with_column("site", 10**17 + np.arange(N) % 6), group="site")
    assert (data.features, data.dependence.unit.max()) == (["u", "v"], 5)


@pytest.mark.parametrize(
    ("frame", "choices", "message"),
    [
        (BASE.assign(y="a"), {}, "a single class, 'a'"),
        (BASE.iloc[26:34], {}, "8 rows"),
        (BASE, {"target": "u"}, "continuous.*regression"),
        (BASE.assign(y=[f"n{i}" for i in range(N)]), {}, "--target.*an ID, free text"),
        (BASE.assign(notes=[*"abcde", *"fg" * 5, *[None] * 45]), {}, "remarks.*--target"),
        (BASE[["y"]], {}, "only one column"),
        (BASE.rename(columns={"u": "pred", "y": "truth"}), {}, "foldwise interval.*--keep pred"),
        (BASE.assign(y=None), {}, "no row has a value"),
        (BASE, {"drop": (1, 2)}, "no feature is left"),
        (BASE, {"drop": ("y",)}, "both the target"),
        (BASE, {"drop": ("u",), "keep": (1,)}, "both given to --drop"),
        (BASE.round(), {"group": "u"}, "2 groups"),
        (with_column("g", [None, *range(N - 1)]), {"group": "g"}, "no value on line 2"),
    ],
)
def test_data_that_cannot_be_assessed_are_refused(prepare, frame, choices, message):
    with pytest.raises(InputError, match=message):
        prepare(frame, **choices)


def test_ordered_factors_serve_as_feature_target_and_time(tmp_path):
    months = [f"m{i}" for i in range(12)]  # As text, m10 would come before m2.
    when = pd.Categorical(np.repeat(months, 5), months, ordered=True)
    grade = pd.Categorical(["low", "high", "mid"] * 20, ["low", "mid", "high"], ordered=True)
    BASE.assign(when=when, grade=grade, y=grade[::-1].sort_values()).to_parquet(
        tmp_path / "a.parquet"
    )
    data = settled_file(
        read_table(tmp_path / "a.parquet", Request()), Options(target="y", time="when")
    )
    assert (data.labels, data.features) == (["high", "low", "mid"], ["u", "v", "grade"])
    assert data.dependence.unit.tolist() == np.repeat(range(12), 5).tolist()
    assert data.X["grade"].cat.ordered
