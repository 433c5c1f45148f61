"""What a study shows: its numbers, a table to read, a figure and a caption."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from foldwise.output.tables import cell_texts, save_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Exhibit:
    numbers: pd.DataFrame
    # The part of the numbers that fits on a page. None shows them all.
    readable: pd.DataFrame | None = None
    caption: str = ""
    figure: "Figure | None" = None
    title: str = ""
    # What its job also says on the terminal.
    notes: Sequence[str] = ()

    @property
    def table(self) -> pd.DataFrame:
        return self.numbers if self.readable is None else self.readable

    def save(self, paths: Iterable[Path]) -> None:
        """Each suffix takes its own part. ``.json`` holds what a page shows, for `load_exhibit`."""
        for path in paths:
            if path.suffix == ".csv":
                save_table(self.numbers, path)
            elif path.suffix in (".md", ".tex"):
                save_table(self.table, path, caption=self.caption)
            elif path.suffix == ".txt":
                path.write_text(self.caption + "\n", encoding="utf-8")
            elif path.suffix == ".json":
                # A figure's own numbers are for programs.
                cells = [[]] if self.figure and self.readable is None else cell_texts(self.table)
                shown = {"title": self.title, "caption": self.caption, "cells": cells}
                path.write_text(json.dumps(shown) + "\n", encoding="utf-8")
            else:
                # Here, so that a table's job does not spend a second on importing matplotlib.
                from foldwise.output.style import save_figure

                assert self.figure, f"{path.name} has no figure"
                save_figure(self.figure, path)


def save_exhibits(exhibits: Mapping[str, Exhibit], paths: Iterable[Path]) -> None:
    """Each path gets the exhibit that its stem names."""
    for path in paths:
        exhibits[path.stem].save([path])


def load_exhibit(path: Path) -> Exhibit:
    """The readable table, as text, with the caption and the title."""
    shown = json.loads(path.read_bytes())
    header, *rows = shown["cells"]
    return Exhibit(
        pd.DataFrame(rows, columns=header), caption=shown["caption"], title=shown["title"]
    )
