"""A typed file keeps its types, and every format gives the same table."""

import io
import json
from datetime import date, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from foldwise.data.summary import summarise_table
from foldwise.doubts.settle import settled_file
from foldwise.errors import InputError
from foldwise.options import Options
from tests.data.formats import WRITERS, from_r, ods, xlsx, zipped


def random_table(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(20, 40)
    columns = {
        "size": (rng.normal(size=n) * 10.0 ** rng.integers(5)).round(2),
        "count": rng.integers(-5, 3000, n).astype(float),
        "day": pd.Timestamp("1960-01-01") + pd.to_timedelta(rng.integers(20_000, size=n), "D"),
        "town": rng.choice(["Köln", "São Paulo", "a, b", "None", "x;y"], n),
    }
    frame = pd.DataFrame(columns).mask(rng.random((n, 4)) < 0.1)
    return frame[rng.permutation(list(frame))].assign(kind=rng.choice(["yes", "no"], n))


def values(table, name):
    return [None if pd.isna(one) else one for one in table.column(name)[0]]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", WRITERS)
def test_a_random_table_is_read_back(read, tmp_path, form, seed):
    frame = random_table(seed)
    table = read(WRITERS[form](frame, tmp_path / "written"))
    assert table.names == list(frame)
    day = frame["day"].dt
    years = day.year + (day.day_of_year - 1) / (365 + day.is_leap_year)
    for name, column in frame.assign(day=years.round(4)).items():
        assert values(table, name) == pytest.approx([None if pd.isna(x) else x for x in column])
    summary = json.loads(json.dumps(summarise_table(table), allow_nan=False))
    assert summary["day"]["max"] == f"{frame['day'].max():%Y-%m-%d}"


@pytest.mark.parametrize("form", WRITERS)
def test_a_file_cut_short_is_read_or_refused(read, tmp_path, form):
    frame = random_table(0)
    content = WRITERS[form](frame, tmp_path / "written")
    try:
        assert len(read(content[: len(content) // 2]).lines) < len(frame)
    except InputError as error:
        assert str(error).endswith(".")


def test_a_zip_of_several_tables_needs_a_choice(read):
    content = zipped(train="x,y\n1,a\n2,a\n", test="x,y\n3,a\n4,a\n")
    with pytest.raises(InputError, match=r"several files: 'train' and 'test'.*--sheet"):
        read(content)
    assert values(read(content, sheet="test"), "x") == [3, 4]


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (pa.array(["01", "1", "001"]), ["01", "1", "001"]),
        (pa.array(["NA", None, "?"]), ["NA", None, "?"]),
        (pa.array([30, 10, 30]).dictionary_encode(), ["30", "10", "30"]),
        (pa.array([time(1, 30), None, time(23)], pa.time64("ns")), [1.5, None, 23]),
        (pa.array([1, 3600 * 10**9 + 1], pa.time64("ns")), [0, 1]),
        (pa.array([timedelta(days=1), None]), [86400, None]),
        (pa.array([0.1, None], pa.float32()), [0.1, None]),
        (pa.array([1.234, 5.0]), [1.234, 5]),
        (pa.array([Decimal("1.25"), None]), [1.25, None]),
        (pa.array([True, None, False]), ["True", None, "False"]),
        (pa.array([[1, 2], None]), ["[1, 2]", None]),
    ],
    ids=lambda one: str(getattr(one, "type", "")),
)
def test_parquet_keeps_its_types(read, array, expected):
    pq.write_table(pa.table({"x": array}), buffer := io.BytesIO())
    assert values(read(buffer.getvalue(), decimal="comma"), "x") == expected


def test_an_ordered_factor_keeps_its_order(read):
    levels = ["low", "mid", "high"]
    table = read(pd.DataFrame({"x": pd.Categorical(levels[::-1], levels, True)}).to_parquet())
    assert table.column("x")[0].cat.ordered
    assert summarise_table(table)["x"]["levels"] == levels


def test_value_labels_and_missing_codes_carry_over(read, tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"grade": [2.0, 1, 9, 2], "age": [30.0, -1, 99, 40]}),
        tmp_path / "survey",
        variable_value_labels={"grade": {1: "poor", 2: "good", 9: "none"}, "age": {99: "refused"}},
        missing_ranges={"grade": [9], "age": [-1]},
        variable_measure={"grade": "ordinal"},
    )
    table = read((tmp_path / "survey").read_bytes())
    assert values(table, "grade") == ["good", "poor", None, "good"]
    assert summarise_table(table)["grade"]["levels"] == ["poor", "good"]
    assert values(table, "age") == [30, None, None, 40]
    assert "99 ('refused')" in table.notes[0]


