"""A fitted tree as plain JSON values, and back. Kernels check no index, so reading checks all."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from foldwise.tree.costs import read_loss, read_priors
from foldwise.tree.crossval import Curve
from foldwise.tree.engine.layout import LEAF, NODE, RULE
from foldwise.tree.features import Feature, plain_value
from foldwise.tree.grown import Cases, Tree

FORMAT, VERSION = "foldwise tree", 2
# What a column's reading may hold: a choice of words, a type, or a list of a type.
_READING: dict[str, Any] = {
    "type": ("number", "label", "date"),
    "decimal": ("point", "comma"),
    "dates": ("dmy", "mdy"),
    "clock": ("hours", "minutes"),
    "time": ("hours", "seconds"),
    "unit": str,
    "first_year": int,
    "timed": bool,
    "grouped": bool,
    "missing": [str],
    "levels": [str],
    "range": [float],
    "spellings": dict,
}


def to_record(model: Any) -> dict[str, Any]:
    classes, curve = getattr(model, "classes_", None), model._curve
    record = {
        "format": FORMAT,
        "format_version": VERSION,
        "task": "regression" if classes is None else "classification",
        "parameters": _parameters(model, classes),
        "features": [
            feature._asdict() | {"levels": feature.levels and [*map(plain_value, feature.levels)]}
            for feature in model._features
        ],
        "named": hasattr(model, "feature_names_in_"),
        "columns": model._columns,
        "alpha": None if np.isnan(model.alpha_) else min(model.alpha_, np.finfo(float).max),
        "chosen_alphas": model._chosen_alphas,
        "nodes": _node_records(model._tree, classes is None),
        "unpruned_nodes": _node_records(model._full, classes is None),
        "cv_curve": {name: np.asarray(part).tolist() for name, part in curve._asdict().items()},
    }
    if (cases := model._tree.cases) is not None:
        record["cases"] = {k: x.tolist() for k, x in cases._asdict().items() if x is not None}
        if model._tree.predicts_survival:
            record["task"] = "survival"
    if classes is not None:
        record |= {
            "classes": [*map(plain_value, classes.tolist())],
            "class_type": classes.dtype.str if classes.dtype.kind in "biuf" else "object",
            "stakes": np.asarray(model._stakes).tolist(),
            "entropy": model._entropy,
        }
    return record | getattr(model, "_origin", {})


def restore(model: Any, record: dict[str, Any]) -> None:
    """Give an unfitted model what `to_record` kept. A fault raises one of Python's own errors."""
    parameters = dict(record["parameters"])
    if isinstance(parameters.get("class_weight"), list):
        parameters["class_weight"] = dict(parameters["class_weight"])
    model.set_params(**parameters)
    features = [Feature(**feature) for feature in record["features"]]
    for name, levels, *_ in features:
        _require(
            isinstance(name, str) and isinstance(levels, list | None), "a feature is malformed"
        )
        hash(tuple(levels or ()))
    model._features, model._columns, model.n_features_in_ = (
        features,
        record["columns"],
        len(features),
    )
    if record["named"]:
        model.feature_names_in_ = np.array([feature.name for feature in features], object)
    classes = 1
    if record["task"] == "classification":
        classes, kind = len(record["classes"]), np.dtype(record["class_type"])
        _require(kind.kind in "biufO", "the classes have an unknown type")
        model.classes_ = np.fromiter(record["classes"], kind)
        model._stakes = np.broadcast_to(np.array(record["stakes"], float), classes).copy()
        model._entropy = bool(record["entropy"])
    parts = record["cv_curve"]
    starts, losses = np.array([parts["starts"], parts["losses"]], float).reshape(2, -1)
    deviations = parts["deviations"] and np.array(parts["deviations"], float).reshape(starts.shape)
    model._curve = Curve(starts, losses, float(parts["total"]), float(parts["rows"]), deviations)
    model._chosen_alphas = tuple(map(float, record["chosen_alphas"]))
    model._full, tree = (
        _with_cases(_tree(record[key], features, classes), record)
        for key in ("unpruned_nodes", "nodes")
    )
    model._select(tree, np.nan if record["alpha"] is None else float(record["alpha"]))
    model._origin = {"file": record["file"]} if "file" in record else {}
    _require(_fits(model._columns or [], [str]), "the columns are malformed")
    _require(isinstance(record.get("file", {}).get("target", ""), str), "the target is malformed")
    for reading in record.get("file", {}).get("readings", {}).values():
        fits = (_fits(value, _READING[key]) for key, value in reading.items() if key in _READING)
        _require(all(fits) and len(reading.get("range", "..")) == 2, "a reading is malformed")


def _fits(value: Any, form: Any) -> bool:
    if isinstance(form, list):
        return isinstance(value, list) and all(isinstance(item, form[0]) for item in value)
    return value in form if isinstance(form, tuple) else isinstance(value, form)


def _parameters(model: Any, classes: np.ndarray | None) -> dict[str, Any]:
    """Those that are plain values. A splitter or a generator would be code."""
    given = model.get_params(deep=False)
    if classes is not None:
        given["priors"] = read_priors(given["priors"], classes)
        given["loss"] = read_loss(given["loss"], classes)
        if isinstance(given["class_weight"], Mapping):
            given["class_weight"] = [[plain_value(k), w] for k, w in given["class_weight"].items()]
    if isinstance(given["categorical_features"], range):
        given["categorical_features"] = list(given["categorical_features"])
    if not isinstance(given["cv"], int | np.integer):
        del given["cv"]
    text = json.dumps(given, default=lambda value: getattr(value, "tolist", lambda: None)())
    return json.loads(text)


