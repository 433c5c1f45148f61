"""The data of experiments. They depend on the seed, the setting and the index alone."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from foldwise.experiments.procedure import Columns
from foldwise.experiments.setting import Setting
from foldwise.problems.problem import loss_of, make_problem
from foldwise.seeds import generators

if TYPE_CHECKING:
    import pandas as pd

# Small enough for the processor's cache, large enough to hide the cost of each numpy call.
_VALUES_PER_CHUNK = 120_000


class Samples(NamedTuple):
    """A few experiments. The first axis of every array is the experiment."""

    experiment: np.ndarray
    x_train: np.ndarray
    y_train: np.ndarray
    x_test: np.ndarray
    y_test: np.ndarray
    e1_train: np.ndarray
    e1_test: np.ndarray

    def oracle_errors(self) -> Columns:
        return {"experiment": self.experiment, "e1_train": self.e1_train, "e1_test": self.e1_test}


def draw_samples(setting: Setting, seed: int, experiments: range) -> Iterator[Samples]:
    """The experiments' data, in chunks of bounded size."""
    problem = make_problem(setting.spec, setting.p)
    size = setting.n_train + setting.n_test
    step = max(1, _VALUES_PER_CHUNK // setting.values)
    for at in range(0, len(experiments), step):
        indices = experiments[at : at + step]
        streams = generators(seed, setting.name, indices=indices)
        x, y, oracle = problem.draw(streams, len(indices), size)
        train, test = np.s_[:, : setting.n_train], np.s_[:, setting.n_train :]
        losses = loss_of(problem).loss(y, oracle)
        yield Samples(
            np.asarray(indices),
            x[train].copy(),
            y[train].copy(),
            x[test].copy(),
            y[test].copy(),
            losses[train].sum(axis=1) / setting.n_train,
            losses[test].sum(axis=1) / setting.n_test,
        )


def draw(settings: Mapping[str, Any], experiments: range) -> Iterator[Columns]:
    chunks = draw_samples(Setting(**settings["setting"]), settings["seed"], experiments)
    return (samples._asdict() for samples in chunks)


def sample(settings: Mapping[str, Any], index: int) -> "pd.DataFrame":
    """The training and the test set of one experiment."""
    (drawn,) = draw_samples(
        Setting(**settings["setting"]), settings["seed"], range(index, index + 1)
    )
    (x_train,), (x_test,) = drawn.x_train, drawn.x_test
    part = np.repeat(["training", "test"], [len(x_train), len(x_test)])
    return as_frame(np.vstack([x_train, x_test]), np.append(drawn.y_train, drawn.y_test), set=part)


def as_frame(x: Any, y: np.ndarray, **first: Any) -> "pd.DataFrame":
    """A sample for people: the ``first`` columns, the features x1, x2 and so on, and y."""
    import pandas as pd  # Here, since it would double the time of a job that draws or fits trees.

    if isinstance(x, np.ndarray):
        x = pd.DataFrame(x).rename(columns=lambda at: f"x{at + 1}")
    rows = range(len(y))
    parts = pd.DataFrame(first, rows), x.set_axis(rows), pd.DataFrame({"y": y})
    return pd.concat(parts, axis=1)


def as_columns(rows: Iterable[Mapping[str, Any]]) -> dict[str, np.ndarray]:
    """From a record for each experiment to an array for each measure."""
    listed = list(rows)
    return {name: np.array([row[name] for row in listed]) for name in listed[0]}
