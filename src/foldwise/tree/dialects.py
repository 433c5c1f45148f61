"""What differs between the engines that run a tree's SQL. sqlglot spells names, text and types."""

from dataclasses import dataclass
from typing import Any

from foldwise.errors import InputError
from foldwise.wording import nearest

_CANNOT = "'a value that the tree cannot read'"
# SQL has no statement that fails in an expression. These fail where the test in braces holds.
_OVERFLOW = "ABS(-9223372036854775807 - CASE WHEN ({}) IS TRUE THEN 1 ELSE 0 END) = 1"
_BAD_CAST = f"CAST(CASE WHEN {{}} THEN {_CANNOT} END AS INTEGER) = 0"
_MATCHES = "{text} REGEXP '[^{allowed}]'"


@dataclass(frozen=True)
class Dialect:
    """In each template, braces stand for an expression."""

    library: str  # sqlglot's name for it
    exact: str = "{}"  # text that compares by its characters, whatever the column's collation
    as_text: str = ""  # where a plain cast will not do
    has_others: str = "LTRIM({text}, '{allowed}') <> ''"
    fail_if: str = _BAD_CAST

    def name(self, name: str) -> str:
        # SQLite takes a name in double quotes for text if no column has it, but not in backticks.
        library = "mysql" if self.library == "sqlite" else self.library
        return _exp().to_identifier(_without_nul(name), quoted=True).sql(library)

    def text(self, text: str) -> str:
        if "\\" in text and (self is STANDARD or self.library == "mysql"):
            # Whether a backslash escapes depends on a setting. This is one backslash either way.
            first, *others = map(self.text, text.split("\\"))
            parts = [first, *(x for other in others for x in (r"SUBSTR('\\', 1, 1)", other))]
            return f"({' || '.join(parts)})" if self is STANDARD else f"CONCAT({', '.join(parts)})"
        if self.library == "tsql":
            return _exp().National(this=_without_nul(text)).sql("tsql")
        return _exp().Literal.string(_without_nul(text)).sql(self.library)

    def truth(self, value: bool) -> str:
        return str(int(value)) if self.library == "tsql" else str(value).upper()

    def to_text(self, value: str) -> str:
        return self.as_text.format(value) if self.as_text else self._cast(value, "text")

    def to_double(self, value: str) -> str:
        return self._cast(value, "double")

    def _cast(self, value: str, kind: str) -> str:
        return f"CAST({value} AS {_exp().DataType.build(kind).sql(self.library)})"


# MySQL, Spark and BigQuery would take its quoted names for text, and refuse CHARACTER VARYING.
# SQL Server and Snowflake refuse IS TRUE.
STANDARD = Dialect("postgres", "{} || ''", "CAST({} AS CHARACTER VARYING)", fail_if=_OVERFLOW)
DIALECTS = {
    "sqlite": Dialect("sqlite", "{} COLLATE BINARY", fail_if=_OVERFLOW),
    "duckdb": Dialect("duckdb", "DECODE(ENCODE({}))"),
    "postgres": Dialect("postgres", '{} COLLATE "C"'),
    "mysql": Dialect(
        "mysql", "CAST({} AS BINARY)", "CONVERT({} USING utf8mb4)", _MATCHES, _OVERFLOW
    ),
    "spark": Dialect(
        "spark",
        has_others=_MATCHES,
        fail_if=f"ASSERT_TRUE(({{}}) IS NOT TRUE, {_CANNOT}) IS NOT NULL",
    ),
    "bigquery": Dialect("bigquery", "COLLATE({}, '')"),
    "snowflake": Dialect("snowflake", "COLLATE({}, 'utf8')"),
    "sqlserver": Dialect(
        "tsql",
        "{} COLLATE Latin1_General_100_BIN2",
        "CONVERT(NVARCHAR(MAX), {}, 126)",  # Dates as in ISO 8601, and floats with all digits.
        "{text} LIKE '%[^{allowed}]%'",
    ),
}
_OTHER_NAMES = {"postgresql": "postgres", "mariadb": "mysql", "tsql": "sqlserver"}
_OTHER_NAMES |= {"mssql": "sqlserver", "databricks": "spark"}


def find_dialect(name: str | None) -> Dialect:
    if name is None:
        return STANDARD
    key = "".join(filter(str.isalnum, str(name).lower()))
    if (dialect := DIALECTS.get(_OTHER_NAMES.get(key, key))) is None:
        raise InputError(
            f"there is no dialect {name!r}.{nearest(key, DIALECTS)} "
            f"Name one of {', '.join(DIALECTS)}."
        )
    return dialect


def _exp() -> Any:
    from sqlglot import exp  # Slow to load, and few fits end in SQL.

    return exp


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {text!r}. Remove it and fit again.")
    return text
