"""A problem that a user's Python file defines with ``sample(rng, n)`` and perhaps ``oracle(x)``."""

import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from foldwise.data.outcome import holds_classes
from foldwise.entries import check_keys
from foldwise.errors import InputError
from foldwise.problems.population import Rows
from foldwise.problems.problem import Drawn, Streams
from foldwise.seeds import generator

_CONTRACT = "sample(rng, n), which returns x and y, and may define oracle(x), which returns labels"
_TRIAL_POINTS = 2000


class OwnProblem:
    """Each function is also given those of ``p`` and ``params`` that it names as arguments."""

    oracle_risk = None

    def __init__(self, file: str, p: float, params: Mapping[str, Any], task: str | None) -> None:
        self._file = file
        module = self._load()
        self._sample, sample_takes = self._bind(module, "sample", 2, {**params, "p": p})
        self._oracle, oracle_takes = None, set[str]()
        if hasattr(module, "oracle"):
            self._oracle, oracle_takes = self._bind(module, "oracle", 1, {**params, "p": p})
        self.uses_p = "p" in sample_takes | oracle_takes
        check_keys(params, sorted((sample_takes | oracle_takes) - {"p"}), f"The problem {file}")
        first, second = (self._trial() for _ in range(2))
        _, y, groups, said = first
        # Whether the tree paper's experiment suits it.
        self.has_oracle = said is not None and groups is None
        self.numeric = task == "regression" if task else not holds_classes(pd.Series(y))
        self.binary = not self.numeric and {*y.tolist()} <= {0, 1}
        self._classes = {*y.tolist()}
        if self.numeric and y.dtype.kind not in "biuf":
            raise InputError(f"sample in {file} gives labels: leave out task: regression.")
        if not all(map(np.array_equal, first, second)):
            raise InputError(
                f"{file} gives different results from the same seed. Draw every random number "
                "from sample's rng argument, and none in oracle."
            )

    def draw(self, streams: Streams, count: int, size: int) -> Drawn:
        x, y, oracle = zip(*(self._draw_one(rng, size) for rng in streams), strict=True)
        if len({inputs.shape for inputs in x}) > 1:
            raise InputError(f"sample in {self._file} must always give the same features.")
        return np.stack(x), np.stack(y), np.stack(oracle)

    def chance_of_one(self, x: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return labels.astype(float)

    def rows(self, rng: np.random.Generator, size: int) -> Rows:
        """The checked rows of one call of ``sample``, in the order in which it gave them."""
        drawn = self._call("sample", self._sample, rng, size)
        try:
            x, y, groups = drawn if len(drawn) == 3 else (*drawn, None)
            x, y = np.asarray(x, float), np.asarray(y)
        except (TypeError, ValueError):
            raise InputError(
                f"sample in {self._file} must return two arrays: the numeric inputs x, and y. "
                "A third may name each row's group."
            ) from None
        if x.ndim != 2 or len(x) != size or not x.size or not np.isfinite(x).all():
            raise InputError(
                f"sample in {self._file} gave x of shape {x.shape} for n = {size}: "
                "return finite numbers, with a row for each point and a column for each feature."
            )
        for name, values in (("y", y), ("groups", y if groups is None else np.asarray(groups))):
            if values.shape != (size,) or (values != values).any() or None in values.tolist():
                raise InputError(
                    f"sample in {self._file} must return {name} as a flat array, with a value for "
                    f"each of the {size} points and no NaN. It has the shape {values.shape}."
                )
        return Rows(x, y, None if groups is None else np.unique(groups, return_inverse=True)[1])

    def _trial(self) -> tuple[Any, ...]:
        rows = self.rows(generator(0, "trial"), _TRIAL_POINTS)
        return *rows, self._oracle and self._call("oracle", self._oracle, rows.x.copy())

    def _draw_one(
        self, rng: np.random.Generator, size: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        x, y, groups = self.rows(rng, size)
        if self._oracle is None or groups is not None:
            raise InputError(
                f"{self._file} has no function oracle, or gives groups. Define oracle(x) for "
                "independent rows, or use the file in a study, which needs no oracle."
            )
        y = self._labels("sample", y, size)
        oracle = self._labels("oracle", self._call("oracle", self._oracle, x.copy()), size)
        if not (self.binary or self.numeric or np.isin(oracle, [*self._classes, *y]).all()):
            raise InputError(
                f"sample and oracle in {self._file} must use the same labels, such as 0 or 1."
            )
        # Samplers often list one class after the other, and the training set is the first rows.
        order = rng.permutation(size)
        return x[order], y[order], oracle[order]

    def _labels(self, function: str, values: Any, size: int) -> np.ndarray:
        labels = np.asarray(values)
        if not self.binary:
            usable = labels.dtype.kind in "biuf" and np.isfinite(labels).all()
            if labels.shape != (size,) or (self.numeric and not usable):
                raise InputError(
                    f"{function} in {self._file} must return a flat array with a "
                    f"{'finite number' if self.numeric else 'label'} for each point."
                )
            return labels.astype(float if self.numeric else labels.dtype if usable else str)
        if labels.shape != (size,) or not ((labels == 0) | (labels == 1)).all():
            raise InputError(
                f"{function} in {self._file} must return a flat array with a label for each "
                "point: 0 or 1, or False or True."
            )
        return labels.astype(np.uint8)

    def _load(self) -> ModuleType:
        path = Path(self._file).absolute()
        if not path.is_file():
            raise InputError(f"The problem's file {self._file} is not there: looked for {path}.")
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        module = sys.modules["foldwise_problem"] = ModuleType("foldwise_problem")
        module.__file__ = str(path)
        # From the source, since cached bytecode misses an edit within the same second.
        code = self._call("Reading", lambda: compile(path.read_bytes(), self._file, "exec"))
        self._call("The code", exec, code, module.__dict__)
        return module

    def _bind(
        self, module: ModuleType, name: str, given: int, offered: Mapping[str, Any]
    ) -> tuple[Callable[..., Any], set[str]]:
        """The function with its extra arguments filled in, and the names of all that it takes."""
        function = getattr(module, name, None)
        if not callable(function):
            raise InputError(f"{self._file} has no function {name}. Define {_CONTRACT}.")
        extra = list(inspect.signature(function).parameters.values())[given:]
        takes = {argument.name for argument in extra if argument.kind != argument.VAR_KEYWORD}
        if len(takes) < len(extra):
            takes |= offered.keys()
        return partial(function, **{key: offered[key] for key in takes & offered.keys()}), takes

    def _call(self, what: str, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self._file]
            place = f"{self._file}, line {lines[-1]}" if lines else self._file
            raise InputError(
                f"{what} failed ({place}): {type(error).__name__}: {error}. "
                f"The file must define {_CONTRACT}."
            ) from error
