"""How experiments are shared out among jobs.

A batch holds pieces: ranges of the experiments of one or more cases. A finished piece is used
whatever batch it came in, for as long as all that its job used is unchanged. So more experiments,
another ``batch_size`` or a return to an earlier config or code repeat no work.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from foldwise.build.freshness import say_damaged
from foldwise.build.seals import Results
from foldwise.config.text import in_order
from foldwise.errors import InputError
from foldwise.home import PACKAGE
from foldwise.studies.study import Case, Study
from foldwise.used import checked_kinds, checksum, digest, first_change

# About 1.7 GB of scratch data.
_MOST_VALUES = 200_000_000
# So that cores share the work, and a crash loses little.
_MOST_SECONDS = 60
_MOST_PIECES, _MOST_BATCHES = 100, 100_000

# By first experiment: the name of a piece's batch, and its place there.
Places = dict[int, tuple[str, int]]


class Piece(NamedTuple):
    case: Case
    key: str
    first: int
    stop: int


class Batches:
    """``software`` stands for the jobs' own environment, if they have one."""

    def __init__(self, results: Results, size: int, software: str, may_write: bool) -> None:
        self._results, self._size, self._software = results, size, software
        self._may_write, self._specs = may_write, dict[str, dict[str, Any]]()
        self._on_disk, self._is_good = cache(self._find_pieces), cache(self._check)
        sources = map(checksum, sorted((PACKAGE / "tree/engine").glob("*.py")))
        self._engine = f"results/work/compiled/{digest([*sources, version('numba'), software])}"

    def engine(self, fits_trees: bool) -> list[str]:
        """The file that says that the tree's engine is compiled, for a job that needs it."""
        return [self._engine] if fits_trees else []

    def spec(self, name: str) -> dict[str, Any]:
        return self._specs.get(name) or read_spec(self._results.batches / f"{name}.fits")

    def rows(self, case: Case, places: dict[str, Places]) -> dict[str, Any]:
        """What `foldwise.experiments.batches.stream_rows` needs to find the case's rows."""
        found = sorted(places[self.key(case)].items())
        pieces = [[f"{self._results.batches}/{name}.fits", at] for _, (name, at) in found]
        return {"labels": dict(case.labels), "experiments": case.experiments, "pieces": pieces}

    def needed(self, studies: Sequence[Study]) -> list[str]:
        """The names of the finished batches that the studies have a use for."""
        finished = (self.find(study.name, study.cases)[0] for study in studies)
        return [name for places in finished for name in names_in(places)]

    def key(self, case: Case) -> str:
        return digest([_described(case), case.procedure.own_data, self._software])

    def find(self, study: str, cases: Sequence[Case]) -> tuple[dict[str, Places], list[Piece]]:
        """Where the cases' finished experiments are, by `key`, and the ranges that are missing."""
        longest = {self.key(case): case for case in sorted(cases, key=lambda c: c.experiments)}
        places: dict[str, Places] = {key: {} for key in longest}
        missing = []
        for key, case in longest.items():
            pieces, first = sorted(self._on_disk(study)[key]), 0
            finished = {
                start: (stop, name, at) for start, stop, name, at in pieces if self._is_good(name)
            }
            while first < case.experiments:
                if first in finished:
                    stop, name, at = finished[first]
                    places[key][first] = name, at
                else:
                    stop = min([case.experiments, *(start for start in finished if start > first)])
                    missing.append(Piece(case, key, first, stop))
                first = stop
        return places, missing

    def plan(self, study: str, missing: list[Piece], places: dict[str, Places]) -> None:
        """Pack the ranges into new batches, and add those to the places."""
        # An edit to one learner must not void the pieces of another.
        by_code = defaultdict(list)
        for piece in missing:
            code = piece.case.procedure
            by_code[code.fitter, code.own_code, code.own_data, code.fits_trees].append(piece)
        for batch in (batch for pieces in by_code.values() for batch in self._pack(pieces)):
            name = self._describe(study, batch)
            for at, piece in enumerate(batch):
                places[piece.key][piece.first] = name, at

    def refuse_too_many(self, cases: Sequence[Case]) -> None:
        if (batches := sum(c.experiments / self._capacity(c) for c in cases)) > _MOST_BATCHES:
            raise InputError(
                f"Bad config: its experiments make over {int(batches):,} batches, and the limit is "
                f"{_MOST_BATCHES:,}. Raise batch_size or lower experiments or the sample sizes."
            )

    def _capacity(self, case: Case) -> int:
        """How many of the case's experiments fill a batch."""
        seconds = case.time_one() if case.time_one else case.procedure.seconds
        quick = int(_MOST_SECONDS / max(seconds, 1e-9))
        return max(1, min(self._size, _MOST_VALUES // case.procedure.values, quick))

    def _pack(self, ranges: list[Piece]) -> Iterator[list[Piece]]:
        batch: list[Piece] = []
        filled = 0.0
        for whole in ranges:
            capacity = self._capacity(whole.case)
            for first in range(whole.first, whole.stop, capacity):
                stop = min(first + capacity, whole.stop)
                if filled + (stop - first) / capacity > 1 + 1e-9 or len(batch) == _MOST_PIECES:
                    yield batch
                    batch, filled = [], 0.0
                batch.append(whole._replace(first=first, stop=stop))
                filled += (stop - first) / capacity
        yield batch

    def _describe(self, study: str, batch: list[Piece]) -> str:
        """Write the batch's spec, for cluster jobs and later builds. Its digest ends the name."""
        case, more = batch[0].case, f"+{len(batch) - 1}" if len(batch) > 1 else ""
        spec: dict[str, Any] = {
            "pieces": [
                {"key": key, "first": first, "stop": stop} | _described(case)
                for case, key, first, stop in batch
            ],
            "own_code": list(case.procedure.own_code),
            "own_data": list(case.procedure.own_data),
            "engine": self.engine(case.procedure.fits_trees),
        }
        # What other code made of the same pieces keeps its name.
        for edition in count():
            spec["edition"] = edition
            name = f"{study}/{case.name}{more}_{digest(spec)}"
            data, fits = (self._results.batches / f"{name}.{kind}" for kind in ("data", "fits"))
            if not fits.exists() and (not data.exists() or self._check(name, "data")):
                break
        self._specs[name] = spec
        if self._may_write:
            with self._results.writing():
                fits.parent.mkdir(parents=True, exist_ok=True)
                fits.with_suffix(".spec").write_text(repr(spec), encoding="utf-8")
        return name

    def _find_pieces(self, study: str) -> dict[str, list[tuple[int, int, str, int]]]:
        """By key: each piece's range, its batch, and its place there."""
        found = defaultdict(list)
        for path in (self._results.batches / study).glob("*.fits"):
            name = f"{study}/{path.stem}"
            for at, piece in enumerate(read_spec(path).get("pieces", ())):
                found[piece["key"]].append((piece["first"], piece["stop"], name, at))
        return found

    def _check(self, name: str, kind: str = "fits") -> bool:
        """Whether the batch's file still matches its seal. A damaged file is removed."""
        seal = self._results.seal(path := self._results.batches / f"{name}.{kind}")
        if not (seal and seal.used) or first_change(seal.used, checked_kinds(self._software)):
            return False
        if not (is_whole := seal.sha256 == checksum(path)):
            say_damaged(path)
            if self._may_write:
                path.unlink(missing_ok=True)
        return is_whole


def names_in(places: dict[str, Places]) -> list[str]:
    return sorted({name for of_case in places.values() for name, _ in of_case.values()})


def read_spec(batch: Path) -> dict[str, Any]:
    """The batch's spec, or none if it is damaged. Unlike JSON, literals keep numeric keys."""
    try:
        spec = ast.literal_eval(batch.with_suffix(".spec").read_text(encoding="utf-8"))
    except (OSError, SyntaxError, ValueError):
        return {}
    return spec if batch.stem.endswith(digest(spec)) else {}


def _described(case: Case) -> dict[str, Any]:
    procedure = case.procedure
    settings = in_order(procedure.settings)
    return {"drawer": procedure.drawer, "fitter": procedure.fitter, "settings": settings}
