"""The procedure of the settings whose rows are quicker to draw than to store.

A batch holds only a seed for each data set. The module that ``settings["kind"]`` names has two
functions of a case, a level and that seed: ``measure`` yields rows, and ``sample`` gives the data.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from foldwise.experiments.procedure import Columns
from foldwise.experiments.samples import as_columns
from foldwise.seeds import generator
from foldwise.studies.coverage.design import KINDS


def draw(settings: Mapping[str, Any], experiments: range) -> Iterator[Columns]:
    for index in experiments:
        rng = generator(settings["seed"], *settings["stream"], index)
        yield {"experiment": np.array([index]), "seed": rng.integers(2**62, size=1)}


def fit(settings: Mapping[str, Any], chunks: Iterable[Columns]) -> Iterator[Columns]:
    measure = _of_seed(settings, "measure")
    with threadpool_limits(1):
        for chunk in chunks:
            (index,), (seed,) = chunk.values()
            yield as_columns({"experiment": index} | row for row in measure(int(seed)))


def sample(settings: Mapping[str, Any], index: int) -> Any:
    (drawn,) = draw(settings, range(index, index + 1))
    return _of_seed(settings, "sample")(int(drawn["seed"][0]))


def _of_seed(settings: Mapping[str, Any], name: str) -> Callable[[int], Any]:
    function = resolve_name(f"foldwise.studies.coverage.{settings['kind']}:{name}")
    return partial(function, KINDS[settings["kind"]](**settings["case"]), settings["level"])
