"""The table of held-out predictions: what `assess` writes, and `interval` reads back."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from foldwise.assessment.predictions import Given, as_given
from foldwise.data.dataset import Dataset
from foldwise.errors import InputError
from foldwise.metrics.cuts import are_shares
from foldwise.options import Options
from foldwise.output.cells import csv_lines
from foldwise.output.files import write_whole
from foldwise.splits.schemes import Run
from foldwise.splits.split import places_by
from foldwise.wording import quote

COLUMNS = ("row", "repeat", "fold", "truth", "prediction")
ROLE_COLUMNS = ("group", "time", "weight", "by", "follow_up")
# Options that the predictions depend on. Each has one value in all lines.
SETTINGS = ("positive", "threshold", "horizon", "units", "at")
SCORES = ("probability_", "score_")


class Origins(NamedTuple):
    """For each prediction, numbered from 0: the case that it is for, and the model that made it."""

    case: np.ndarray
    repeat: np.ndarray
    fold: np.ndarray | None

    def runs(self, predicted: np.ndarray) -> list[Run]:
        whole = Run(self.case, predicted, self.fold)
        return list(map(whole.of_rows, places_by(self.repeat))) if self.repeat.any() else [whole]


def as_table(data: Dataset, options: Options, all_runs: Mapping[str, list[Run]]) -> pd.DataFrame:
    roles: dict[str, Any] = data.dependence.columns()
    roles |= {"weight": data.weights, "by": data.subgroups}
    truth = data.y
    if data.is_survival:  # The event is written as 1, whatever its label was.
        truth, roles["follow_up"] = data.classes, data.y["time"]
        options = replace(options, positive=None)
    places, parts = np.arange(len(data.y)) if data.places is None else data.places, []
    for learner, runs in all_runs.items():
        for repeat, run in enumerate(runs):
            rows, predicted, fold, *_ = run.of_rows(np.argsort(run.rows))
            part: dict[str, Any] = {"learner": learner} if len(all_runs) > 1 else {}
            part |= {"row": places[rows], "repeat": repeat, "fold": fold, "truth": truth[rows]}
            part |= _predicted(predicted, data.labels)
            of_rows = {role: np.asarray(x)[rows] for role, x in roles.items() if x is not None}
            parts.append(pd.DataFrame(part | of_rows))
    asked = {name: getattr(options, name) for name in SETTINGS}
    if (horizon := data.dependence.counts().get("horizon", 1)) > 1:  # The data may have shown it.
        asked["horizon"] = horizon
    asked = {name: value for name, value in asked.items() if value is not None}
    return pd.concat(parts, ignore_index=True).assign(**asked)


def _predicted(predicted: np.ndarray, labels: list[Any] | None) -> dict[str, Any]:
    if not labels:
        return dict(zip(("prediction", "probability_event"), predicted, strict=False))
    said = pd.Series(labels).reindex(predicted[0].astype(int)).to_numpy()
    if len(predicted) == 1 or np.isnan(predicted).any():
        return {"prediction": said}
    # A class that a model never saw has the least number that there is.
    scores = predicted[1:].astype(float).clip(-1e30)
    kind = "probability_" if are_shares(predicted[1:].T) else "score_"
    return {"prediction": said} | {f"{kind}{x}": row for x, row in zip(labels, scores, strict=True)}


def save_table(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() == ".parquet":
        write_whole(path, [table.to_parquet()])
        return
    cells = [pa.array(column.astype(str), pa.string()) for _, column in table.items()]
    write_whole(path, [csv_lines([pa.array([name]) for name in table]), csv_lines(cells)])


def is_our_table(names: Collection[Any]) -> bool:
    return all(name in names for name in COLUMNS)


def with_own_options(asked: Mapping[str, Any], first: Mapping[str, Any]) -> dict[str, Any]:
    """The table's ``first`` line gives each option that was not asked for."""
    stored = {role: role for role in ROLE_COLUMNS if role in first}
    stored |= {name: first[name] for name in SETTINGS if name in first}
    if asked.get("independent"):
        stored = {key: stored[key] for key in stored.keys() - {"group", "time", "horizon", "units"}}
    return dict(asked) | {key: value for key, value in stored.items() if asked.get(key) is None}


def read_held_out(
    table: pd.DataFrame, options: Options, only: str
) -> tuple[pd.DataFrame, Options, dict[str, Given], Origins]:
    """A row for each case, the options with their columns, and each learner's predictions."""
    if table[list(COLUMNS[:4])].isna().any(axis=None):
        raise InputError("some predictions have no row, repeat, fold or truth. Remove those.")
    if "at" in table and (table["at"] != options.at).any():  # Those chances are for another time.
        table = table.drop(columns="probability_event", errors="ignore")
    learner = table["learner"] if "learner" in table else pd.Series(only, table.index)
    parts = {
        str(name): part.sort_values(["repeat", "row"])
        for name, part in table.groupby(learner, sort=False, dropna=False)
    }
    first = next(iter(parts.values()))
    keys = first[["repeat", "row"]].to_numpy()
    truths = first.groupby("row")["truth"].nunique()
    if first.duplicated(["repeat", "row"]).any() or truths.max() > 1:
        raise InputError("a row is twice in one repeat, or has two truths. Keep one run's table.")
    for name, part in parts.items():
        if not np.array_equal(part[["repeat", "row"]].to_numpy(), keys):
            raise InputError(f"{quote(name)} is for other rows. Give all learners for the same.")
    cases = first.drop_duplicates("row").sort_values("row").reset_index(drop=True)
    roles = {}
    for role in ROLE_COLUMNS:
        if isinstance(name := getattr(options, role), str) and name in cases:
            roles[role] = cases[name].rename(None if name == role else name)
    case, repeat, fold = (pd.factorize(first[key], sort=True)[0] for key in COLUMNS[:3])
    given = {name: _given(part) for name, part in parts.items()}
    return cases, replace(options, **roles), given, Origins(case, repeat, fold)


def _given(part: pd.DataFrame) -> Given:
    said = as_given(part["prediction"])
    scores = part[[name for name in part if str(name).startswith(SCORES)]].dropna(axis=1, how="all")
    return said if scores.empty else as_given(scores)._replace(labels=said.values)
