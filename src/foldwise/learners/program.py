"""The files by which a command is given its rows, and gives its predictions."""

import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from foldwise.errors import InputError
from foldwise.learners.answers import PREDICTION, Answer
from foldwise.learners.command import Command, ending
from foldwise.learners.named_files import files_of, possible_files_of
from foldwise.learners.runners import Runner, Task
from foldwise.wording import quote

_GAPS = ["", "NA", "NaN", "nan"]


@dataclass(frozen=True)
class Program(Runner):
    command: Command

    @property
    def name(self) -> str:
        return self.command.label

    @cached_property
    def files(self) -> dict[str, bool]:
        """As a twin, a file that is not there yet counts once it appears."""
        possible = {f"twin:{name}": False for name in possible_files_of(self.command)}
        return files_of(self.command) | possible

    def takes(self, part: str) -> bool:
        return self.command.takes(part)

    def answer(self, task: Task) -> Answer:
        """With no log of its own, what a failed command printed goes to standard error."""
        for key, is_input in self.files.items():
            sys.audit("foldwise.names", key, is_input)  # A workflow's job records them.
        with tempfile.TemporaryDirectory(prefix="foldwise-") as name:
            paths, test = _write(task, Path(name))
            log = task.log or Path(name, "log")
            try:
                self.command.run(paths | {"seed": task.seed, "at": task.at}, log)
                return _read(paths["output"], test, set(map(str, task.y_train)))
            except InputError as error:
                if task.log:
                    raise
                sys.stderr.write(log.read_text(errors="replace"))
                raise InputError(f"{error}{ending(log)}") from None


def as_table(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X.reset_index(drop=True)
    if np.asarray(X).ndim not in (1, 2):
        raise InputError(
            "A command is given CSV files, so X must be a dense table. Save images and the like as "
            "files, and give a column of their paths."
        )
    return pd.DataFrame(np.asarray(X)).add_prefix("x")


def _write(task: Task, folder: Path) -> tuple[dict[str, Any], pd.DataFrame]:
    train, test, y = as_table(task.X_train), as_table(task.X_test), task.y_train
    outcome = {task.target: y}
    if y.dtype.names:
        outcome = {"follow_up": y["time"], "event": 1 * y["event"]}
    for name, column in outcome.items():
        while name in train:
            name += "_"
        train = train.assign(**{name: column})
    weights = np.ones(len(y)) if task.weights is None else task.weights
    groups = np.arange(len(y)) if task.groups is None else task.groups
    tables = {"train": train, "test": test}
    tables |= {"weights": pd.DataFrame({"weight": weights})}
    tables |= {"groups": pd.DataFrame({"group": groups})}
    paths = {name: folder / f"{name}.csv" for name in (*tables, "output")}
    for name, table in tables.items():
        # R skips a line whose only cell is empty.
        table.to_csv(paths[name], index=False, na_rep="NA" if table.shape[1] == 1 else "")
    return paths, test


def _read(path: Path, test: pd.DataFrame, labels: set[str]) -> Answer:
    """Without row names, and columns that only repeat those of the test rows."""
    try:
        cells = pd.read_csv(path, header=None, dtype=object, na_filter=False).to_numpy()
    except FileNotFoundError:
        raise InputError(
            "it wrote no file at {output}. Have it save its predictions there."
        ) from None
    except (OSError, ValueError) as error:
        raise InputError(
            f"its {{output}} is no CSV file in UTF-8: {str(error).strip().rstrip('.')}."
        ) from None
    gaps, given = list(set(_GAPS) - labels), test.rename(columns=str)
    answer = {}
    for name, column in zip(cells[0], cells[1:].T, strict=True):
        if name in labels or name == PREDICTION or (name and name not in given):
            answer[name] = pd.Series(column, dtype=object).replace(gaps, None).to_numpy()
        elif _is_shuffled(pd.Series(column), given[name] if name else None):
            raise InputError(
                f"its column {quote(name)} shows that the rows are in another order than in "
                "{test}. Keep their order."
            )
    return answer


def _is_shuffled(written: pd.Series, given: pd.Series | None) -> bool:
    """Whether it holds the given values, or else row numbers, in another order."""
    numbers = pd.to_numeric(written, errors="coerce")
    if given is None:
        given = pd.Series(numbers.min() + np.arange(len(numbers)))
    if len(given) != len(written):
        return False
    if given.dtype.kind in "iuf":  # R keeps 15 digits.
        was, now = given.to_numpy(float, na_value=np.nan), numbers.to_numpy(float)
        is_same = np.allclose(np.sort(was), np.sort(now), 1e-9, 0, equal_nan=True)
        return is_same and not np.allclose(was, now, 1e-9, 0, equal_nan=True)
    was, now = (x.astype(object).fillna("").astype(str).replace("NA", "") for x in (given, written))
    return sorted(was) == sorted(now) and list(was) != list(now)
