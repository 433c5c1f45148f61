"""The one way to save a table: CSV for programs, Markdown and LaTeX for readers.

A user's text stays text in each: no cell becomes a formula, markup or a TeX command.
"""

import re
from collections.abc import Mapping
from numbers import Real
from pathlib import Path

import pandas as pd

from foldwise.output.latex import latex_text

# Ten digits hide last-bit differences between processors and are far below any Monte Carlo error.
_CSV_FLOATS = "%.10g"
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.]+(?:e[+-]?\d+)?(?: \([-+\d.e]+\))?\Z)")
_GUARDED = re.compile(r"\A'(?='*[=@\t\r+-])")


def save_table(table: pd.DataFrame, *paths: Path, caption: str = "") -> None:
    """Write the table, without its index, to each path in the format of its suffix."""
    for path in paths:
        write = {".csv": _csv, ".md": _markdown, ".tex": _latex}[path.suffix]
        path.write_text(write(table, caption), encoding="utf-8", newline="\n")


def save_in_full(table: pd.DataFrame, path: Path) -> None:
    """A CSV file with every digit, for data that others will fit."""
    path.write_text(_csv(table, "", floats=None), encoding="utf-8", newline="\n")


def load_table(path: Path, text: tuple[str, ...] | bool = ()) -> pd.DataFrame:
    """Read a CSV file of `save_table`. The columns in ``text`` (all, if True) stay text."""
    types = str if text is True else dict.fromkeys(text or (), str)
    table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(_unguard)
    return table.rename(columns=_unguard)


def headed(table: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    """The columns that have a heading, under it."""
    return table[list(headings)].rename(columns=headings)


def gathered(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows with equal values of the column together, in the order in which they first occur."""
    return table.iloc[pd.factorize(table[column])[0].argsort(kind="stable")]


def extremes(table: pd.DataFrame, column: str) -> list[pd.Series]:
    """The rows with the least and the greatest value of the column, or none if it has no value."""
    known = table.dropna(subset=column).sort_values(column, kind="stable")
    return [known.iloc[0], known.iloc[-1]] if len(known) else []


def cell_text(value: object) -> str:
    """A cell as readers see it: four significant digits, and nothing for a missing value."""
    if pd.isna(value):
        return ""
    if isinstance(value, Real) and not float(value).is_integer():
        return f"{value:.4g}"
    return f"{value:.0f}" if isinstance(value, float) else " ".join(str(value).split())


def _guard(value: object) -> object:
    """Spreadsheets run text that starts like a formula, unless an apostrophe precedes it."""
    if isinstance(value, str) and (_FORMULA.match(value) or _GUARDED.match(value)):
        return "'" + value
    return value


def _unguard(value: object) -> object:
    return _GUARDED.sub("", value) if isinstance(value, str) else value


def _csv(table: pd.DataFrame, caption: str, floats: str | None = _CSV_FLOATS) -> str:
    guarded = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        guarded[name] = table[name].map(_guard)
    return guarded.rename(columns=_guard).to_csv(
        index=False, float_format=floats, lineterminator="\n"
    )


def cell_texts(table: pd.DataFrame) -> list[list[str]]:
    """The header and the rows, as readers see them."""
    return [[cell_text(cell) for cell in row] for row in (table.columns, *table.to_numpy(object))]


def are_words(texts: list[list[str]]) -> list[bool]:
    """For each column of `cell_texts`, whether it holds words, which align to the left."""
    return [any(cell[:1].isalpha() for cell in cells) for _, *cells in zip(*texts, strict=True)]


def _markdown(table: pd.DataFrame, caption: str) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text)

    texts = cell_texts(table)
    header, *body = ([escape(cell) for cell in row] for row in texts)
    rule = [":--" if is_words else "--:" for is_words in are_words(texts)]
    lines = ["| " + " | ".join(row) + " |\n" for row in (header, rule, *body)]
    return (f"{escape(cell_text(caption))}\n\n" if caption else "") + "".join(lines)


def _latex(table: pd.DataFrame, caption: str) -> str:
    texts = cell_texts(table)
    if has_sentences(table):
        columns = _paragraphs(texts)
        start, end = r"\raggedright ", r" \tabularnewline\addlinespace[2pt]"
    else:
        columns = "".join("l" if is_words else "r" for is_words in are_words(texts))
        start, end = "", r" \\"
    header, *body = (" & ".join(start + latex_text(cell) for cell in row) + end for row in texts)
    lines = [
        r"% Needs \usepackage{booktabs} and \usepackage{graphicx}.",
        r"% To refer to it, define \foldwiselabel as its label before \input.",
        r"\begin{table}",
        r"\centering",
        *([rf"\caption{{{latex_text(cell_text(caption))}}}"] if caption else []),
        r"\ifdefined\foldwiselabel\label{\foldwiselabel}\fi",
        r"\footnotesize" if start else r"\small",
        # A table that is too tall or too wide for its page is scaled down.
        r"\resizebox*{!}{\ifdim\totalheight>.9\textheight.9\textheight\else\totalheight\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        header,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def has_sentences(table: pd.DataFrame) -> bool:
    return any(len(cell) > 60 for row in cell_texts(table)[1:] for cell in row)


def _paragraphs(texts: list[list[str]]) -> str:
    """Columns that wrap, and share the line roughly as their longest cells and words do."""
    needs = [
        max(map(len, column)) ** 0.6 + min(max(map(len, " ".join(column).split()), default=1), 12)
        for column in zip(*texts, strict=True)
    ]
    return "".join(rf"p{{\dimexpr{need / sum(needs):.3f}\linewidth-2\tabcolsep}}" for need in needs)
