"""How experiments are shared out among jobs.

A batch holds pieces: ranges of the experiments of one or more settings. Its name holds the
fingerprint of their settings and code, so it is never out of date. A finished piece is used
whatever batch it came in, so more experiments, another ``batch_size`` or a return to an earlier
config repeat no work.
"""

import ast
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from foldwise.build.config_text import in_order
from foldwise.build.lock import writing_results
from foldwise.build.seals import WORK, digest
from foldwise.errors import InputError
from foldwise.experiments.procedure import Procedure

BATCHES = WORK / "batches"
# About 1.7 GB of scratch data.
_MOST_VALUES = 200_000_000
# So that cores share the work, and a crash loses little.
_MOST_SECONDS = 60
_MOST_PIECES = 100
_MOST_BATCHES = 100_000

Code = Callable[..., dict[str, Any]]


class Run(NamedTuple):
    """The experiments that are wanted of one setting."""

    procedure: Procedure
    experiments: int


class _Piece(NamedTuple):
    name: str
    key: str
    first: int
    stop: int


class Batches:
    """Runs come in groups, which are built together and so may share batches."""

    def __init__(self, batch_size: int, code: Code, may_write: bool) -> None:
        self.groups: dict[str, Mapping[str, Run]] = {}
        self._folders: dict[str, str] = {}
        self._planned: dict[str, dict[str, Any]] = {}
        self._batch_size, self._code, self._may_write = batch_size, code, may_write
        self.rows, self._finished = cache(self._rows), cache(self._find_finished)

    def add(self, group: str, runs: Mapping[str, Run], folder: str = "") -> None:
        """Groups that name one folder find each other's finished pieces."""
        self.groups[group], self._folders[group] = runs, folder or group

    def files(self, group: str) -> list[str]:
        return sorted({file for rows in self.rows(group).values() for file, _ in rows["pieces"]})

    def pieces(self, wildcards: Any) -> list[dict[str, Any]]:
        return self._spec(wildcards.batch)["pieces"]

    def code(self, wildcards: Any) -> dict[str, Any]:
        return self._spec(wildcards.batch)["code"]

    def _rows(self, group: str) -> dict[str, dict[str, Any]]:
        """For each run, what `foldwise.experiments.batches.stream_rows` needs to find its rows."""
        self._refuse_too_many(group.partition("/")[0])
        runs, folder = self.groups[group], self._folders[group]
        places: dict[str, dict[int, list[Any]]] = {name: {} for name in runs}
        missing = defaultdict(list)
        for name, run in runs.items():
            code = self._code_of(run.procedure)
            key = digest([_described(run.procedure), code])
            finished, first = self._finished(folder).get(key, {}), 0
            while first < run.experiments:
                if first in finished:
                    stop, *places[name][first] = finished[first]
                else:
                    later = (start for start in finished if start > first)
                    stop = min(first + self._capacity(run), run.experiments, *later)
                    missing[digest(code)].append(_Piece(name, key, first, stop))
                first = stop
        for pieces in missing.values():
            for batch in self._pack(pieces, runs):
                file = self._plan(folder, batch, runs)
                for at, piece in enumerate(batch):
                    places[piece.name][piece.first] = [file, at]
        return {
            name: {"experiments": runs[name].experiments, "pieces": [at[i] for i in sorted(at)]}
            for name, at in places.items()
        }

    def _refuse_too_many(self, target: str) -> None:
        """Only once a target is wanted, so that a new slow study never voids a config."""
        own = (runs for name, runs in self.groups.items() if name.partition("/")[0] == target)
        every = (run for runs in own for run in runs.values())
        if (count := sum(run.experiments / self._capacity(run) for run in every)) > _MOST_BATCHES:
            raise InputError(
                f"Bad config: its experiments make over {int(count):,} batches, and the limit is "
                f"{_MOST_BATCHES:,}. Raise batch_size or lower experiments or the sample sizes."
            )

    def _code_of(self, procedure: Procedure) -> dict[str, Any]:
        names = "generate_data", "fit_learner", procedure.drawer, procedure.fitter
        return self._code(*names, own=procedure.own_code, data=procedure.own_data)

    def _capacity(self, run: Run) -> int:
        """How many of the run's experiments fill a batch."""
        quick = int(_MOST_SECONDS / run.procedure.seconds)
        return max(1, min(self._batch_size, _MOST_VALUES // run.procedure.values, quick))

    def _pack(self, pieces: list[_Piece], runs: Mapping[str, Run]) -> Iterator[list[_Piece]]:
        batch: list[_Piece] = []
        filled = Fraction()
        for piece in pieces:
            share = Fraction(piece.stop - piece.first, self._capacity(runs[piece.name]))
            if filled + share > 1 or len(batch) == _MOST_PIECES:
                yield batch
                batch, filled = [], Fraction()
            batch.append(piece)
            filled += share
        yield batch

    def _plan(self, folder: str, batch: list[_Piece], runs: Mapping[str, Run]) -> str:
        """Describe the batch in a file, for cluster jobs and for later builds."""
        pieces = [
            {"key": key, "first": first, "stop": stop, **_described(runs[name].procedure)}
            for name, key, first, stop in batch
        ]
        spec = {"pieces": pieces, "code": self._code_of(runs[batch[0].name].procedure)}
        more = f"+{len(batch) - 1}" if len(batch) > 1 else ""
        name = f"{folder}/{batch[0].name}{more}_{digest(spec)}"
        self._planned[name] = spec
        if self._may_write and read_spec(name) is None:
            with writing_results():
                (BATCHES / folder).mkdir(parents=True, exist_ok=True)
                (BATCHES / f"{name}.spec").write_text(repr(spec), encoding="utf-8")
        return f"{BATCHES}/{name}.fits"

    def _spec(self, name: str) -> dict[str, Any]:
        if spec := self._planned.get(name) or read_spec(name):
            return spec
        raise InputError(f"{BATCHES}/{name} is no batch of this config. Name a table or a figure.")

    def _find_finished(self, folder: str) -> dict[str, dict[int, tuple[int, str, int]]]:
        """By key and first experiment: the longest piece's end, its file, and its place there."""
        found: dict[str, dict[int, tuple[int, str, int]]] = defaultdict(dict)
        for path in (BATCHES / folder).glob("*.fits"):
            name = f"{folder}/{path.stem}"
            if spec := read_spec(name):
                self._planned[name] = spec
                for at, piece in enumerate(spec["pieces"]):
                    own, entry = found[piece["key"]], (piece["stop"], os.fspath(path), at)
                    own[piece["first"]] = max(entry, own.get(piece["first"], entry))
        return found


def read_spec(name: str) -> dict[str, Any] | None:
    """As Python's literals, which unlike JSON keep a key that is a number."""
    try:
        spec = ast.literal_eval((BATCHES / f"{name}.spec").read_text(encoding="utf-8"))
    except (OSError, SyntaxError, ValueError):
        return None
    return spec if name.endswith(digest(spec)) else None


def _described(procedure: Procedure) -> dict[str, Any]:
    settings = in_order(procedure.settings)
    return {"drawer": procedure.drawer, "fitter": procedure.fitter, "settings": settings}
