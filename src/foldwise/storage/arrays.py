"""Scratch files between jobs: groups of arrays, written and read one group at a time."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np


def save_arrays(path: Path, groups: Iterable[Mapping[str, np.ndarray]]) -> None:
    with path.open("wb") as file:
        for group in groups:
            for array in (np.array(list(group)), *group.values()):
                np.save(file, array, allow_pickle=False)


def load_arrays(path: Path) -> Iterator[dict[str, np.ndarray]]:
    with path.open("rb") as file:
        while file.peek(1):
            yield {str(name): np.load(file) for name in np.load(file)}
