"""What a script is given: its settings and its files, by the names in its rule."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]
    inputs: dict[str, list[Path]]
    # Scratch paths with the outputs' own file names. They move into place if the script succeeds.
    outputs: dict[str, list[Path]]
    threads: int
    # Writes a line to the terminal; everything that a script prints goes to its log.
    say: Callable[[str], None]

    def input(self, name: str) -> Path:
        (path,) = self.inputs[name]
        return path

    def output(self, name: str) -> Path:
        (path,) = self.outputs[name]
        return path
