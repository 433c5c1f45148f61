"""A tree as one SQL expression, which gives what `predict` does or else fails."""

from typing import Any

import numpy as np

from foldwise.tree.dialects import Dialect
from foldwise.tree.features import plain_value
from foldwise.tree.grown import Tree
from foldwise.tree.matching import Meaning
from foldwise.tree.sql_columns import Numbers, double, sql_column


def tree_sql(
    tree: Tree, meanings: dict[int, Meaning], classes: np.ndarray | None, dialect: Dialect
) -> str:
    """Only a split's smaller branch is nested, since databases limit the depth of an expression."""
    nodes = tree.nodes
    labels = [] if classes is None else _literals(classes.tolist(), dialect)
    columns = {at: sql_column(meaning, dialect) for at, meaning in meanings.items()}

    def expression(at: int, indent: str, lines: list[str]) -> str:
        while nodes[at]["right"]:
            left, right = at + 1, int(nodes[at]["right"])
            to_left = right - left <= nodes[at]["end"] - right
            condition = _condition(tree, at, columns, to_left)
            smaller, at = (left, right) if to_left else (right, left)
            lines.append(f"WHEN {condition} THEN {expression(smaller, indent + '  ', [])}")
        value = labels[nodes[at]["label"]] if labels else double(nodes[at]["value"])
        if not lines:
            return value
        return f"\n{indent}  ".join(["CASE", *lines, f"ELSE {value}"]) + f"\n{indent}END"

    tests = filter(None, (column.misread() for column in columns.values()))
    checks = [f"WHEN {dialect.fail_if.format(test)} THEN NULL" for test in tests]
    if checks:
        remark = "/* These fail on purpose where a column cannot be read as in training. */"
        checks = [remark, *checks, "/* The tree. */"]
    whole = expression(0, "", checks)
    return whole if labels else dialect.to_double(whole)  # PostgreSQL would give decimals.


def _condition(tree: Tree, at: int, columns: dict[int, Numbers], left: bool) -> str:
    """True for exactly the rows that go to one side."""
    node = tree.nodes[at]
    column, threshold, codes = columns[node["feature"]], node["threshold"], tree.listed(node)
    takes_missing = bool(node["missing_left"]) == left
    rules: list[Any] = [
        (rule["feature"], rule["threshold"], rule["low_left"], tree.listed(rule))
        for rule in tree.rules_of(at)
    ]
    if column.meaning.feature.ordered and not rules:
        rules = [(node["feature"], threshold, True, codes)]
    if rules:
        whens = [
            f"WHEN {test} THEN {int(goes_left == left)}"
            for feature, *rule in rules
            for test, goes_left in _tests(columns[feature], *rule)
        ]
        return f"CASE {' '.join(whens)} ELSE {int(takes_missing)} END = 1"
    if threshold == np.inf or (np.isnan(threshold) and not len(codes)):
        return column.is_gap(takes_missing)
    test = column.is_among(codes, left) if np.isnan(threshold) else column.is_low(threshold, left)
    return f"{test} OR {column.is_gap()}" if takes_missing else test


def _tests(
    column: Numbers, threshold: float, low_left: int, listed: np.ndarray
) -> list[tuple[str, bool]]:
    """A test for each side of a rule, and whether that side is the left. Neither takes a gap."""
    feature, low = column.meaning.feature, bool(low_left)
    if feature.levels is None:
        return [(column.is_low(threshold, True), low), (column.is_low(threshold, False), not low)]
    if feature.ordered:
        pairs = [(code, (code <= threshold) == low) for code in range(len(feature.levels))]
    else:
        pairs = [(item // 2, item % 2 == 1) for item in listed]
    sides = {side: [code for code, to_left in pairs if to_left == side] for side in (True, False)}
    return [(column.is_among(codes), side) for side, codes in sides.items() if codes]


def _literals(classes: list[Any], dialect: Dialect) -> list[str]:
    """A column has one type, so among text all is text."""
    values = [plain_value(value) for value in classes]
    if any(isinstance(value, str) for value in values):
        return [dialect.text(str(value)) for value in values]
    if all(isinstance(value, bool) for value in values):
        return [dialect.truth(value) for value in values]
    return [double(value) if isinstance(value, float) else str(int(value)) for value in values]
