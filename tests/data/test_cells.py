"""Where a cell has two readings, the column's evidence decides, or a note says what was chosen."""

import json

import numpy as np
import pandas as pd
import pytest

from foldwise.doubts.settle import settled_file
from foldwise.errors import InputError
from foldwise.options import Options
from tests.data.formats import xlsx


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
        (["0.69", "41%"], 69, "'0.69' and '41%'. Fractions are taken as per cent"),
        (["69", "41%"], 69, "Nothing is converted"),
        (["$5", "€6"], 5, "mixes units, as in '$5' and '€6'"),
        (["1.200", "950"], 1.2, "--decimal"),
        (["59:30", "1:01:00"], 59.5 / 60, "'59:30' is taken to start with minutes"),
        (["12:30", "12:30:15"], 12.5, "start with hours"),
        (["01", "1", "2"], 1, "'01' and '1', read as one number"),
        (["<2.5"] * 9 + MANY, np.nan, "9 cells that cannot be read as a number, such as '<2.5'"),
        (["Inf", "-Inf"] * 5 + MANY, np.nan, "'Inf' and '-Inf' on line 2"),
        (["NA", "EU", ""], np.nan, "'NA', taken as missing"),
        ([f"{x}-" for x in MANY], "0.5-", "taken as labels"),
        ([*KILOS, "300 g"], "0 kg", "taken as labels"),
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
    ],
)
def test_a_columns_evidence_leaves_no_doubt(read, cells, first):
    values, notes = read(column(*cells)).column("x")
    assert (values.iloc[0], notes) == (first, [])


def test_measurements_that_will_not_parse_are_not_called_an_id(read):
    rows = [f"{4 + at % 3} ft {at // 3},{at * at % 7},{'ab'[at % 2]}\n" for at in range(30)]
    reason = settled_file(read("height,z,y\n" + "".join(rows)), Options(), True).dropped["height"]
    assert "'4 ft 0'" in reason and "plain numbers" in reason and "ID-like" not in reason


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


def test_numbers_that_a_typed_file_stores_as_text_are_named(read):
    content = json.dumps([{"age": age} for age in ("41", "7", "63.5")])
    assert "'41' is a label" in read(content).column("age")[1][0]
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


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (["1.200,5", "3,25"], "1.200", 1200),
        (["01/13/2024"], "07/02/2024", 2024.5),
        (["01/01/40", "25/12/75"], "01/01/30", 1930),
        (KILOS, "70 kg", 70),
        (MANY, "70 kg", np.nan),
        (["41%", "50%"], "0.69", 69),
        (["59:30", "1:01:00"], "15:00", 0.25),
        (["01", "x", "y"], "01", "01"),
        (["Yes"] * 5 + ["YES"], "YES", "Yes"),
    ],
)
def test_a_new_cell_is_read_as_its_column_was_in_training(read, old, new, expected):
    reading = json.loads(json.dumps(read(column(*old * 2, sep=";"), header=1).reading("x")))
    value = read(f"x\n{new}\n", {"x": reading}).column("x")[0].item()
    assert value == pytest.approx(expected, nan_ok=True)


def test_every_row_of_a_new_file_is_kept(read):
    readings = {"x": read(column(1, -9, 3), missing=["-9"]).reading("x")}
    table = read("New cases\nname,x\np,kg\n,\nq,-9.0\nTotal,4\n", readings)
    assert table.cells["x"].tolist() == ["kg", "", "-9.0", "4"]
    assert table.column("x")[0].isna().tolist() == [True, True, True, False]


def test_each_row_is_used_or_named(read):
    table = read("a\tb\ty\nd\td\td\n\t\tclass\n" + "p\tq\tno\nq\tp\tyes\n" * 6 + "\t\t\np\tp\tno\n")
    assert len(table.cells) == 13
    assert "lines 2 and 3" in table.notes[0] and "1 empty row: 16" in table.notes[1]


def test_rows_that_a_quote_joins_are_named(read):
    assert "joins line 3" in read('x,y\na,1\n"b,2\n"c,3\na,4\n').notes[0]


def test_spaces_and_tabs_may_separate_together(read):
    rows = "".join(f'{at}.5  {at % 4}.5\t"car {at}"\n' for at in range(12))
    assert read("mpg  weight  name\n" + rows).cells.shape == (12, 3)


@pytest.mark.parametrize("sep", "\t;|")
@pytest.mark.parametrize("name", ["Smith, J", "New York"])
def test_a_separator_inside_every_cell_does_not_split_it(read, sep, name):
    table = read("".join(f"{at}.2{sep}{name}\n" for at in range(12)), header="none")
    assert table.cells.iloc[-1].tolist() == ["11.2", name]


def test_a_second_separator_that_fits_is_named(read):
    assert "--separator" in read("1.5 a;b\n2.5 c;d\n" * 6, header="none").notes[0]
    assert read('1.5 "Lee, K"\n2.5 "Roe, A"\n' * 6).cells.iloc[0].tolist() == ["1.5", "Lee, K"]


def test_text_in_a_sheet_is_doubted_but_its_numbers_are_not(read):
    table = read(xlsx([["text", "own", "z"], ["3.750", 3.751, 0.5], ["3.800", "NA", 1.5]]))
    assert "--decimal" in table.column("text")[1][0]
    assert table.column("own")[1] == []


def test_one_line_in_another_encoding_is_said_and_can_be_settled(read):
    content = ("x,y\n" + "1,Köln\n" * 5).encode() + "2,Köln\n".encode("cp1252")
    assert "--encoding" in read(content).notes[0]
    table = read(content, encoding="utf-8")
    assert set(table.cells["y"]) == {"Köln"} and "line 7" in table.notes[0]
