from _start import running

from collections.abc import Iterable
from typing import Any

from foldwise.experiments.batches import stream_rows
from foldwise.experiments.parquet import save_experiments
from foldwise.experiments.procedure import Columns


def rows_of(case: dict[str, Any]) -> Iterable[Columns]:
    """The case's rows, which the step's function completes if it has one."""
    rows = stream_rows(case)
    return job.call(rows, case["labels"]) if job.plan["function"] else rows


with running(snakemake) as job:
    for cases, path in zip(job.plan["tables"], job.outputs, strict=True):
        save_experiments(path, *((rows_of(case), case["labels"]) for case in cases))
