"""The files and settings of the tree paper's jobs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from foldwise.paper.design import DESIGNS, READINGS, experiments_needed, settings
from foldwise.pipeline.batches import Run

CELLS = "results/regressions/{reading}/{design}_cells.csv"
SUMMARIES = "results/regressions/{reading}/{design}_settings.csv"


@dataclass(frozen=True)
class PaperPlan:
    """Where a method takes a reading, the config's own is the default."""

    config: Mapping[str, Any]

    def runs(self) -> dict[str, Run]:
        config = self.config
        return {
            setting.name: Run(
                setting,
                config["seed"],
                config["folds"],
                max(needed, config["experiments"]),
                config["batch_size"],
            )
            for setting, needed in experiments_needed(config["paper"]).items()
        }

    def experiments(self, design: str, reading: str | None = None) -> list[str]:
        used = settings(self.config["paper"], design, reading or self.config["reading"])
        return [f"results/experiments/{setting.name}.parquet" for setting in used]

    def example(self) -> list[dict[str, Any]]:
        """The settings whose first experiments Figures 2, 3 and 5 show."""
        shapes = settings(self.config["paper"], "shapes", self.config["reading"])
        return [asdict(setting) for setting in shapes]

    def cells(self, design: str) -> str:
        return CELLS.format(reading=self.config["reading"], design=design)

    def settings(self, design: str, reading: str | None = None) -> dict[str, Any]:
        """One design alone, so that a change to another leaves the job be."""
        return {
            "design": design,
            "paper": {design: self.config["paper"][design]},
            "reading": reading or self.config["reading"],
            "seed": self.config["seed"],
            "folds": self.config["folds"],
        }

    def all_regressions(self, pattern: str) -> list[str]:
        """`CELLS` or `SUMMARIES` for every design under both readings."""
        return [pattern.format(reading=r, design=d) for r in READINGS for d in DESIGNS]
