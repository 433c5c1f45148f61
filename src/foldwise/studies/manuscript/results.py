"""The result files that the manuscript is written from."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from foldwise.errors import InputError
from foldwise.output.tables import load_table
from foldwise.studies.tree_paper.design import CLOSEST, DESIGNS, READINGS
from foldwise.studies.tree_paper.published import published_cells, with_published
from foldwise.studies.tree_paper.tables import load_cells


class Results(NamedTuple):
    # The tables in results/audit and results/bound, by their stems.
    audit: dict[str, pd.DataFrame]
    bound: dict[str, pd.DataFrame]
    # Under the closest reading, with the published values.
    cells: pd.DataFrame
    summaries: pd.DataFrame


def load_results(
    audit: list[Path],
    bound: list[Path],
    cell_files: list[Path],
    summaries: list[Path],
    config: Mapping[str, Any],
) -> Results:
    cells = with_published(load_cells(*cell_files))
    wanted = sum(
        len(published_cells(design, reading)) for design in DESIGNS for reading in READINGS
    )
    printed = cells[cells["design"].isin(DESIGNS)]
    is_the_papers = printed["slope_published"].count() == len(printed) == wanted
    if not is_the_papers or config["reading"] != CLOSEST:
        raise InputError(
            "the manuscript is about the tree paper's own design. Leave paper, folds and reading "
            "at their defaults; the seed and the numbers of experiments may change."
        )
    return Results(
        {path.stem: load_cells(path) for path in audit},
        {path.stem: load_table(path) for path in bound},
        printed[printed["reading"] == CLOSEST],
        load_cells(*summaries),
    )
