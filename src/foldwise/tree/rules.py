"""A tree in words. The text and the drawing both use these branches."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from foldwise.tree.features import Feature
from foldwise.tree.grown import Tree
from foldwise.wording import count

_DEEPEST_INDENT, _MOST_STEPS = 30, 100


class Branch(NamedTuple):
    """One node, in preorder."""

    depth: int
    condition: str  # what sends a row here from the parent
    leaves: int
    label: int  # the position of its class
    outcome: str  # that class, or the mean, as text
    support: str
    counts: str  # the rows of each class, in a leaf that gets some wrong
    # A leaf's Kaplan–Meier curve: times, as shares of the longest, and the chance from each on.
    curve: tuple[list[float], list[float]] | None = None


def branches(
    tree: Tree, features: list[Feature], classes: np.ndarray | None, digits: int | None = None
) -> list[Branch]:
    """Describe each node. Thresholds are exact, or cut to ``digits`` with an ellipsis."""
    weights = tree.class_weights.sum(axis=1)
    weighted = not np.allclose(weights / weights[0], tree.rows / tree.rows[0], 1e-12, 0)
    names = [] if classes is None else [_printable(label) for label in classes.tolist()]
    # Enough digits to tell the means apart, however far from 0 they lie.
    values = tree.nodes["value"]
    precision = 4 + int(np.log10(max(1, abs(values).max() / (np.ptp(values) or np.inf))))
    # With each node go the features whose missing values cannot reach it.
    ahead: dict[int, tuple[int, str, frozenset[int]]] = {0: (0, "all rows", frozenset())}
    found, rates = [], _leaves_of_rates(tree)
    for at, node in enumerate(tree.nodes):
        depth, condition, known = ahead.pop(at)
        leaves, label, rows = (int(node["end"]) - at + 1) // 2, int(node["label"]), tree.rows[at]
        support, counts, curve = count(int(rows), "row"), "", None
        if weighted:
            support += f", {_percent(weights[at] / weights[0])} of the weight"
        if leaves > 1:
            feature = int(node["feature"])
            open_to_missing = feature not in known and not len(tree.rules)
            sides = _conditions(node, tree.listed(node), features[feature], digits, open_to_missing)
            for side, child in enumerate((at + 1, int(node["right"]))):
                gets_missing = bool(node["missing_left"]) != bool(side)
                ahead[child] = depth + 1, sides[side], known if gets_missing else known | {feature}
        elif rates:
            events, curve = rates[at]
            support += f", {events}"
        elif classes is None:
            support += f", SD {_rounded(np.sqrt(node['loss'] / weights[at]), 3)}"
        elif tree.class_rows is None and weighted:
            share = tree.class_weights[at, label] / weights[at]
            support += f", {_percent(share)} right{' by weight' if share < 1 else ''}"
        else:
            by_class = tree.class_weights[at] if tree.class_rows is None else tree.class_rows[at]
            support += f", {_percent(by_class[label] / rows)} right"
            if by_class[label] < rows:
                counts = ", ".join(
                    f"{names[k]}: {int(by_class[k]):,}" for k in np.flatnonzero(by_class)
                )
        outcome = names[label] if names else _rounded(node["value"], precision)
        found.append(Branch(depth, condition, leaves, label, outcome, support, counts, curve))
    return found


def _leaves_of_rates(tree: Tree) -> dict[Any, tuple[str, Any]]:
    """By leaf, its events in words, and its curve if it has one."""
    if tree.cases is None:
        return {}
    leaves, (events, exposure) = np.flatnonzero(~tree.is_split), map(tree.sums, tree.cases[:2])
    said = [f"{_rounded(events[at], 6)} event{'' if events[at] == 1 else 's'}" for at in leaves]
    if tree.cases.times is None:
        pairs = zip(leaves, said, strict=True)
        if (tree.cases.exposure == 1).all():
            return {at: (words, None) for at, words in pairs}
        return {at: (f"{x} in {_rounded(exposure[at], 4)} of exposure", None) for at, x in pairs}
    found, longest = {}, tree.cases.times.max() or 1
    for at, words, table in zip(leaves, said, tree.life_tables(leaves), strict=True):
        (times, chances), median = table.steps(_MOST_STEPS), table.median()
        curve = [float(time / longest) for time in times], chances
        half = "not reached" if np.isnan(median) else _rounded(median, 4)
        found[at] = f"{words}, median {half}", curve
    return found


def prediction_noun(tree: Tree) -> str:
    """Of a tree that has no classes."""
    if tree.cases is None:
        return "mean"
    return "risk" if tree.predicts_survival else "rate"


def rules_text(tree: Tree, features: list[Feature], classes: np.ndarray | None) -> str:
    """An outline with a line for each branch."""
    described = branches(tree, features, classes)
    lines, kind = [], prediction_noun(tree) if classes is None else "class"
    for branch in described[1:] or described:
        indent = "|   " * min(branch.depth - 1, _DEEPEST_INDENT)
        if branch.depth > _DEEPEST_INDENT:
            indent += f"[depth {branch.depth}] "
        outcome = f": {kind} {branch.outcome}" if branch.leaves == 1 else ""
        counts = f" [{branch.counts}]" if branch.counts else ""
        lines.append(f"{indent}{branch.condition}{outcome} ({branch.support}){counts}")
    if len(tree.rules) and tree.leaves > 1:
        lines.append(
            "Missing values and unseen categories follow surrogate splits, then the majority."
        )
    elif not all(features[at].had_missing for at in tree.nodes["feature"][tree.is_split]):
        lines.append(
            "Unless a rule names them, missing values take the larger branch (or the second)."
        )
    return "\n".join(lines)


def node_table(tree: Tree, features: list[Feature], classes: np.ndarray | None) -> pd.DataFrame:
    """A row for each node, in the order of the rules."""
    nodes, described, splits = tree.nodes, branches(tree, features, classes), tree.is_split
    parent, weights = np.full(len(nodes), -1), tree.class_weights.sum(axis=1)
    parent[1:][splits[:-1]] = parent[nodes["right"][splits]] = np.flatnonzero(splits)
    columns = {
        "parent": parent,
        "depth": [branch.depth for branch in described],
        "condition": [branch.condition for branch in described],
        "is_leaf": ~splits,
        "feature": [features[at].name if at >= 0 else None for at in nodes["feature"]],
        "prediction": nodes["value"] if classes is None else classes[nodes["label"]],
        "rows": tree.rows,
        "weight": weights / weights[0],
        "train_error": nodes["loss"] / weights,
    }
    if classes is not None and tree.class_rows is not None:
        columns |= {f"rows_{k}": n for k, n in zip(classes, tree.class_rows.T, strict=True)}
    if tree.cases is not None:
        columns["events"] = tree.sums(tree.cases.events)
        if tree.predicts_survival:
            columns["median"] = [x.median() for x in tree.life_tables(np.arange(len(nodes)))]
        else:
            columns["exposure"] = tree.sums(tree.cases.exposure)
    if len(tree.rules):
        columns["surrogates"] = [_surrogates(tree, features, at) for at in range(len(nodes))]
    return pd.DataFrame(columns).rename_axis("node")


def _surrogates(tree: Tree, features: list[Feature], at: int) -> str:
    """What sends a row to the node's first branch in place of its split, from the best down."""
    texts = []
    for rule in tree.rules_of(at)[1:]:
        listed = tree.listed(rule)
        sides = _sides(features[rule["feature"]], rule["threshold"], listed[listed % 2 == 1] // 2)
        texts.append(f"{sides[not rule['low_left']]} ({_percent(rule['agreement'])} agree)")
    return "; ".join(texts)


def _conditions(
    node: Any, codes: np.ndarray, feature: Feature, digits: int | None, open_to_missing: bool
) -> tuple[str, str]:
    name, threshold = _printable(feature.name), float(node["threshold"])
    if threshold == np.inf:
        return f"{name} is not missing", f"{name} is missing"
    if np.isnan(threshold) and not len(codes):
        return f"{name} is missing", f"{name} is not missing"
    left, right = _sides(feature, threshold, codes, digits)
    if not (feature.had_missing and open_to_missing):
        return left, right
    return (f"{left} or missing", right) if node["missing_left"] else (left, f"{right} or missing")


def _sides(
    feature: Feature, threshold: float, codes: np.ndarray, digits: int | None = None
) -> tuple[str, str]:
    name, levels = _printable(feature.name), feature.levels
    if levels is None or feature.ordered:
        last = _number(float(threshold), digits) if levels is None else repr(levels[int(threshold)])
        return f"{name} <= {last}", f"{name} > {last}"
    listed = "{" + ", ".join(repr(levels[code]) for code in codes) + "}"
    return f"{name} in {listed}", f"{name} not in {listed}"


def _rounded(value: float, digits: int) -> str:
    """To so many significant digits, but never with less than the whole part."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:.{digits}g}"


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
