"""Files as people save them give the table of the clean file, or a message with the cure."""

import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldwise.data.reading.grid import Request
from foldwise.data.reading.table import read_table
from foldwise.errors import InputError
from tests.data.formats import cells_of

CLEAN = pd.DataFrame(
    {
        "size": [1.5, 20.25, np.nan, -3.0, 1200.5, 0.125] * 3,
        "town": ["Köln", "São Paulo", "Köln", "a, b", "São Paulo", "a, b"] * 3,
        "count": [3.0, 1, 4, 1, 5, 9] * 3,
        "kind": ["None", "some", "some", "None", "some", "None"] * 3,
    }
)


def csv(**options):
    return CLEAN.to_csv(**{"index": False, "lineterminator": "\n"} | options)


HEAD, BODY = csv().split("\n", 1)


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


ROWS = [list(CLEAN), *CLEAN.astype(object).where(CLEAN.notna(), None).to_numpy().tolist()]
FORMS = {
    "plain": csv(),
    "tabs": csv(sep="\t"),
    "bars": csv(sep="|"),
    "spaces": csv(sep=" ", na_rep="NA"),
    "aligned": csv(sep="@", na_rep="?", quoting=2).replace("@", "    "),
    "spaces and decimal commas": csv(sep=" ", na_rep="NA", decimal=","),
    "semicolons and decimal commas": csv(sep=";", decimal=","),
    "quoted decimal commas": csv(decimal=","),
    "thousands": csv().replace("1200.5", '"$1,200.50"'),
    "European thousands": csv(sep=";", decimal=",").replace("1200,5", "1.200,5 €"),
    "true minus": csv().replace("-3", "−3"),
    "single quotes": csv(quotechar="'", quoting=1),
    "both quotes": csv(quotechar="'", quoting=1).replace("'a, b'", '"a, b"', 1),
    "padded": csv(sep=";").replace(";", " ; "),
    "BOM": csv().encode("utf-8-sig"),
    "UTF-16": csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "UTF-16 without a mark": csv().encode("utf-16-be"),
    "UTF-32": csv().encode("utf-32"),
    "Windows-1252 after a BOM": b"\xef\xbb\xbf" + csv().encode("cp1252"),
    "colour codes": csv().replace("some", "\x1b[31msome\x1b[0m"),
    "colour codes in Windows-1252": csv().replace("some", "\x1b[31msome\x1b[0m").encode("cp1252"),
    "Windows-1252": csv().encode("cp1252"),
    "split accents": csv().replace("ö", "o\u0308", 1),
    "old Mac": csv(lineterminator="\r"),
    "titles": "Survey, 2024\n\nSource,Lab\n,,,\n" + csv(),
    "a title with commas": "Towns A, B, C, D and E, 2024\n" + csv(),
    "a title with spaces": "Results of the survey\n" + csv(sep=" ", na_rep="NA"),
    "numpy's header": "# " + csv(sep=" ", na_rep="nan"),
    "comments": '# made by "me\n' + HEAD + "\n# first batch\n" + BODY,
    "commented header": "# " + csv(),
    "empty rows": csv().replace("\n", "\n\n,,,\n"),
    "group names": "Measured,,Counted,Result\n" + csv(),
    "units": HEAD + "\nmm,,n,\n" + BODY,
    "totals": csv() + "Total,,69,\nSource: the lab\n",
    "declared separator": "sep=;\n" + csv(sep=";"),
    "trailing separators": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "joined files": csv().replace("None\n1.5", f"None\n{HEAD}\n1.5"),
    "another case": csv().replace("some", "Some.", 1),
    "Markdown": "".join(
        f"| {line} |\n" for line in csv(sep="|").replace("kind\n", "kind\n--|:-|-|-\n").splitlines()
    ),
    "gzip": gzip.compress(csv().encode()),
    "xlsx": workbook(data=ROWS),
    "xlsx with a title": workbook(data=[["Survey"], [], *([None, *row] for row in ROWS)]),
    "xlsx with notes": workbook(notes=[["Source", "the lab"]], data=ROWS),
    "Parquet": CLEAN.astype({"town": "category"}).to_parquet(),
    **{f"gap {gap}": csv(na_rep=gap) for gap in ("NA", "?", "nan", "-", ".", "None", "#N/A")},
}


def typed(table):
    return pd.DataFrame({name: table.column(name)[0].tolist() for name in table.names})


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(read, form):
    pd.testing.assert_frame_equal(typed(read(FORMS[form])), CLEAN)


