"""A tree's SQL gives what `predict` does, in real engines, or else it fails."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
import sqlglot

from foldwise import CVTreeClassifier, InputError, load_tree
from foldwise.cli.main import main
from foldwise.tree.dialects import DIALECTS
from tests.tree.databases import ENGINES, LOOSE_TEXT, running
from tests.tree.odd_trees import NAME, new_rows, odd_tree

DOUBLE = "DOUBLE PRECISION"
TYPES = {NAME: DOUBLE, "select": "TEXT", "size": "TEXT", "flag": "BOOLEAN", "count": "INTEGER"}


@pytest.fixture(scope="module", params=ENGINES)
def database(request):
    with running(request.param) as database:
        yield database


@pytest.fixture(scope="module", params=["side", "surrogate", "regression"])
def model(request):
    return odd_tree(request.param)


def rows_of(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def expected(model, frame):
    # SQLite may read a number's last bit otherwise.
    values = model.predict(frame).tolist()
    return values if hasattr(model, "classes_") else pytest.approx(values, rel=1e-15)


def dialects(database):
    return [database.dialect] if database.dialect == "mysql" else [database.dialect, None]


def fails(database, expression):
    with pytest.raises(Exception) as caught:
        database.select(expression)
    return type(caught.value).__module__.strip("_").startswith(("sqlite3", "duckdb", "psy", "pymy"))


def test_columns_of_their_own_types(database, model):
    database.fill(rows_of(new := new_rows()), TYPES)
    for tree in (model, model.prune(leaves=1)):
        for dialect in dialects(database):
            assert database.select(tree.to_sql(dialect)) == expected(tree, new)


def test_columns_of_text_as_an_import_leaves_them(database, model):
    new = new_rows()
    text = new.astype(object).map(str).mask(new.isna(), "").assign(select=new["select"])
    database.fill(rows_of(text), dict.fromkeys(TYPES, "TEXT"))
    for dialect in dialects(database):
        assert database.select(model.to_sql(dialect)) == expected(model, new)


def test_a_collation_that_ignores_case_is_overruled_or_fails(database, model):
    database.fill(rows_of(new := new_rows()), TYPES | {"select": LOOSE_TEXT[database.dialect]})
    assert database.select(model.to_sql(database.dialect)) == expected(model, new)
    if database.dialect == "sqlite":
        assert database.select(model.to_sql()) == expected(model, new)
    else:
        assert fails(database, model.to_sql())


@pytest.mark.parametrize("database", ENGINES[3:], indirect=True)
@pytest.mark.parametrize("mode", ["", "ANSI", "NO_BACKSLASH_ESCAPES", "ANSI,NO_BACKSLASH_ESCAPES"])
def test_no_mode_of_mariadb_misreads(database, model, mode):
    database.fill(rows_of(new := new_rows()), TYPES)
    database.cursor.execute(f"SET sql_mode = '{mode}'")
    try:
        assert database.select(model.to_sql("mariadb")) == expected(model, new)
        assert fails(database, model.to_sql())
    finally:
        database.cursor.execute("SET sql_mode = DEFAULT")


@pytest.mark.parametrize("database", ENGINES[:3], indirect=True)
def test_nan_is_a_gap(database, model):
    new = new_rows()
    database.fill([[x, *row[1:]] for x, row in zip(new[NAME], rows_of(new), strict=True)], TYPES)
    for dialect in dialects(database):
        assert database.select(model.to_sql(dialect)) == expected(model, new)


@pytest.mark.parametrize("cell", ["1,5", "12 kg", "none of it", "1.2.3", "10-20"])
def test_text_that_is_no_number_fails(database, cell):
    model = CVTreeClassifier(cv=2).fit(pd.DataFrame({"x": range(20)}), np.arange(20) > 4)
    database.fill([["3"], [cell]], {"x": "TEXT"})
    assert all(fails(database, model.to_sql(dialect)) for dialect in dialects(database))


@pytest.mark.parametrize("values", [range(20), ["a"] * 5 + ["b"] * 15])
def test_a_column_that_is_not_there_fails(database, values):
    model = CVTreeClassifier(cv=2).fit(pd.DataFrame({"x": values}), np.arange(20) > 4)
    database.fill([["3"]], {"other": "TEXT"})
    assert all(fails(database, model.to_sql(dialect)) for dialect in dialects(database))


def test_a_deep_tree_and_values_on_its_thresholds(database):
    x = pd.DataFrame({"x": np.arange(1200) / 10})
    model = CVTreeClassifier(cv=2).fit(x, np.arange(1200) % 2 == 1).prune(0)
    database.fill(rows_of(on_thresholds := (x + 0.05).round(2)[::7]), {"x": DOUBLE})
    for dialect in dialects(database):
        assert database.select(model.to_sql(dialect)) == expected(model, on_thresholds)


AT = np.arange(60)
DAYS = [date(2023, 12, 1) + timedelta(days=int(at)) for at in AT]
STAMPS = [f"2024-03-01 {at // 6:02}:{at % 6}0:00" for at in AT]
CLOCKS = [f"{at // 3:02}:{at % 3 * 20:02}:00" for at in AT]
TRUTHS = [bool(at // 7 % 2) for at in AT]
SPACED = ["New  York\t" if truth else "Sa\u0303o\xa0Paulo" for truth in TRUTHS]
# A file's cells, and the same values as a database may hold them.
HELD = {
    "dates": ([f"{day:%d/%m/%Y}" for day in DAYS], DAYS, "DATE"),
    "dates as text": (DAYS, [f"{day}T15:00:00" for day in DAYS], "TEXT"),
    "times of day": (STAMPS, STAMPS, "TIMESTAMP"),
    "clock times": (CLOCKS, CLOCKS, "TIME"),
    "a unit": ([f"{at}.5 kg" for at in AT], (AT + 0.5).tolist(), DOUBLE),
    "a unit as text": ([f"{at}%" for at in AT], [f"{at}%" for at in AT], "TEXT"),
    "thousands": ([f"${at * 99:,}.50" for at in AT], [f"${at * 99:,}.50" for at in AT], "TEXT"),
    "decimal commas": ([f"{at},25" for at in AT], [f"{at},25" for at in AT], "TEXT"),
    "a code": (
        [-999 if at < 7 else at for at in AT],
        [-999] * 4 + [None] * 3 + [*range(7, 60)],
        "INTEGER",
    ),
    "odd spaces": (SPACED, SPACED, "TEXT"),
    "booleans": ([str(x).upper() for x in TRUTHS], TRUTHS, "BOOLEAN"),
    "letter case": (
        ["Öl" if x else "Gas" for x in TRUTHS],
        [" ÖL" if x else "gas" for x in TRUTHS],
        "TEXT",
    ),
}


@pytest.mark.parametrize("form", HELD)
def test_a_tree_of_a_file_works_on_the_values_that_a_database_holds(database, form, tmp_path):
    cells, held, kind = HELD[form]
    y = ["yes" if truth else "no" for truth in TRUTHS]
    # Every other row is left out, so that new values fall on the thresholds.
    frame = pd.DataFrame({"x": cells, "y": y})
    frame[::2].to_csv(tmp_path / "train", index=False, sep=";")
    frame.to_csv(tmp_path / "new", index=False, sep=";")
    files = [str(tmp_path / name) for name in ("train", "tree", "new", "out")]
    main(["tree", files[0], "--keep=x", "--independent", "--leaves=9", "--save", files[1]])
    main(["predict", *files[1:3], "--output", files[3]])
    predicted = pd.read_csv(files[3])["predicted y"].tolist()
    assert predicted[::2] == y[::2]
    database.fill([[value] for value in held], {"x": kind})
    for dialect in dialects(database):
        assert database.select(load_tree(files[1]).to_sql(dialect)) == predicted
    if form == "dates":
        database.fill([[cell] for cell in cells], {"x": "TEXT"})
        assert fails(database, load_tree(files[1]).to_sql(database.dialect))


@pytest.mark.parametrize("name", DIALECTS)
def test_each_dialect_parses_and_keeps_names_and_classes(model, name):
    tree = model.prune(leaves=12)
    parsed = sqlglot.parse_one(f"SELECT {tree.to_sql(name)} FROM t", DIALECTS[name].library)
    names = {column.name for column in parsed.find_all(sqlglot.exp.Column)}
    assert NAME in names and names <= set(TYPES)
    if hasattr(model, "classes_") and name != "mysql":  # It gets its backslashes by CONCAT.
        texts = parsed.find_all(sqlglot.exp.Literal, sqlglot.exp.National)
        assert set(model.classes_) <= {text.name for text in texts}


def test_an_unknown_dialect_is_refused(model):
    with pytest.raises(InputError, match="Did you mean 'sqlite'"):
        model.to_sql("sqllite")
