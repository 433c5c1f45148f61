"""Compare a rebuilt CSV file with its reference, number by number."""

import csv
import math
import re
from collections.abc import Iterator
from pathlib import Path

_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)")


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
