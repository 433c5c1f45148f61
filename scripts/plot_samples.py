from foldwise.pipeline.job import Job
from foldwise.plots.paper_samples import figure5
from foldwise.storage.tables import load_table


def main(job: Job) -> None:
    figure5(load_table(job.input("points")), job.settings["p"]).save(job.outputs["figure"])