def test_stata_labels_carry_over(read):
    frame = pd.DataFrame({"x": pd.Categorical(["b", None, "a"])})
    frame.to_stata(buffer := io.BytesIO(), write_index=False)
    assert values(read(buffer.getvalue()), "x") == ["b", None, "a"]


@pytest.mark.needs("Rscript")
@pytest.mark.parametrize(
    "save", ["saveRDS(d, path)", "n <- 1; save(n, d, file=path, compress='xz')"]
)
def test_r_data_frames_keep_their_types(read, tmp_path, save):
    code = """d <- data.frame(x = c(1.5, NA), n = c(NA, 2L), s = c("01", NA), b = c(TRUE, NA),
        o = ordered(c("high", "low"), c("low", "high")), f = factor(c(NA, 7)),
        day = as.Date(c("2024-07-02", NA)), at = as.POSIXct(c(NA, "2024-07-02"), tz = "UTC"),
        row.names = c("p", "q"));
        d$h <- structure(c(2, 1), labels = c(m = 1, f = 2), class = "haven_labelled");
        class(d) <- c("tbl_df", "tbl", "data.frame");"""
    table = read(from_r(" ".join(code.split()) + save, tmp_path / "saved"))
    assert {name: values(table, name) for name in table.names} == {
        "row names": ["p", "q"],
        "x": [1.5, None],
        "n": [None, 2],
        "s": ["01", None],
        "b": ["True", None],
        "o": ["high", "low"],
        "f": [None, "7"],
        "day": [2024.5, None],
        "at": [None, 2024.5],
        "h": ["f", "m"],
    }
    assert summarise_table(table)["o"]["levels"] == ["low", "high"]


def test_arff_declares_its_labels(read):
    table = read("@relation r\n@attribute a{1,2}\n@attribute b string\n@data\n1,NA\n% x\n?,EU\n")
    assert (values(table, "a"), values(table, "b")) == (["1", None], ["NA", "EU"])


SITES = [["site", "x"], ["A", 1], [None, 2], ["B", 3], [None, 4], [None, 5]]


@pytest.mark.parametrize(
    "content",
    [
        xlsx([["A survey"], *SITES], ["A1:B1", "A3:A4", "A5:A6"]),
        ods([SITES[0], [("A", 2), 1], SITES[2], [("B", 2), 3], *SITES[4:]]),
    ],
    ids=["xlsx", "ods"],
)
def test_merged_cells_fill_their_rows_and_empty_ones_stay_empty(read, content):
    assert values(read(content), "site") == ["A", "A", "B", "B", None]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_long_durations_are_hours(read, write):
    rows = [["took", "y"], *([timedelta(hours=hours), "a"] for hours in (3, 30, 100))]
    assert values(read(write(rows)), "took") == [3, 30, 100]


def test_formulas_with_no_saved_value_are_named(read):
    table = read(xlsx([["x", "z", "y"], *([at, at % 3, f"=A{at}"] for at in range(2, 22))]))
    with pytest.raises(InputError, match="20 formulas with an error or no saved value, as in C2"):
        settled_file(table, Options(), True)


def test_hidden_rows_are_read_and_said(read):
    book = openpyxl.load_workbook(io.BytesIO(xlsx([["x", "y"], [1, "a"], [2, "a"]])))
    book.active.row_dimensions[2].hidden = True
    book.save(buffer := io.BytesIO())
    table = read(buffer.getvalue())
    assert values(table, "x") == [1, 2] and "hidden rows" in table.notes[0]


@pytest.mark.parametrize(
    ("write", "form", "stored", "day"),
    [
        (pyreadstat.write_dta, "%tdDD/NN/CCYY", 23559, "2024-07-02"),
        (pyreadstat.write_dta, "%tm", 774, "2024-07-01"),
        (pyreadstat.write_dta, "%tq", 258, "2024-07-01"),
        (pyreadstat.write_dta, "%tcHH:MM", 23559 * 864e5, "2024-07-02"),
        (pyreadstat.write_sav, "MOYR8", 161334 * 86400, "2024-07-02"),
        (pyreadstat.write_xport, "MONYY7", 23559, "2024-07-02"),
        (pyreadstat.write_xport, "DATETIME20", 23559 * 86400, "2024-07-02"),
    ],
)
def test_a_display_format_declares_dates(read, tmp_path, write, form, stored, day):
    write(pd.DataFrame({"x": [stored, np.nan]}), tmp_path / "saved", variable_format={"x": form})
    found = summarise_table(read((tmp_path / "saved").read_bytes()))["x"]
    assert (found["type"], found["min"], found["missing"]) == ("date", day, 1)


