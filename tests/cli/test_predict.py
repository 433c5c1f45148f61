"""Spelling belongs to a file, and meaning to the tree."""

import csv
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldwise import CVTreeClassifier, InputError, load_tree
from foldwise.cli.main import main
from foldwise.data.reading import delimited
from tests.data.formats import WRITERS


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def random_cases(seed):
    rng, n = np.random.default_rng(seed), 90
    frame = pd.DataFrame(
        {
            "size": (rng.normal(size=n) * 10.0 ** rng.integers(4)).round(2),
            "day": pd.Timestamp("1985-01-01") + pd.to_timedelta(rng.integers(9000, size=n), "D"),
            "town": rng.choice(["Köln", "São Paulo", "a, b", "None", "x;y"], n),
            "member": rng.choice(["true", "false"], n),
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.1)
    return frame.assign(kind=rng.choice(["yes", "no"], n))


SPELLINGS = [str, str.upper, str.title, lambda text: f"{text} "]


def respelt(frame, spell):
    return frame.assign(**{x: frame[x].map(spell, "ignore") for x in ("town", "member")})


@settings(max_examples=60)
@given(st.integers(0, 999), *[st.sampled_from(list(WRITERS)), st.sampled_from(SPELLINGS)] * 2)
def test_any_two_formats_and_a_frame_get_the_same_predictions(
    tmp_path_factory, seed, first, first_spelling, second, second_spelling
):
    folder, old, new = tmp_path_factory.mktemp("forms"), random_cases(seed), random_cases(seed + 1)
    tree, out = str(folder / "tree"), str(folder / "out")

    def fitted(form, spell):
        train = save(folder / "train", WRITERS[form](respelt(old, spell), folder / "written"))
        assert main(["tree", train, "--independent", "--leaves=40", "--save", tree]) == 0
        return load_tree(tree)

    # The order of the levels breaks ties, so this tree gets the same spelling.
    expected = fitted("Parquet", first_spelling).predict(new).tolist()
    model = fitted(first, first_spelling)
    new = respelt(new, second_spelling)
    other = save(folder / "new", WRITERS[second](new, folder / "written"))
    assert main(["predict", tree, other, "--output", out]) == 0
    assert model.n_leaves_ > 10
    assert pd.read_csv(out)["predicted kind"].tolist() == model.predict(new).tolist() == expected


@pytest.fixture
def hand_on(tmp_path, capsys):
    """Train a tree that tells each cell from the others, and say which each new cell is like."""

    def hand_on(old, new, *flags):
        rows = "".join(f'"{cell}";c{at}\n' for at, cell in enumerate(old))
        train, tree = save(tmp_path / "train", "x;y\n" + rows * 12), str(tmp_path / "tree")
        main(["tree", train, "--keep=x", "--independent", f"--leaves={len(old)}", "--save", tree])
        capsys.readouterr()
        if not isinstance(new, bytes):
            new = "x\n" + "".join(f'"{cell}"\n' for cell in new)
        if main(["predict", tree, save(tmp_path / "new", new), *flags]):
            printed = capsys.readouterr()
            assert printed.out == ""
            return printed.err
        out = pd.read_csv(io.StringIO(capsys.readouterr().out))
        return [old[int(label[1:])] for label in out["predicted y"]]

    return hand_on


KILOS = [f"{at} kg" for at in range(12)]
HALVES = [f"{at}.5" for at in range(12)]


@pytest.mark.parametrize(
    ("old", "new", "like"),
    [
        (["0.5", "1.3", "9.5"], ["1,25", "9,1"], ["1.3", "9.5"]),
        (["0,5", "1,3", "9,5"], ["1.250"], ["1,3"]),
        (["0,5", "1,3", "9,5"], ["1.250", "9"], ["1,3", "9,5"]),
        (["3,25", "1.200,5"], ["1.200", "4"], ["1.200,5", "3,25"]),
        (["0,5", "1.200,5"], ["1.200", "1"], ["1.200,5", "0,5"]),
        (["02/13/2024", "07/13/2024"], ["07/02/2024"], ["07/13/2024"]),
        (["02/13/2024", "07/13/2024"], ["07/02/2024", "25/07/2024"], ["02/13/2024", "07/13/2024"]),
        (["1930-01-01", "1975-12-25"], ["01/01/30"], ["1930-01-01"]),
        (KILOS, ["7kg", "3"], ["7 kg", "3 kg"]),
        (["5%", "41%", "70%"], ["0.69"], ["70%"]),
        (["0.05", "0.41", "0.7"], ["40%"], ["0.41"]),
        (["5", "41", "70"], ["40%"], ["41"]),
        (["0.05", "0.41", "1.49"], ["149%", "40%"], ["1.49", "0.41"]),
        (["5%", "41%", "149%"], ["1.49", "0.4"], ["149%", "41%"]),
        (["1%", "41%", "99%"], ["1"], ["1%"]),
        (["20.5", "70.5", "3000.5"], ["2.125", "70"], ["20.5", "70.5"]),
        (["1250.5", "3000.5"], ["2.950", "1250"], ["3000.5", "1250.5"]),
        (["14:30", "59:30", "1:01:00"], ["15:00"], ["14:30"]),
        (["01", "1", "3+"], ["01", "1"], ["01", "1"]),
        (["1.5", "2", "more"], ["1,50", "2.0"], ["1.5", "2"]),
        (["True", "False"], ["TRUE", "FALSE", "T", "0"], ["True", "False"] * 2),
        (["1", "0"], ["TRUE", "false"], ["1", "0"]),
        (["AA", "aa"], ["aa", "AA"], ["aa", "AA"]),
        (["NA", "EU", "US"], ["NA"], ["NA"]),
        ([*HALVES, "-200"], ["-200.0", ""], ["-200"] * 2),
        ([*HALVES, "<0.1"], ["<0.1"], ["<0.1"]),
    ],
)
def test_a_new_cell_is_matched_by_its_meaning(hand_on, old, new, like):
    assert hand_on(old, new) == like


@pytest.mark.parametrize(
    ("old", "new", "said", "cure"),
    [
        (KILOS, ["7 lb"], "is in 'lb'", ["--type", "x=number"]),
        (HALVES, ["7 kg"], "had no unit", ["--type", "x=number"]),
        (["$1", "$5"], ["€5"], "is in '€'", ["--type", "x=number"]),
        (HALVES, [*HALVES, "soon"], "'soon' on line 14", ["--missing", "soon"]),
        (HALVES, ["1", "2", "3", "99", "99", "99"], "99 far outside", ["--missing", "99"]),
        (["male", "female"], ["1", "2"] * 5, "none of those of training", ["--type", "x=label"]),
        (["2024-01-13", "2024-07-13"], ["07/02/2024"], "day or the month", ["--dates", "dmy"]),
    ],
)
def test_a_column_that_cannot_be_read_stops_it(hand_on, old, new, said, cure):
    assert said in hand_on(old, new)
    assert len(hand_on(old, new, *cure)) == len(new)


def test_durations_are_converted(hand_on):
    new = pd.DataFrame({"x": pd.to_timedelta([1, 5], "h")}).to_parquet()
    assert hand_on(["1:00:00", "5:00:00", "9:00:00"], new) == ["1:00:00", "5:00:00"]


def test_the_end_of_a_long_file_settles_its_start(hand_on, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 300)
    old, new = ["02/13/2024", "07/13/2024"], ["07/02/2024"] * 200
    assert hand_on(old, new) == ["07/13/2024"] * 200
    assert hand_on(old, [*new, "25/07/2024"]) == ["02/13/2024"] * 200 + ["07/13/2024"]
    assert "in one order" in hand_on(old, ["07/25/2024", *new, "25/07/2024"])


@pytest.fixture
def python_tree(tmp_path):
    levels = ["?", "NA", " Private", "Private", "e\u0301", "x", None]
    x = pd.DataFrame({"work": levels * 10})
    model = CVTreeClassifier(cv=2).fit(x, np.arange(70) % 7).prune(0)
    model.to_json(tmp_path / "tree")
    return x, model, str(tmp_path / "tree")


@pytest.mark.parametrize("form", ["CSV", "UTF-16", "Parquet", "JSON records"])
def test_a_tree_from_python_keeps_levels_that_look_like_gaps(python_tree, tmp_path, capsys, form):
    x, model, tree = python_tree
    main(["predict", tree, save(tmp_path / "new", WRITERS[form](x.assign(n=1), None))])
    out = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert out["predicted"].tolist() == model.predict(x).tolist() == list(range(7)) * 10


def test_cells_are_copied_as_they_were_and_only_formulas_are_escaped(python_tree, tmp_path, capsys):
    same = ["-1.5E-05", "-20,25", "-5%", "+3", "-", "two\nlines", "a  b ", 'say "no"', "007", "'=x"]
    same += ["'007'", r"say \"so\"; ok", "-3.2 µg/L", " padded"]
    formulas = ["=1+1", "-1+cmd|x", "@SUM(1)", " =1", "+A1"]
    frame = pd.DataFrame({"note": same + formulas, "work": "x"})
    main(["predict", python_tree[2], save(tmp_path / "new", frame.to_csv(index=False, sep=";"))])
    copied = [row[0] for row in csv.reader(io.StringIO(capsys.readouterr().out))]
    assert copied == ["note", *same, *(f"'{formula}" for formula in formulas)]


def test_every_row_below_the_header_is_a_case(python_tree, tmp_path, capsys):
    new = save(tmp_path / "new", "New cases\nname,WORK\np,new\n,\nname,WORK\nTotal,x\n")
    main(["predict", python_tree[2], new])
    rows = [row[:2] for row in csv.reader(io.StringIO(capsys.readouterr().out))]
    assert rows == [["name", "WORK"], ["p", "new"], ["", ""], ["Total", "x"]]


def test_a_blank_line_of_one_column_and_a_lone_code_are_cases(python_tree, tmp_path, capsys):
    for text in ("work\nx\n\nx\n", "id,work\n1,x\n#2,\n3,x\n"):
        main(["predict", python_tree[2], save(tmp_path / "new", text)])
        assert pd.read_csv(io.StringIO(capsys.readouterr().out))["predicted"].tolist() == [5, 6, 5]


def test_a_point_is_decimal_for_a_tree_from_python(tmp_path, capsys):
    x = pd.DataFrame({"x": np.arange(40) * 50.0})
    CVTreeClassifier(cv=2).fit(x, np.arange(40) > 20).to_json(tmp_path / "tree")
    main(["predict", str(tmp_path / "tree"), save(tmp_path / "new", "x\tk\n1.234\t1\n70\t2\n")])
    assert not pd.read_csv(io.StringIO(capsys.readouterr().out))["predicted"].any()


def test_streams_are_read_and_appended_to(python_tree, tmp_path):
    command = [sys.executable, "-m", "foldwise", "predict", python_tree[2]]
    with open(save(tmp_path / "all", "work\nx\n"), "a") as out:  # noqa: PTH123
        piped = [*command, "/dev/stdin", "--output", "/dev/stdout"]
        subprocess.run(piped, input=b"work\nNA\n", stdout=out, check=True)
        assert subprocess.run([*command, out.name], stdout=out, check=False).returncode == 2
    starts = [line[:4] for line in (tmp_path / "all").read_text().splitlines()]
    assert starts == ["work", "x", "work", "NA,1"]


def test_a_frame_gives_dates_in_any_of_their_types(hand_on, tmp_path):
    hand_on(["2024-02-13", "2024-07-13"], ["2024-01-01"])
    model, days = load_tree(tmp_path / "tree"), pd.Series(["2024-01-01", "2024-08-01"])
    stamps = pd.to_datetime(days)
    for column in (days, stamps, stamps.dt.date, stamps.dt.tz_localize("UTC"), [2024.0, 2024.6]):
        assert model.predict(pd.DataFrame({"spare": 0, "x": column})).tolist() == ["c0", "c1"]
    with pytest.raises(InputError, match="must hold dates"):
        model.predict(pd.DataFrame({"x": ["1 of May"]}))


@pytest.mark.parametrize("value", [None, 3, "x", [1], [[1]], {}, {"x": 1}])
def test_a_damaged_reading_is_refused_or_harmless(hand_on, tmp_path, value):
    hand_on(["1.200,5 €", "3,25 €"], ["4"])
    text = (tmp_path / "tree").read_text()
    keys = [*json.loads(text)["file"]["readings"]["x"], "dates", "time", "first_year", "timed"]
    for path in [["columns"], ["file"], ["file", "target"], ["file", "readings"], *keys]:
        part = record = json.loads(text)
        *steps, last = ["file", "readings", "x", path] if isinstance(path, str) else path
        for step in steps:
            part = part[step]
        part[last] = value
        damaged = save(tmp_path / "damaged", json.dumps(record))
        if main(["predict", damaged, str(tmp_path / "new")]) != 2:
            assert load_tree(damaged).to_sql()
