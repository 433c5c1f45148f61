"""A finished figure, with the numbers that it plots and its caption."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from foldwise.plots.style import save_figure
from foldwise.storage.tables import save_table


@dataclass(frozen=True)
class Drawn:
    figure: Figure
    numbers: pd.DataFrame
    caption: str

    def save(self, paths: Iterable[Path]) -> None:
        """The numbers go to ``.csv``, the caption to ``.txt``, and the figure to other paths."""
        for path in paths:
            if path.suffix == ".csv":
                save_table(self.numbers, path)
            elif path.suffix == ".txt":
                path.write_text(self.caption + "\n", encoding="utf-8")
            else:
                save_figure(self.figure, path)
