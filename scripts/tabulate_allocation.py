from foldwise.pipeline.job import Job
from foldwise.study.allocation import allocation_tables
from foldwise.study.presentation import load_estimates, save_tables


def main(job: Job) -> None:
    tables = allocation_tables(load_estimates(job.input("estimates")), job.settings)
    save_tables(tables, [*job.outputs["tables"], job.output("regressions")])