@pytest.mark.parametrize(
    "form", ["titles", "units", "totals", "joined files", "Windows-1252", "xlsx with notes"]
)
def test_what_is_skipped_or_guessed_is_said(read, form):
    assert read(FORMS[form]).notes
    assert not read(FORMS["plain"]).notes


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        "Survey\n\n" + BODY,
        csv(header=False, sep=";", decimal=","),
        csv(header=False, sep=" ", na_rep="?"),
        "Results of the long survey in 2024\n\n" + csv(header=False, sep=" ", na_rep="?"),
        "% A survey\n" + BODY,
        "0,1,2,3\n" + BODY,
        "2019,town,2020,kind\n" + BODY,
        workbook(data=ROWS[1:]),
    ],
    ids=range(9),
)
def test_no_row_is_lost_or_gained_without_a_header_of_words(read, content):
    pd.testing.assert_frame_equal(typed(read(content)).set_axis(CLEAN.columns, axis=1), CLEAN)


@pytest.mark.parametrize(
    "content",
    [
        csv(index=True),
        csv(index=True, index_label=False, sep=" ", na_rep="NA"),
        CLEAN.set_axis(list(range(17, -1, -1))).to_parquet(),
    ],
    ids=["write.csv", "write.table", "Parquet index"],
)
def test_row_names_come_first(read, content):
    table = typed(read(content))
    assert table.columns[0] == "row names"
    pd.testing.assert_frame_equal(table.iloc[:, 1:], CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", ["BMI", "MZ", "ID3", "x"])
def test_one_late_accent_is_read_whatever_the_file_starts_like(read, name, encoding):
    table = read((f"{name},y\n" + f"1,{'a' * 99}\n" * 2500 + "2,Maß\n").encode(encoding))
    assert (table.names, cells_of(table).iloc[-1, 1]) == ([name, "y"], "Maß")


@pytest.mark.parametrize("end", ["", "\0", "\x1a"])
def test_ascii_is_no_guess(read, end):
    assert read("x,y\n" + "1,it's +AGE-\n" * 20 + end).notes == []


def test_the_bytes_that_windows_1252_lacks_stay_distinct(read):
    assert cells_of(read(b"x,y\n" + b"1,a\x81\n2,a\x8d\n" * 5))["y"].nunique() == 2


def test_a_header_is_found_among_words_alone(read):
    body = "a,yes\nb,no\n" * 5
    assert read("letter,answer\n" + body).names == ["letter", "answer"]
    assert len(read(body).lines) == 10


@pytest.mark.parametrize(
    "style", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d %H:%M"]
)
def test_dates_become_years(read, style):
    days = pd.to_datetime(["2024-01-02", "2023-12-31", "2024-07-02"]).strftime(style)
    table = read("day,y\n" + "".join(f"{day},a\n" for day in days))
    assert table.column("day")[0].tolist() == pytest.approx(
        [2024 + 1 / 366, 2023 + 364 / 365, 2024.5], abs=1e-4
    )


AMBIGUOUS = [
    (workbook(first=[["a"]], second=[["x", "y"], [7, "a"], [8, "a"]]), "--sheet", "SECOND", 7),
    ("x,y\n01/02/2024,a\n03/04/2024,a\n", "--dates", "mdy", 2024 + 1 / 366),
    ("x,y\n01/02/2024,a\n03/04/2024,a\n", "--dates", "dmy", 2024 + 31 / 366),
    ("x;y\n1.234;a\n950;a\n", "--decimal", "comma", 1234),
    ('x,y\n"1,234",a\n950,a\n', "--decimal", "comma", 1.234),
    ('x,y\n"1,234",a\n950,a\n', "--decimal", "point", 1234),
    ("400,410,odd\n" + "1,2,a\n3,4,b\n" * 4, "--header", "1", 1),
    ("400,410,odd\n" + "1,2,a\n3,4,b\n" * 4, "--header", "none", 400),
]


@pytest.mark.parametrize(
    ("content", "flag", "value", "first"), AMBIGUOUS, ids=range(len(AMBIGUOUS))
)
def test_an_ambiguous_file_names_the_flag_that_settles_it(read, content, flag, value, first):
    with pytest.raises(InputError, match=flag):
        typed(read(content))
    assert typed(read(content, **{flag[2:]: value})).iloc[0, 0] == pytest.approx(first, abs=1e-4)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("{}.5 kg", 11.5),
        ("{}%", 11),
        ("({})", -11),
        ("{}:30", 11.5),
        (r'"a \"{}\", b"', 'a "11", b'),
    ],
)
def test_a_cell_keeps_its_value_whatever_its_dress(read, cell, value):
    table = read("x,y\n" + "".join(cell.format(at) + ",a\n" for at in range(12)))
    assert typed(table)["x"].iloc[-1] == value


