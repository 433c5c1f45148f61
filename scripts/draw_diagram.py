from foldwise.pipeline.job import Job
from foldwise.plots.paper_diagram import figure1


def main(job: Job) -> None:
    figure1(job.settings["folds"]).save(job.outputs["figure"])
