"""A tree in words. The text and the drawing both use these branches."""

from typing import Any, NamedTuple

import numpy as np

from foldwise.tree.features import Feature
from foldwise.tree.grown import Tree

_DEEPEST_INDENT = 30


class Branch(NamedTuple):
    """One node, in preorder."""

    depth: int
    condition: str  # what sends a row here from the parent
    leaves: int
    label: int  # the position of its class
    outcome: str  # that class as text
    support: str


def branches(
    tree: Tree, features: list[Feature], classes: np.ndarray, digits: int | None = None
) -> list[Branch]:
    """Describe each node. Thresholds are exact, or cut to ``digits`` with an ellipsis."""
    weights = tree.class_weights.sum(axis=1)
    weighted = not np.array_equal(weights, tree.rows)
    names = [_printable(label) for label in classes.tolist()]
    ahead, found = {0: (0, "all rows")}, []
    for at, node in enumerate(tree.nodes):
        depth, condition = ahead.pop(at)
        leaves, label, rows = (int(node["end"]) - at + 1) // 2, int(node["label"]), tree.rows[at]
        support = f"{rows:,} row{'s' * int(rows != 1)}"
        if weighted:
            support += f", {_percent(weights[at] / weights[0])} of the weight"
        if leaves == 1:
            support += f", {_percent(tree.class_weights[at, label] / weights[at])} right"
        else:
            left, right = _conditions(node, tree.subsets, features[node["feature"]], digits)
            ahead[at + 1], ahead[int(node["right"])] = (depth + 1, left), (depth + 1, right)
        found.append(Branch(depth, condition, leaves, label, names[label], support))
    return found


def rules_text(tree: Tree, features: list[Feature], classes: np.ndarray) -> str:
    """An outline with a line for each branch."""
    described = branches(tree, features, classes)
    lines = []
    for branch in described[1:] or described:
        indent = "|   " * min(branch.depth - 1, _DEEPEST_INDENT)
        if branch.depth > _DEEPEST_INDENT:
            indent += f"[depth {branch.depth}] "
        outcome = f": class {branch.outcome}" if branch.leaves == 1 else ""
        lines.append(f"{indent}{branch.condition}{outcome} ({branch.support})")
    if not all(features[at].had_missing for at in tree.nodes["feature"][tree.is_split]):
        lines.append(
            "Unless a rule names them, missing values take the larger branch (or the second)."
        )
    return "\n".join(lines)


def _conditions(
    node: Any, subsets: np.ndarray, feature: Feature, digits: int | None
) -> tuple[str, str]:
    name, threshold = _printable(feature.name), float(node["threshold"])
    codes = subsets[node["subset_start"] : node["subset_end"]]
    if threshold == np.inf:
        return f"{name} is not missing", f"{name} is missing"
    if feature.levels is None:
        number = _number(threshold, digits)
        left, right = f"{name} <= {number}", f"{name} > {number}"
    elif len(codes):
        listed = "{" + ", ".join(repr(feature.levels[code]) for code in codes) + "}"
        left, right = f"{name} in {listed}", f"{name} not in {listed}"
    else:
        return f"{name} is missing", f"{name} is not missing"
    if not feature.had_missing:
        return left, right
    return (f"{left} or missing", right) if node["missing_left"] else (left, f"{right} or missing")


def _number(value: float, digits: int | None) -> str:
    exact = repr(value).removesuffix(".0")
    if digits is None:
        return exact
    mantissa, e, exponent = exact.partition("e")
    # Keep the whole part, and enough decimals for the significant digits.
    end = max(len(mantissa) - len(mantissa.lstrip("-0.")) + digits + 1, mantissa.find(".") + 2)
    return (
        exact
        if "." not in mantissa or len(mantissa) <= end + 1
        else f"{mantissa[:end]}…{e}{exponent}"
    )


def _percent(share: float) -> str:
    """Never 100% unless it is."""
    return f"{100 * (share if share == 1 else min(share, 0.999)):.3g}%"


def _printable(value: Any) -> str:
    text = str(value)
    return text if text and text.isprintable() else repr(text)
