import pandas as pd

from foldwise.assessment.coverage.summary import caption, readable, summarise
from foldwise.pipeline.job import Job
from foldwise.storage.tables import load_table, save_table


def main(job: Job) -> None:
    summary = summarise(pd.concat(map(load_table, job.inputs["trials"]), ignore_index=True))
    save_table(summary, job.output("numbers"))
    save_table(readable(summary), *job.outputs["table"], caption=caption(summary, **job.settings))
