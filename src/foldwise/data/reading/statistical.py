"""Files of Stata, SPSS, SAS and R, with the labels, gaps and dates that they declare."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import IO, Any

import numpy as np
import pandas as pd

from foldwise.data.reading.grid import (
    MAX_PREDICTIONS,
    Grid,
    Request,
    check_small,
    choose,
    typed_grid,
)
from foldwise.data.reading.numbers import is_code_like
from foldwise.data.reading.values import as_text
from foldwise.errors import InputError
from foldwise.wording import listing, quote

# By its display format, the date that a column counts from, the unit, and the units in a step.
_DATES: dict[str, dict[str, tuple[str, str, float]]] = {
    "Stata": {
        "%-?t[cC]": ("1960", "ms", 1),
        "%-?t?d": ("1960", "D", 1),
        "%-?tw": ("1960", "D", 365.25 / 52),
        "%-?tm": ("1960", "M", 1),
        "%-?tq": ("1960", "M", 3),
        "%-?th": ("1960", "M", 6),
    },
    "SPSS": {"[AEJS]?DATE|MOYR|QYR|WKYR|YMDHMS": ("1582-10-14", "s", 1)},
    "SAS": {
        r"DATETIME|DATEAMPM|MDYAMPM|NLDATM|DT|\w+8601D[TNZ]": ("1960", "s", 1),
        r"(NL)?DATE|DDMM|MMDD|YY|MMYY|MONYY|W(EEK|ORD)DAT|JULIAN|EURDF|\w+8601DA": ("1960", "D", 1),
    },
}
_CLOCK = re.compile(r"[DM]?TIME|HHMM|MMSS|TOD|\w+8601TM")


def read_statistical(file: IO[bytes], kind: str, request: Request) -> Grid:
    """Stata, SPSS or SAS. Declared missing codes come as gaps."""
    import pyreadstat

    suffix = {"Stata": "dta", "SPSS": "sav", "SAS": "sas7bdat", "SAS transport": "xport"}[kind]
    read, encoding = getattr(pyreadstat, f"read_{suffix}"), request.options.encoding
    about = read(file, metadataonly=True, encoding=encoding)[1]
    names = about.column_names
    request = replace(request, most_rows=request.most_rows or MAX_PREDICTIONS)
    kept = list(compress(names, request.kept(names, about.number_rows or 0)))
    file.seek(0)
    # Some files do not record their rows.
    options = {"usecols": kept, "row_limit": (request.most_rows or 0) + 1, "encoding": encoding}
    frame, about = read(file, disable_datetime_conversion=True, **options)
    request.kept(names, len(frame))
    columns, notes = dict.fromkeys(names), list[str]()
    for name, column in frame.items():
        form = about.original_variable_types.get(name) or ""
        if about.readstat_variable_types[name] == "float":
            column = column.astype("float32")
        dates = (step for key, step in _DATES[kind.split()[0]].items() if re.match(key, form))
        if labels := about.variable_value_labels.get(name):
            is_ordered = about.variable_measure.get(name) == "ordinal"
            column = _labelled(name, column, labels, is_ordered, notes)
        elif column.dtype.kind in "fiu" and (step := next(dates, None)):
            column = _dates(column, *step)
        elif column.dtype.kind == "f" and _CLOCK.match(form):
            column = column / 3600
        columns[name] = column
    return Grid(names, list(columns.values()), np.arange(len(frame)) + 1, notes=notes)


def _dates(steps: Any, origin: str, unit: str, size: float) -> pd.Series:
    units = np.asarray(steps * size, float).round().astype(f"timedelta64[{unit}]")
    return pd.Series((np.datetime64(origin) + units).astype("datetime64[ms]"))


def _labelled(name: str, codes: pd.Series, labels: Any, ordered: bool, notes: list[str]) -> Any:
    """Labels if every value has one. Else the values, less labelled codes that lie outside them."""
    seen = sorted(code for code in codes.dropna().unique() if code != "")
    if bare := [code for code in seen if code not in labels]:
        gaps = [
            code
            for code in seen
            if code in labels
            and not (isinstance(code, str) or bare[0] <= code <= bare[-1])
            and (code < 0 <= bare[0] or is_code_like(code))
        ]
        if gaps:
            named = listing(f"{as_text(code)} ({quote(labels[code])})" for code in gaps)
            notes.append(f"In {quote(name)}, taken as missing: {named}.")
        return codes.mask(codes.isin(gaps))
    sizes = Counter(labels[code].strip() for code in seen)
    texts = {code: labels[code].strip() for code in seen}
    for code, text in texts.items():  # Different codes stay different.
        if sizes[text] > 1 or not text:
            texts[code] = f"{text} ({as_text(code)})" if text else as_text(code)
    return pd.Series(pd.Categorical(codes.map(texts), list(texts.values()), ordered))


def read_r(content: bytes, wanted: str | int | None) -> Grid:
    """Only the data frame is converted, so whatever else the file holds does no harm."""
    from rdata.parser import DEFAULT_ALTREP_MAP, RObjectType, parse_data

    # rdata lacks type 252, R's unbound value, which a saved glm holds. It has no content.
    RObjectType._missing_ = lambda code: RObjectType.NILVALUE if code == 252 else None  # type: ignore

    def sequence(state: Any) -> Any:  # R stores 1:1e9 in a few bytes.
        check_small(length := state.value[0])
        info = DEFAULT_ALTREP_MAP[b"compact_realseq"](replace(state, value=[1, 1, 1]))[0]
        return info, state.value[1] + state.value[2] * np.arange(length)

    compact = dict.fromkeys([b"compact_intseq", b"compact_realseq"], sequence)
    with warnings.catch_warnings(action="ignore"):
        top = parse_data(content, altrep_constructor_dict={**DEFAULT_ALTREP_MAP, **compact}).object
    found = _pairs(top) if top.info.type.name == "LIST" else {"data": top}
    if top.info.type.name == "VEC" and "data.frame" not in _attribute(top, "class"):
        found = dict(zip(_attribute(top, "names"), top.value, strict=False))
    frames = {name: x for name, x in found.items() if "data.frame" in _attribute(x, "class")}
    if not frames:
        raise InputError("it holds no data frame. Save as.data.frame() of the table.")
    frame, notes = frames[choose(list(frames), wanted, "data frame")], list[str]()
    columns, rows = list(_r_columns("", frame, notes)), _attribute(frame, "row.names")
    if rows and rows[0] is not None and rows != list(range(1, len(rows) + 1)):
        columns.insert(0, ("", pd.Series(rows)))
    return typed_grid(columns, notes)


def _pairs(node: Any) -> dict[str, Any]:
    """The named parts of one of R's linked lists."""
    parts = {}
    while node is not None and node.info.type.name == "LIST":
        name = (node.tag.referenced_object or node.tag).value.value.decode(errors="replace")
        parts[name], node = node.value
    return parts


