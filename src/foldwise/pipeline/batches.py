"""How a setting's experiments are divided among jobs."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from foldwise.pipeline.own_code import file_hash, import_hash
from foldwise.pipeline.rules import script_hash
from foldwise.study.catalogue import TREE, Learner
from foldwise.study.setting import Setting

# About 1.7 GB of scratch data, so that large samples get smaller batches.
_MOST_VALUES_PER_BATCH = 200_000_000
# Slow learners get smaller ones too, so that cores share the work and a crash loses little.
_SECONDS_PER_BATCH = 60


@dataclass(frozen=True)
class Run:
    """The experiments that are wanted of one setting."""

    setting: Setting
    seed: int
    folds: int
    experiments: int
    batch_size: int
    learner: Learner = TREE

    def batches(self, folder: str) -> list[str]:
        """The batch files in ``folder`` that cover the experiments.

        Finished batches are used whatever their sizes, so that a change of ``experiments`` or of
        ``batch_size`` repeats no work. The last one may therefore run past the end.
        """
        size = min(self.batch_size, _MOST_VALUES_PER_BATCH // self.setting.values)
        if not self.learner.is_tree:
            seconds = self.learner.seconds(self.setting.n_train, self.folds)
            size = max(1, min(size, int(_SECONDS_PER_BATCH / seconds)))
        finished = _finished(Path(folder))
        files, first = [], 0
        while first < self.experiments:
            later = (start for start in finished if start > first)
            stop = finished.get(first) or min(first + size, self.experiments, *later)
            files.append(f"{folder}/{first}-{stop}.fits")
            first = stop
        return files


class Runs(dict[str, Run]):
    """Runs by the ``setting`` wildcard, and what their jobs are told."""

    def data_settings(self, wildcards: Any) -> dict[str, Any]:
        run = self[wildcards.setting]
        span = {"first": int(wildcards.first), "stop": int(wildcards.stop)}
        own = {"problem_code": file_hash(run.setting.spec.name)} if run.setting.spec.is_file else {}
        return {"setting": asdict(run.setting), "seed": run.seed, **span, **own}

    def fit_settings(self, wildcards: Any) -> dict[str, Any]:
        # The data are deleted after use, so the fit itself must notice when they would differ.
        data = self.data_settings(wildcards) | {"data_code": script_hash("generate_data")}
        run = self[wildcards.setting]
        learner = {"learner": asdict(run.learner), "learner_code": import_hash(run.learner.name)}
        return data | learner | {"folds": run.folds}

    def batch_files(self, wildcards: Any) -> list[str]:
        return self[wildcards.setting].batches(f"results/batches/{wildcards.setting}")

    def tabulate_settings(self, wildcards: Any) -> dict[str, Any]:
        run = self[wildcards.setting]
        return {"setting": asdict(run.setting), "experiments": run.experiments}


def _finished(folder: Path) -> dict[int, int]:
    """The end of the longest finished batch that starts at each index."""
    names = (re.fullmatch(r"(\d+)-(\d+)\.fits", path.name) for path in folder.glob("*.fits"))
    return dict(sorted((int(name[1]), int(name[2])) for name in names if name))
