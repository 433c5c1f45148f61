"""A batch of experiments on disk: first its data, and then its rows.

A batch is a list of pieces, each a `Procedure`'s fields with a range of experiments. Its files
hold groups of arrays, which are written and read one group at a time.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np

from foldwise.experiments.procedure import Columns, Procedure

Piece = Mapping[str, Any]


def draw_batch(pieces: Sequence[Piece], data: Path) -> None:
    _save(
        data,
        (
            {"piece": np.array(at), **chunk}
            for at, piece in enumerate(pieces)
            for chunk in _procedure(piece).draw(range(piece["first"], piece["stop"]))
        ),
    )


def fit_batch(pieces: Sequence[Piece], data: Path, fits: Path) -> None:
    by_piece = groupby(_load(data), lambda chunk: int(chunk.pop("piece")))
    _save(fits, (_procedure(pieces[at]).fit(chunks) for at, chunks in by_piece))


def stream_rows(run: Mapping[str, Any]) -> Iterator[Columns]:
    """The rows of a setting's first ``experiments``, from the files and places in ``pieces``."""
    for file, at in run["pieces"]:
        rows = next(islice(_load(Path(file)), at, None))
        # A piece that was finished for a larger run may hold more than is wanted now.
        wanted = rows["experiment"] < run["experiments"]
        yield {name: column[wanted] for name, column in rows.items()}


def _procedure(piece: Piece) -> Procedure:
    return Procedure(piece["drawer"], piece["fitter"], settings=piece["settings"])


def _save(path: Path, groups: Iterable[Columns]) -> None:
    with path.open("wb") as file:
        for group in groups:
            for array in (np.array(list(group)), *group.values()):
                # Not np.save, whose failed writes name no cause.
                header = np.lib.format.header_data_from_array_1_0(np.asarray(array, order="C"))
                np.lib.format.write_array_header_1_0(file, header)
                file.write(np.asarray(array, order="C").data)


def _load(path: Path) -> Iterator[Columns]:
    with path.open("rb") as file:
        while file.peek(1):
            yield {str(name): np.load(file) for name in np.load(file)}