def test_a_last_row_labelled_average_is_data(read):
    assert len(read("grade,x\n" + "good,1\npoor,2\n" * 3 + "average,3\n").lines) == 7


@pytest.mark.parametrize("row", ["1,2,3,", "1,2"])
def test_a_row_whose_values_may_have_shifted_is_named(read, row):
    (note,) = read("a,b,c\n" + "4,5,6\n" * 3 + row).notes
    assert "1 line, at 5" in note


def test_another_column_settles_the_decimal_mark(read):
    assert typed(read("x;z;y\n1.234;0,5;a\n950;1,5;a\n"))["x"].tolist() == [1234, 950]


def test_a_stray_word_among_numbers_is_named_by_its_line(read):
    values, (note,) = read(csv().replace("20.25", "about 20", 1)).column("size")
    assert np.isnan(values[3])
    assert "'about 20' on line 3" in note


def test_graded_labels_and_short_codes_stay_as_they_are(read):
    table = read("kids,gene\n" + "0,AA\n1,AA\n2,AA\n3+,AA\n" * 5 + "0,Aa\n")
    assert typed(table).nunique().tolist() == [4, 2]
    assert "'3+'" in table.column("kids")[1][0]


def test_the_spellings_of_a_gap_can_be_replaced(read):
    table = typed(read("x,region\n-999,NA\n1,EU\n2,NA\n", missing=("-999",)))
    assert table["region"].tolist() == ["NA", "EU", "NA"]
    assert table["x"].isna().tolist() == [True, False, False]


REFUSED = {
    "is empty": " \n\n",
    "no data rows": HEAD,
    "binary": np.random.default_rng(0).bytes(5000),
    "line 3 has 5 values": csv().replace("20.25", "20,25", 1),
    "line 2 opens a quote": 'x,y\n1,"a\n' + "2,b\n" * 9,
    "several sheets: 'a' and 'b'": workbook(a=ROWS, b=ROWS),
    "PDF": b"%PDF-1.4\n" + np.random.default_rng(0).bytes(5000),
    "not valid utf-16": FORMS["UTF-16"][:-1],
    "damaged JSON": CLEAN.to_json()[:99],
    "line 3 opens a quote": 'x,y\na,1\n"b,2\n"c,3\na,4\n',
    "line 3 opens a quote.*ditto": 'city,x,y\nRome,1,a\n",2,b\n",3,a\nOslo,4,b\n',
    "sparse or nested ARFF": "@relation r\n@attribute x real\n@data\n{0 1}\n",
    "damaged workbook": FORMS["xlsx"][:500],
    "damaged Parquet": FORMS["Parquet"][:500],
    "damaged gzip": FORMS["gzip"][:50],
    "mixes dates": "x,y\n13/01/2024,a\n01/13/2024,a\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        typed(read(REFUSED[cause]))


def test_a_column_is_found_by_name_or_number(read):
    table = read(csv())
    assert [table.find(wanted, "") for wanted in ("KIND", "2", 1)] == ["kind", "town", "size"]
    for wanted, message in (("knd", "Did you mean 'kind'"), ("0", "from 1 to 4")):
        with pytest.raises(InputError, match=message):
            table.find(wanted, "--target")


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=9),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), (" ", ".")]),
)
def test_numbers_survive_to_the_last_bit(tmp_path_factory, numbers, style):
    path, frame = tmp_path_factory.mktemp("numbers") / "data", pd.DataFrame({"x": [0.5, *numbers]})
    frame.assign(y="a").to_csv(path, index=False, sep=style[0], decimal=style[1])
    assert read_table(path, Request()).column("x")[0].tolist() == frame["x"].tolist()


@given(st.text("ab1.,;\"' \n\t#-", max_size=60))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("text") / "data"
    path.write_text(text)
    try:
        table = read_table(path, Request())
        assert typed(table).shape == cells_of(table).shape
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize("header", ["2019,2020,2021", "400,410,420"])
def test_evenly_spaced_numbers_on_top_are_an_unclear_header(tmp_path, header):
    path = tmp_path / "years.csv"
    path.write_text(
        f"{header}\n" + "".join(f"{i / 7:.2f},{-i / 3:.2f},{i % 2}\n" for i in range(99))
    )
    with pytest.raises(InputError, match="--header 1"):
        read_table(path, Request())