def _node_records(tree: Tree, means: bool) -> list[dict[str, Any]]:
    records = []
    for at, node in enumerate(tree.nodes):
        record = {
            "mean" if means else "class": node["value" if means else "label"].item(),
            "rows": int(tree.rows[at]),
            "weights": _by_class(tree.class_weights[at]),
            "loss": float(node["loss"]),
        }
        if tree.class_rows is not None and not means:
            record["class_rows"] = _by_class(tree.class_rows[at])
        if node["feature"] != LEAF:
            record |= _test(tree, node) | {
                "missing_left": bool(node["missing_left"]),
                "right": int(node["right"]),
                "alpha": float(node["alpha"]),
            }
        if len(rules := tree.rules_of(at)):
            record["rules"] = [
                _test(tree, rule)
                | {name: rule[name].item() for name in ("low_left", "agreement", "credit")}
                for rule in rules
            ]
        records.append(record)
    return records


def _by_class(values: np.ndarray) -> list[Any] | dict[str, Any]:
    """Of many classes, only those that the node holds, by their position."""
    if len(values) <= 20:
        return values.tolist()
    held = np.flatnonzero(values)
    return dict(zip(map(str, held), values[held].tolist(), strict=True))


def _test(tree: Tree, split: Any) -> dict[str, Any]:
    """With neither a threshold nor categories, all values go left but the missing ones."""
    test, threshold = {"feature": int(split["feature"])}, float(split["threshold"])
    if np.isnan(threshold):
        return test | {"categories": tree.listed(split).tolist()}
    return test if threshold == np.inf else test | {"threshold": threshold}


def _tree(records: list[dict[str, Any]], features: list[Feature], classes: int) -> Tree:
    nodes, count = np.zeros(len(records), NODE), len(records)
    rules = np.zeros(sum(len(record.get("rules", ())) for record in records), RULE)
    subsets: list[int] = []

    def read_test(split: Any, record: dict[str, Any], flags: int) -> None:
        split["feature"], codes = record["feature"], record.get("categories")
        _require(0 <= split["feature"] < len(features), "a split names no feature")
        levels = features[split["feature"]].subsets
        _require((levels is None) == (codes is None), "a split does not fit its feature")
        _require(
            all(0 <= code >> flags < (levels or 0) for code in codes or ()), "no such category"
        )
        split["threshold"] = record.get("threshold", np.inf) if codes is None else np.nan
        if codes is None:
            last = len(features[split["feature"]].levels or ()) - 1
            is_in_range = last < 0 or 0 <= split["threshold"] < last or "threshold" not in record
            _require(is_in_range and not np.isnan(split["threshold"]), "a threshold is wrong")
        split["subset_start"] = len(subsets)
        subsets.extend(sorted(codes or ()))
        split["subset_end"] = len(subsets)

    ruled = 0
    for at in reversed(range(count)):
        node, record = nodes[at], records[at]
        node["label"], node["value"] = record.get("class", 0), record.get("mean", 0)
        node["loss"], node["feature"], node["end"] = record["loss"], LEAF, at + 1
        _require(0 <= node["label"] < classes, "a node names no class")
        _require(0 <= node["loss"] < np.inf and np.isfinite(node["value"]), "a number is wrong")
        _require(("class" in record) != ("mean" in record), "a node predicts nothing")
        if "feature" in record:
            read_test(node, record, 0)
            for name in ("missing_left", "right", "alpha"):
                node[name] = record[name]
            _require(node["right"] == nodes[at + 1]["end"] < count, "the nodes are not a tree")
            _require(node["alpha"] > 0, "a split has no positive alpha")
            node["end"], node["rule_start"] = nodes[node["right"]]["end"], ruled
            for rule in record.get("rules", ()):
                read_test(rules[ruled], rule, 1)
                for name in ("low_left", "agreement", "credit"):
                    rules[ruled][name] = rule[name]
                ruled += 1
            node["rule_end"] = ruled
    _require(nodes[0]["end"] == count, "the nodes are not a tree")

    def by_class(name: str, kind: type) -> np.ndarray:
        table: Any = np.zeros((count, classes), kind)
        for row, values in zip(table, (record[name] for record in records), strict=True):
            if isinstance(values, dict):
                row[list(map(int, values))] = list(values.values())
            else:
                row[:] = np.array(values, kind).reshape(classes)
        return table

    weights, rows = by_class("weights", float), np.fromiter((x["rows"] for x in records), int)
    _require((weights.sum(axis=1) > 0).all() and (rows > 0).all(), "a node is empty")
    counts = by_class("class_rows", int) if "class_rows" in records[0] else None
    return Tree(nodes, np.array(subsets, np.int32), weights, rows, rules, counts)


def _with_cases(tree: Tree, record: dict[str, Any]) -> Tree:
    is_survival = record["task"] == "survival"
    if not (is_survival or "cases" in record):
        return tree
    names = Cases._fields if is_survival else Cases._fields[:-1]
    parts = np.array([record["cases"][name] for name in names], float)
    splits = np.flatnonzero(tree.is_split)
    below = tree.rows[splits + 1] + tree.rows[tree.nodes["right"][splits]]
    _require(
        parts.shape[1:] == (tree.rows[0],) and (tree.rows[splits] == below).all(),
        "the cases are not those of the nodes",
    )
    cases = Cases(*parts)
    _require((np.isfinite(parts) & (parts >= 0)).all() and cases.weights.all(), "a case is wrong")
    return tree._replace(cases=cases)


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
