from foldwise.pipeline.job import Job
from foldwise.tree.batch import warm_up


def main(job: Job) -> None:
    warm_up()
    job.output("marker").touch()
