"""How the rows of a study's settings lie in its one table, and how each setting finds them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from foldwise.experiments.procedure import Columns

# A setting's `KEYS`. `located` adds its ``file`` and ``rows``.
Keys = Mapping[str, Any]

KEYS = ("problem", "p", "n_train", "n_test", "learner", "folds", "experiments")
_MEASURES = (
    *("e1_train", "e1_test", "e2_train", "e2_test", "resubstitution", "risk", "risk_method"),
    *("risk_se", "oracle_risk", "leaves", "alpha", "choice", "warnings", "first_warning"),
)


def identity(case: Keys, apart_from: str) -> tuple[str, ...]:
    """The case's other keys as text, in which NaN equals NaN."""
    return tuple(str(case[key]) for key in KEYS if key != apart_from)


def longest_runs(cases: Sequence[Keys]) -> list[Keys]:
    """The cases whose experiments make the study's table. The others take the first of those."""
    by_count = sorted(cases, key=lambda case: case["experiments"])
    return list({identity(case, "experiments"): case for case in [*cases, *by_count]}.values())


def located(cases: Sequence[Keys], file: Path, rows_each: int = 1) -> list[Keys]:
    """The cases, each with its place in a table that has so many rows for each experiment."""
    starts, stop = {}, 0
    for case in longest_runs(cases):
        starts[identity(case, "experiments")] = stop
        stop += rows_each * case["experiments"]
    found: list[Keys] = []
    for case in cases:
        start = starts[identity(case, "experiments")]
        rows = range(start, start + rows_each * case["experiments"])
        found.append({**case, "file": file, "rows": rows})
    return found


def completed(chunks: Iterable[Columns], labels: Keys) -> Iterator[Columns]:
    """The rows of the tree paper's experiment, with the same columns whatever the learner."""
    # The tree on a built-in problem records none of these.
    implied = {"risk_method": "exact", "risk_se": 0.0, "choice": ""}
    implied |= {
        "oracle_risk": min(labels["p"], 1 - labels["p"]),
        "warnings": 0,
        "first_warning": "",
    }
    for rows in chunks:
        count, rows["leaves"] = len(rows["experiment"]), rows["leaves"].astype(float)
        yield {
            name: rows[name] if name in rows else np.full(count, implied[name])
            for name in ("experiment", *_MEASURES)
        }


def labelled(chunks: Iterable[Columns], labels: Keys, estimators: list[str]) -> Iterator[Columns]:
    """The rows of a comparison, with the label of each one's estimator."""
    for rows in chunks:
        first = {name: rows.pop(name) for name in ("experiment", "metric")}
        yield first | {"estimator": np.resize(estimators, len(first["metric"]))} | rows
