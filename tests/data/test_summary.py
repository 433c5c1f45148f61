import json

import pytest

from foldwise.cli.describe import main
from foldwise.data.reading.options import read_options
from foldwise.data.summary import summarise_table, summary_frame
from foldwise.errors import InputError


def test_the_summary_gives_each_columns_type_gaps_and_values(read):
    summary = summarise_table(read("size,kind\n1.5,b\nNA,a\n-2,b\n"))
    assert json.loads(json.dumps(summary)) == {
        "size": {"type": "number", "missing": 1, "min": -2, "max": 1.5},
        "kind": {"type": "label", "missing": 0, "distinct": 2, "levels": ["a", "b"]},
    }
    assert summary_frame(summary)["Values"].tolist() == ["-2 to 1.5", "'a' and 'b'"]


@pytest.mark.parametrize("given", [["ZIP=label"], {1: "label"}])
def test_a_type_may_be_given_by_flag_or_config(read, given):
    table = read("zip,size\n01,1\n1,2\n", type=given)
    assert table.column("zip")[0].tolist() == ["01", "1"]


def test_an_unknown_type_is_refused():
    with pytest.raises(InputError, match="Did you mean 'label'"):
        read_options({"type": ["zip=lable"]})


def test_describe_prints_every_column_even_beside_an_unclear_one(tmp_path, capsys):
    path = tmp_path / "data.csv"
    path.write_text("day,size\n01/02/2024,1.5\n03/04/2024,\n05/04/2024,3\n")
    assert main([str(path)]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[0] == "data.csv: 3 rows, 2 columns"
    assert "size number 1 1.5 to 3" in lines and "--dates dmy" in " ".join(lines)

    main([str(path), "--json", "--dates", "dmy"])
    day = json.loads(capsys.readouterr().out)["columns"]["day"]
    assert day == {"type": "date", "missing": 0, "min": "2024-02-01", "max": "2024-04-05"}
