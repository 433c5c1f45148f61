"""Compare a rebuilt CSV file with its reference, number by number."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from foldwise.errors import InputError
from foldwise.home import HOME

_MOST_SHOWN = 5
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)")


def references(names: Iterable[str]) -> dict[str, str]:
    """The CSV files among these results that have a reference, each with its own."""
    copies = {name: HOME / "results/reference" / name for name in names if name.endswith(".csv")}
    return {f"results/{name}": str(copy) for name, copy in copies.items() if copy.is_file()}


def verify(rebuilt: list[Path], references: list[Path]) -> str:
    """Print every difference and refuse the files, or say that they match."""
    if not references:
        raise InputError("results/reference holds no table. Restore it: git restore results")
    found = [line for pair in zip(rebuilt, references, strict=True) for line in differences(*pair)]
    print(*found, sep="\n")
    if found:
        shown = "\n  ".join(found[:_MOST_SHOWN])
        raise InputError(
            f"{len(found)} differences from results/reference, which was built with the default "
            f"config and the pinned packages. The log lists them all.\n  {shown}"
        )
    return f"All numbers in {len(references)} files match results/reference."


def differences(rebuilt: Path, reference: Path) -> Iterator[str]:
    """A line for each cell that differs by more than the last bits of two processors can."""
    new, old = _rows(rebuilt), _rows(reference)
    if list(map(len, new)) != list(map(len, old)):
        yield f"{rebuilt} has other rows or columns than its reference"
        return
    for line, (new_row, old_row) in enumerate(zip(new, old, strict=True), start=1):
        for name, got, wanted in zip(old[0], new_row, old_row, strict=True):
            if not _same(got, wanted):
                yield f"{rebuilt}, line {line}, column {name}: {got}, not {wanted}"


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def _same(got: str, wanted: str) -> bool:
    new, old = _NUMBER.split(got), _NUMBER.split(wanted)
    numbers = zip(map(float, new[1::2]), map(float, old[1::2]), strict=False)
    return new[::2] == old[::2] and all(
        math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-12) for a, b in numbers
    )
