import pytest

from foldwise.studies.report.reference import differences

REFERENCE = "row,value\nCircle,0.501 (0.476)\nmean,1.5e-05\n"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("1.5e-05", "0.00001500000001", []),
        ("0.476", "0.477", ["line 2, column value: 0.501 (0.477), not 0.501 (0.476)"]),
        ("1.5e-05", "-1.5e-05", ["line 3, column value"]),
        ("1.5e-05", "", ["line 3, column value"]),
        ("Circle", "Square", ["line 2, column row"]),
        ("mean,1.5e-05\n", "", ["other rows or columns"]),
    ],
)
def test_only_rounding_passes(tmp_path, old, new, found):
    (tmp_path / "reference").write_text(REFERENCE)
    (tmp_path / "rebuilt").write_text(REFERENCE.replace(old, new))
    lines = differences(tmp_path / "rebuilt", tmp_path / "reference")
    assert all(part in line for part, line in zip(found, lines, strict=True))