def test_a_code_matches_a_float_of_single_precision(read):
    pd.DataFrame({"x": np.float32([0.1, 99.9])}).to_stata(buffer := io.BytesIO(), write_index=False)
    assert values(read(buffer.getvalue(), missing=["99.9"]), "x") == [0.1, None]


def test_codes_with_one_label_stay_apart_and_the_ends_of_a_scale_stay_numbers(read, tmp_path):
    labels = {"q": {1: "mid", 2: "mid", 3: ""}, "scale": {1: "never", 3: "always"}}
    frame = pd.DataFrame({"q": [1.0, 2, 3], "scale": [1.0, 2, 3]})
    pyreadstat.write_sav(frame, tmp_path / "saved", variable_value_labels=labels)
    table = read((tmp_path / "saved").read_bytes())
    assert (values(table, "q"), values(table, "scale")) == (["mid (1)", "mid (2)", "3"], [1, 2, 3])


@pytest.mark.needs("Rscript")
def test_every_kind_of_r_column_is_read_or_named(read, tmp_path):
    code = """d <- data.frame(x = 1:2, x = 3:4, f = addNA(factor(c("u", NA))), check.names = FALSE);
        whole <- c(-2L, -1L, 0L, 2L);
        big <- readBin(writeBin(whole, raw(), endian = "little"), "double", 2, endian = "little");
        more <- list(
            big = structure(big, class = "integer64"), z = scale(c(0, 2), scale = FALSE),
            s = structure(cbind(time = 5:6, status = 0:1), class = "Surv"), l = I(list(1, 1:2)),
            pay = structure(c(-9, 7), na_range = c(-9, -1), class = "haven_labelled_spss"),
            sex = structure(c("M", "F"), labels = c(Male = "M", Female = "F"),
                class = "haven_labelled"));
        d <- structure(c(d, more), class = "data.frame", row.names = 1:2);
        model <- glm(am ~ wt, binomial, mtcars); save(model, d, file = path)"""
    table = read(from_r(" ".join(code.split()), tmp_path / "saved"))
    assert {name: values(table, name) for name in table.names} == {
        "x": [1, 2],
        "x (column 2)": [3, 4],
        "f": ["u", "NA"],
        "big": [-2, 2**33],
        "z": [-1, 1],
        "s.time": [5, 6],
        "s.status": [0, 1],
        "pay": [None, 7],
        "sex": ["Male", "Female"],
    }
    assert "Passed over 'l'" in table.notes[0]


def test_arff_is_read_by_its_specification(read):
    table = read(
        "@relation r\n@attribute 'a\\'b' date \"MM.dd.yyyy 'at' HH\"\n@attribute c {'5\\%','?'}\n"
        "@data\n'07.02.2024 at 00','5\\%' % a remark\n'01.01.2024 at 00','?',{2}\n?,?\n"
    )
    assert (values(table, "a'b"), values(table, "c")) == ([2024.5, 2024, None], ["5%", "?", None])
    with pytest.raises(InputError, match="unequal weights"):
        settled_file(table, Options())


@pytest.mark.parametrize("form", ["Parquet", "Arrow stream"])
def test_a_named_index_that_counts_is_a_column(read, form):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5]}, pd.RangeIndex(10, 16, 2, name="day"))
    table = read(WRITERS[form](frame, None))
    assert (table.names, values(table, "day")) == (["day", "x"], [10, 12, 14])


@pytest.mark.parametrize("orient", ["index", "columns"])
@pytest.mark.parametrize("shape", [(3, 12), (12, 3)])
def test_an_object_of_objects_is_read_the_right_way_round(read, orient, shape):
    frame = pd.DataFrame(np.arange(36).reshape(shape)).add_prefix("x")
    assert values(read(frame.to_json(orient=orient)), "x1") == frame["x1"].tolist()


def test_extreme_values_are_read_or_named(read):
    pq.write_table(pa.table({"x": [date(9999, 12, 31), date(1, 1, 1)]}), buffer := io.BytesIO())
    assert values(read(buffer.getvalue()), "x") == [9999.9973, 1]
    table = read(json.dumps([{"x": x} for x in [10**400, *range(20)]]))
    assert values(table, "x")[:2] == [None, 0] and "'1000" in table.column("x")[1][0]


@pytest.mark.parametrize("ordered", [True, False])
def test_row_groups_may_differ_in_their_levels(read, ordered):
    kind, groups = pa.dictionary(pa.int32(), pa.string(), ordered), [[None], ["lo"], ["lo", "hi"]]
    with pq.ParquetWriter(buffer := io.BytesIO(), pa.schema({"x": kind})) as writer:
        for group in groups:
            writer.write_table(pa.table({"x": pa.array(group, kind)}))
    assert values(read(buffer.getvalue()), "x") == [None, "lo", "lo", "hi"]
