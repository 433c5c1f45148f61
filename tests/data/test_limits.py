"""A table past a limit is refused with that cause, and only needed columns count."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from foldwise.cli.main import main
from foldwise.data.reading import grid
from foldwise.data.reading.grid import Request
from foldwise.errors import InputError
from tests.data.formats import WRITERS, from_r, xlsx, zipped
from tests.data.test_formats import random_table


@pytest.mark.parametrize("form", WRITERS)
def test_the_limits_hold_in_every_format(read, tmp_path, monkeypatch, form):
    content = WRITERS[form](random_table(0), tmp_path / "written")
    with pytest.raises(InputError, match="past the limit of 15 rows"):
        read(content, Request(most_rows=15))
    for limit in ("MAX_CELLS", "MAX_BYTES"):
        with monkeypatch.context() as patch, pytest.raises(InputError, match="past the limit"):
            patch.setattr(grid, limit, 15)
            read(content)


@pytest.mark.parametrize("form", ["CSV", "Parquet", "Feather", "Stata 118"])
def test_a_large_table_counts_only_the_columns_that_are_needed(tmp_path, monkeypatch, capsys, form):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 30))).add_prefix("x")
    frame = frame.assign(patient=np.arange(200) // 4, y=frame["x1"] + rng.normal(size=200))
    content = WRITERS[form](frame, tmp_path / "written")
    (tmp_path / "data").write_bytes(content.encode() if isinstance(content, str) else content)
    interval = ["interval", str(tmp_path / "data"), "--truth", "Y", "--prediction", "2"]
    dropped = [f"--drop=x{at}" for at in range(2, 30)]
    answers = []
    for cells in (grid.SMALL_CELLS, 1000):
        monkeypatch.setattr(grid, "SMALL_CELLS", cells)
        monkeypatch.setattr(grid, "MAX_CELLS", cells)
        assert main(interval) == main(["tree", str(tmp_path / "data"), *dropped]) == 0
        answers.append(capsys.readouterr())
    assert answers[0] == answers[1] and "'patient' is an identifier" in answers[1].out
    assert main(["tree", str(tmp_path / "data")]) == 2
    assert "limit of 1,000 cells" in capsys.readouterr().err


@pytest.mark.parametrize("pack", [gzip.compress, lambda text: zipped(table=text)])
@pytest.mark.parametrize("filler", [b"1,2\n", b"\n", b"1"])
def test_a_small_archive_of_a_large_file_is_refused(read, monkeypatch, pack, filler):
    monkeypatch.setattr(grid, "SMALL_BYTES", 5000)
    with pytest.raises(InputError, match="past the limit"):
        read(pack(b"x,y\n1,2\n" + filler * 3_000_000), Request(most_rows=1000))


def test_a_small_parquet_file_of_much_text_is_refused_before_it_is_unpacked(read):
    text = pa.DictionaryArray.from_arrays(np.zeros(100_000, "int32"), ["a" * 10**6])
    pq.write_table(pa.table({"x": text}), buffer := io.BytesIO(), store_schema=False)
    with pytest.raises(InputError, match="once it is unpacked"):
        read(buffer.getvalue())


def test_json_whose_names_would_grow_is_refused(read):
    with pytest.raises(InputError, match="name of a nested key"):
        read(json.dumps([{"k" * 100_000: dict.fromkeys(range(9000), 1)}]))


@pytest.mark.needs("Rscript")
def test_a_small_r_file_of_a_billion_rows_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="past the limit"):
        read(from_r("saveRDS(list2DF(list(x = 1:1e9)), path)", tmp_path / "saved"))


def test_a_sheet_with_one_far_cell_is_refused(read):
    with pytest.raises(InputError, match="past the limit"):
        read(xlsx([[1], *[[]] * 9999, {16_000: 2}]))
