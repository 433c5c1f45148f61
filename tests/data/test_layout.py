"""One rule finds the rows that are no data, wherever they stand and however a file is cut up."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldwise.data.reading import delimited
from foldwise.data.reading.grid import Request
from foldwise.data.reading.table import read_table
from foldwise.errors import InputError
from tests.data.formats import cells_of, xlsx

HEAD = ["when", "dose", "arm", "pill", "outcome"]
ROWS = [
    [
        f"2024-05-{at + 1:02} 08:00:00",
        f"{at}.5",
        "ab"[at % 2],
        "pill"[: at % 3 // 2 * 4],
        "nyy"[at % 3],
    ]
    for at in range(24)
]
QUESTIONS = ["When did you start?", "How much?", "Which arm?", "A pill?", "Did it help?"]
KEYS = [f'{{"key":"{name}"}}' for name in HEAD]
FORMS = {
    "joined": [HEAD, *ROWS[:8], HEAD, *ROWS[8:16], HEAD, *ROWS[16:]],
    "questions": [HEAD, QUESTIONS, KEYS, *ROWS],
    "joined with questions": [HEAD, QUESTIONS, *ROWS[:9], HEAD, QUESTIONS, *ROWS[9:]],
    "types and flags": [HEAD, ["t", "c", "d", "d", "d"], ["", "", "meta", "", "class"], *ROWS],
    "tick boxes": [HEAD, ["", "", "Response", "pill", "Response"], *ROWS],
    "a note within": [HEAD, *ROWS[:9], ["", "", "the second week", "", ""], *ROWS[9:]],
    "notes below": [HEAD, *ROWS, ["", "", "Checked by", "", ""], ["", "see", "page two", "", ""]],
    "a total and a note": [HEAD, *ROWS, ["Total", "288", "", "", ""], ["Source: lab", *[""] * 4]],
}


def as_csv(rows):
    return pd.DataFrame(rows).to_csv(index=False, header=False)


@pytest.mark.parametrize("write", [as_csv, xlsx])
@pytest.mark.parametrize("form", FORMS)
def test_rows_that_are_no_data_are_skipped_and_counted(read, form, write):
    table = read(write(FORMS[form]))
    assert (table.names, cells_of(table).to_numpy().tolist()) == (HEAD, ROWS)
    (note,) = table.notes
    assert f"no data: {len(FORMS[form]) - len(ROWS) - 1} line" in note


@pytest.mark.parametrize("place", [0, 12, 24])
@pytest.mark.parametrize("row", [["", "refused", "a", "", "y"], ["", "7", "c", "", "maybe"]])
def test_a_row_with_one_cell_that_fits_is_data(read, row, place):
    rows = [*ROWS[:place], row, *ROWS[place:]]
    assert cells_of(read(as_csv([HEAD, *rows]))).to_numpy().tolist() == rows


def test_labels_that_only_the_end_of_a_sorted_file_holds_are_data(read):
    assert len(read("x,y\n" + "a,p\nb,q\n" * 4000 + "c,r\n" * 50).lines) == 8050


CELLS = st.sampled_from(["1.5", "2", "", "a", "b, c", 'say "so"', "two\nlines", " pad ", "it's"])


@given(st.lists(st.tuples(CELLS, CELLS), min_size=5, max_size=40), st.integers(400, 500))
def test_blocks_and_arrow_give_what_the_csv_module_gives_at_once(tmp_path_factory, rows, size):
    path = tmp_path_factory.mktemp("blocks") / "data"
    rows = [*([at, at % 2, 0, "y"] for at in range(50)), *([7, *row, "y"] for row in rows * 5)]
    path.write_text(as_csv([["n", "p", "q", "y"], *rows]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK", size)
        fast = read_table(path, Request())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_regular", lambda *_: None)
        slow = read_table(path, Request())
    assert fast.lines.tolist() == slow.lines.tolist()
    for at, name in enumerate(fast.names):
        assert (
            fast.raw(name).to_pylist() == slow.raw(name).to_pylist() == [str(x[at]) for x in rows]
        )


def test_a_late_fault_is_named_by_its_line(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 200)
    with pytest.raises(InputError, match="line 502 has 3 values"):
        read("x,y\n" + "1,a\n" * 500 + "1,2,a\n" + "1,a\n" * 500)


@pytest.mark.parametrize("cell", ["<0.1", "refused"])
@pytest.mark.parametrize("before", [0, 20, 6000])
def test_rows_whose_only_number_is_a_word_are_data_if_their_label_recurs(read, cell, before):
    rows = [f"{at}.5,a\n" for at in range(6000)]
    rows[before:before] = [f"{cell},b\n"] * 40
    assert len(read("x,y\n" + "".join(rows)).lines) == 6040


def test_a_wide_table_and_a_header_above_codes(read):
    frame = pd.DataFrame([[f"c{at}{row}" for at in range(1200)] for row in range(30)])
    frame.columns = ["".join(chr(97 + int(digit)) for digit in str(at)) for at in frame]
    assert cells_of(read(frame.to_csv(index=False))).to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize("words", [["3+"] * 30, ["ND"], [f"SW{at} 1AA" for at in range(30)]])
@pytest.mark.parametrize("before", [1, 50, 100])
def test_a_full_row_with_words_for_its_numbers_is_data(read, words, before):
    cells = [str(at % 3) for at in range(100)]
    cells[before:before] = words
    text = "".join(f"p{at},{cell},{cell}\n" for at, cell in enumerate(cells))
    assert len(read("id,truth,said\n" + text).lines) == len(cells)


def test_a_quoted_cell_may_start_with_a_code_fence(read):
    assert len(read("text,y\n" + '"```\nx\n```",1\nplain,2\n' * 10).lines) == 20


def test_a_first_row_of_words_that_recur_is_data(read):
    assert len(read("truth,said\n" + "3+,3+\n0,0\n1,1\n2,1\n2,2\n" * 20).lines) == 100


@pytest.mark.parametrize(
    "cell", [r'{"a": "he said \"x\", ok", "b": 1}', "'Tis good", "a, b\nc, d\ne, f\ng, h\ni, j"]
)
@pytest.mark.parametrize("rows", [20, 9000])
def test_standard_csv_is_read_as_the_standard_says(read, cell, rows):
    frame = pd.DataFrame(
        {"p": [cell, "plain", "plain"] * rows, "q": ["the boys'", "y", "z"] * rows}
    )
    table = read(frame.to_csv(index=False))
    assert {name: table.raw(name).to_pylist() for name in table.names} == frame.to_dict("list")
