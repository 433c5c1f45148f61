"""Where a cell has two readings, the column's evidence decides, or the user is asked."""

import json

import numpy as np
import pandas as pd
import pytest

from foldwise.doubts.settle import settled_file
from foldwise.errors import Doubt, InputError
from foldwise.options import Options
from tests.data.formats import cells_of, xlsx


def column(*cells, sep=","):
    return f"x{sep}y\n" + "".join(f'"{cell}"{sep}a\n' for cell in cells)


MANY = [f"{at}.5" for at in range(12)]
KILOS = [f"{at} kg" for at in range(12)]


@pytest.mark.parametrize(
    ("cells", "first", "said"),
    [
        (["01/01/40", "25/12/75", "01/01/98"], 1940, "'01/01/40', taken as 1940 to 1998"),
        ([f"01/01/{at % 100:02}" for at in range(25, 106)], 1925, "1925 to 2005"),
        (["01/01/30", "25/12/27"], 2030, "2027 to 2030"),
        (["0.69", "41%"], 69, "'0.69', taken as per cent"),
        (["-200"] * 3 + MANY, np.nan, "-200 in 3 rows"),
        (["YES", "Yes", "Yes", "no"], "Yes", "'YES' as 'Yes'"),
        (["<2.5"] * 9 + MANY, np.nan, "9 cells that cannot be read as a number, such as '<2.5'"),
        (["Inf", "-Inf"] * 5 + MANY, np.nan, "'Inf' and '-Inf' on line 2"),
    ],
)
def test_a_doubt_is_said_with_the_column_an_example_and_a_flag(read, cells, first, said):
    values, notes = read(column(*cells)).column("x")
    assert values.iloc[0] == pytest.approx(first, nan_ok=True)
    assert notes[0].startswith("'x' ") and said in notes[0] and "--" in notes[0]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["22,87,210", "2,94,363", "69,757"], 2287210),
        (["08:30 PM", "12:15 am"], 20.5),
        (["12:15 am", "08:30 PM"], 0.25),
        (["1.200", "0.950"], 1.2),
        (["1.200", "1.200.000"], 1200),
        (["69", "41%"], 69),
        (["59:30", "1:01:00"], 59.5 / 60),
        (["15:30", "0:14:00"], 15.5 / 60),
        (["12:30", "12:30:15"], 12.5),
        (["NA", "ZA", "BW"], "NA"),
        (["AABB", "AaBb", "aabb"], "AABB"),
        ([*KILOS, "300 g"], "0 kg"),
        ([f"kr {at + 1}.250,50" for at in range(12)], 1250.5),
        ([f"CHF {at + 1}'250.50" for at in range(12)], 1250.5),
        ([f"R$ {at},5" for at in range(12)], 0.5),
        ([f"₩{at + 1},250.5" for at in range(12)], 1250.5),
        ([f"Lab {at}" for at in range(12)], "Lab 0"),
    ],
)
def test_a_columns_evidence_leaves_no_doubt(read, cells, first):
    values, notes = read(column(*cells)).column("x")
    assert (values.iloc[0], notes) == (first, [])


@pytest.mark.parametrize(
    ("cells", "is_target", "cure", "settled"),
    [
        (["$5", "€6"], False, {"type": ["x=number"]}, [5, 6]),
        (["0.5%", "0.69"], False, {"type": ["x=number"]}, [0.5, 0.69]),
        (["1.200", "950"], False, {"decimal": "comma"}, [1200, 950]),
        (["01", "1"], False, {"type": ["x=label"]}, ["01", "1"]),
        (["1.1", "1.10"], True, {"type": ["x=label"]}, ["1.1", "1.10"]),
        (["Y", "y"], True, {"type": ["x=label"]}, ["Y", "y"]),
        (["NA", "EU"], True, {"missing": [""]}, ["NA", "EU"]),
    ],
)
def test_two_readings_with_no_evidence_are_asked_about(read, cells, is_target, cure, settled):
    with pytest.raises(InputError, match=f"column 'x'.*--{min(cure)}"):
        read(column(*cells * 5)).column("x", is_target)
    assert read(column(*cells * 5), **cure).column("x", is_target)[0][:2].tolist() == settled


def test_na_is_a_gap_where_the_file_writes_its_gaps_so(read):
    table = read("state,x\n" + "NA,1\nCA,NA\nNY,3\n" * 4)
    assert table.column("state")[0].isna().sum() == 4


def test_another_column_settles_the_order_of_dates(read):
    assert read("x,z\n07/02/2024,12/25/2024\n07/02/2024,12/26/2024\n").read("x").values[0] == 2024.5


@pytest.mark.parametrize("day", ["02JUL2024", "02jul2024:00:00:00", "02JUL24", "2024-07-02T00:00Z"])
def test_dates_as_statistical_programs_print_them(read, day):
    assert read(column(day, day)).read("x").values[0] == 2024.5


SKEWED = [round(2 + 1.1**at, 1) for at in range(80)]


