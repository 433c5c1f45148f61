"""Saved tables and figures as items of the report, each with the target that rebuilds it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from foldwise.storage.tables import load_markdown

_MOST_ROWS = 120


@dataclass(frozen=True)
class Exhibit:
    title: str
    target: Path
    caption: str
    image: Path | None
    rows: pd.DataFrame | None
    rows_left_out: int

    @property
    def wordy(self) -> bool:
        """Whether cells hold sentences, which a phone shows better as cards."""
        return self.rows is not None and any(len(text) > 60 for text in self.rows.to_numpy().flat)


def exhibits(files: Iterable[Path], folder: Path) -> dict[str, Exhibit]:
    """An item for each stem in the folder with a PNG image or a Markdown table, findings first.

    Only ``files`` count, so that nothing left by an earlier config gets into the report.
    """
    stems: dict[str, dict[str, Path]] = {}
    for path in files:
        if path.parent == folder:
            stems.setdefault(path.stem, {})[path.suffix] = path
    shown = [stem for stem, kinds in stems.items() if ".png" in kinds or ".md" in kinds]
    shown.sort(key=lambda stem: stem != "findings")
    return {stem: _exhibit(stem, stems[stem]) for stem in shown}


def _exhibit(stem: str, kinds: dict[str, Path]) -> Exhibit:
    if ".md" in kinds:
        table, caption = load_markdown(kinds[".md"])
        rows, left_out = table.head(_MOST_ROWS), max(0, len(table) - _MOST_ROWS)
    else:
        rows, left_out, caption = None, 0, kinds[".txt"].read_text(encoding="utf-8").strip()
    target = kinds.get(".pdf") or kinds[".csv"]
    title = stem.replace("_", " ").capitalize()
    return Exhibit(title, target, caption, kinds.get(".png"), rows, left_out)