def _vector(node: Any) -> pd.Series:
    if node.info.type.name == "STR":
        latin1 = 4  # R's flag on a string
        texts = ((x.value, "cp1252" if x.info.gp & latin1 else "utf-8") for x in node.value)
        return pd.Series(
            [x if x is None else x.decode(how, "backslashreplace") for x, how in texts]
        )
    values = pd.Series(np.ma.getdata(node.value)).mask(np.ma.getmaskarray(node.value))
    return values.astype({"LGL": "boolean", "INT": "Int64"}.get(node.info.type.name, values.dtype))


def _attribute(node: Any, name: str) -> list[Any]:
    if (part := _pairs(node.attributes).get(name)) is None:
        return []
    return [None if pd.isna(value) else value for value in _vector(part).tolist()]


def _r_columns(name: str, node: Any, notes: list[str]) -> Iterator[tuple[str, pd.Series]]:
    """A data frame or a matrix gives a column for each of its own."""
    classes, about = _attribute(node, "class"), _pairs(node.attributes)
    if "data.frame" in classes:
        for part, column in zip(_attribute(node, "names"), node.value, strict=True):
            yield from _r_columns(f"{name}.{part}" if name else part or "", column, notes)
        return
    if node.info.type.name not in ("LGL", "INT", "REAL", "STR"):
        notes.append(f"Passed over {quote(name)}, which holds no single numbers, labels or dates.")
        return
    values, shape = _vector(node), _attribute(node, "dim")
    if "integer64" in classes:
        whole = np.ma.getdata(node.value).astype(float).view(np.int64)
        values = pd.Series(whole, dtype="Int64").mask(whole == np.iinfo(np.int64).min)
    elif "factor" in classes:
        levels = ["NA" if level is None else level for level in _attribute(node, "levels")]
        values = values.map(dict(enumerate(levels, 1)))
        values = values.astype(pd.CategoricalDtype([*dict.fromkeys(levels)], "ordered" in classes))
    elif {"Date", "POSIXct"} & set(classes):
        values = _dates(values.astype(float), "1970", "ms", 864e5 if "Date" in classes else 1e3)
    if gaps := _attribute(node, "na_range"):
        values = values.mask(values.between(*gaps))
    values = values.mask(values.isin(_attribute(node, "na_values")))
    if "labels" in about and "factor" not in classes:
        labels = zip(_attribute(node, "labels"), _attribute(about["labels"], "names"), strict=False)
        values = _labelled(name, values, dict(labels), False, notes)
    if len(shape) < 2 or len(values) == shape[0]:
        yield name, values
        return
    headings = about["dimnames"].value[1] if "dimnames" in about else None
    is_headed = headings is not None and headings.info.type.name == "STR" and len(shape) == 2
    for at in range(len(values) // shape[0]):
        part = _vector(headings)[at] if is_headed else at + 1
        yield f"{name}.{part}", values[at * shape[0] : (at + 1) * shape[0]].reset_index(drop=True)