@pytest.mark.parametrize(
    ("others", "repeated", "is_code"),
    [
        (SKEWED, [-200], True),
        (range(18, 90), [999], True),
        (range(18, 90), [998, 999], True),
        (range(18, 90), [-9, -8], True),
        (range(18, 90), [12345], True),
        (range(1, 6), [99], True),
        (range(30_000, 60_000, 900), [0], False),
        (range(0, 40), [-1], False),
        (range(18, 90), [99], False),
        (range(1, 30), [100], False),
        (range(0, 20, 5), [-5], False),
        (SKEWED, [5000], False),
        ([9, 19, 29], [99], False),
        (range(16), [-5], False),
    ],
)
def test_a_repeated_code_far_outside_the_others_is_missing(read, others, repeated, is_code):
    content = column(*others, *repeated * 4)
    assert read(content).column("x")[0].isna().sum() == (4 * len(repeated) if is_code else 0)
    assert not read(content, type=["x=number"]).column("x")[0].hasnans
    assert not read(column(*others, *repeated[:1])).column("x")[0].hasnans


def test_a_target_s_far_value_is_asked_about_unless_it_is_written_like_a_code(read):
    assert read(column(*MANY, *[-999] * 3)).column("x", True)[0].isna().sum() == 3
    with pytest.raises(InputError, match="--missing=-200"):
        read(column(*MANY, *[-200] * 3)).column("x", True)


@pytest.mark.parametrize("limit", ["<2.5", "ND", "99999"])
def test_a_target_s_rows_beyond_a_limit_are_left_out_only_if_asked(read, limit):
    content = column(*MANY, *[limit] * 3, "NA")
    with pytest.raises(InputError, match=f"{limit}.*--missing"):
        read(content).column("x", True)
    assert read(content, missing=[limit]).column("x", True)[0].isna().sum() == 4
    assert read(content).column("x")[0].isna().sum() == 4


def test_measurements_that_will_not_parse_are_asked_about(read):
    rows = [f"{4 + at % 3} ft {at // 3},{at * at % 7},{'ab'[at % 2]}\n" for at in range(30)]
    table = read("height,z,y\n" + "".join(rows))
    with pytest.raises(Doubt, match="'4 ft 0'") as caught:
        settled_file(table, Options(), True)
    assert caught.value.code == "unread_numbers"
    assert settled_file(table, Options(drop=["height"]), True).features == ["z"]


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        (["5 mg", "10 mg"], "number", [5, 10]),
        (["20240702", "20240101"], "date", [2024.5, 2024]),
        (["Yes"] * 5 + ["YES"], "label", ["Yes"] * 5 + ["YES"]),
    ],
)
def test_a_given_type_settles_it(read, cells, kind, expected):
    assert read(column(*cells), type=[f"x={kind}"]).column("x")[0].tolist() == expected


def test_numbers_that_a_typed_file_stores_as_text_stay_labels(read):
    content = json.dumps([{"age": age} for age in ("41", "7", "63.5")])
    assert read(content).column("age")[0].tolist() == ["41", "7", "63.5"]
    values, notes = read(content, type=["age=number"]).column("age")
    assert (values.tolist(), notes) == ([41, 7, 63.5], [])


def test_a_type_that_fits_no_cell_is_refused(read):
    with pytest.raises(InputError, match="holds no number, only text like 'a'"):
        read(column(1, 2), type=["y=number"]).column("y")


@pytest.mark.parametrize("is_target", [False, True])
@pytest.mark.parametrize(
    "content",
    [
        column("-999.0", "1.5"),
        column("-999,00", "1,5", sep=";"),
        pd.DataFrame({"x": [-999.0, 1.5]}).to_parquet(),
    ],
    ids=["point", "comma", "Parquet"],
)
def test_a_missing_code_is_matched_by_value(read, content, is_target):
    values = read(content, missing=["-999"]).column("x", is_target)[0]
    assert values.isna().tolist() == [True, False]


def test_spaces_and_tabs_may_separate_together(read):
    rows = "".join(f'{at}.5  {at % 4}.5\t"car {at}"\n' for at in range(12))
    assert cells_of(read("mpg  weight  name\n" + rows)).shape == (12, 3)


@pytest.mark.parametrize("sep", "\t;|")
@pytest.mark.parametrize("name", ["Smith, J", "New York"])
def test_a_separator_inside_every_cell_does_not_split_it(read, sep, name):
    table = read("".join(f"{at}.2{sep}{name}\n" for at in range(12)), header="none")
    assert cells_of(table).iloc[-1].tolist() == ["11.2", name]


def test_a_second_separator_that_fits_is_named(read):
    assert "--separator" in read("1.5 a;b\n2.5 c;d\n" * 6, header="none").notes[0]
    assert cells_of(read('1.5 "Lee, K"\n2.5 "Roe, A"\n' * 6)).iloc[0].tolist() == ["1.5", "Lee, K"]


def test_text_in_a_sheet_is_doubted_but_its_numbers_are_not(read):
    table = read(xlsx([["text", "own", "z"], ["3.750", 3.751, 0.5], ["3.800", "NA", 1.5]]))
    with pytest.raises(InputError, match="--decimal"):
        table.column("text")
    assert table.column("own")[0].iloc[0] == 3.751


def test_text_that_is_not_in_its_encoding_is_refused(read):
    content = ("x,y\n" + "1,Köln\n" * 5).encode() + "2,Köln\n".encode("cp1252")
    assert "--encoding" in read(content).notes[0]
    with pytest.raises(InputError, match="not valid utf-8"):
        read(content, encoding="utf-8")
