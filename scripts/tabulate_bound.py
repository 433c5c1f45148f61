import pandas as pd

from foldwise.bound.studies import consistency, estimands, risks, tails, tradeoff
from foldwise.pipeline.job import Job
from foldwise.storage.experiments import stream_experiments
from foldwise.storage.tables import save_table

_TABULATE = {
    "risks": risks.tabulate,
    "tails": tails.tabulate,
    "consistency": consistency.tabulate,
    "tradeoff": tradeoff.tabulate,
    "estimands": estimands.tabulate,
}


def main(job: Job) -> None:
    fits = pd.concat(map(pd.DataFrame, stream_experiments(job.input("fits"))), ignore_index=True)
    table, digest, caption = _TABULATE[job.settings["study"]](fits, job.settings)
    save_table(table, job.output("table"))
    save_table(digest, *job.outputs["digest"], caption=caption)
