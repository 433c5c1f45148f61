from foldwise.bound.studies.claims import judge
from foldwise.bound.studies.errata import errata
from foldwise.pipeline.job import Job
from foldwise.storage.tables import load_table, save_table


def main(job: Job) -> None:
    tables = {path.stem: load_table(path) for path in job.inputs["tables"]}
    save_table(judge(tables), job.output("claims"))
    save_table(errata(), job.output("errata"))
