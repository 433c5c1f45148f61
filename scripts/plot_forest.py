from foldwise.paper.tables import load_cells
from foldwise.pipeline.job import Job
from foldwise.plots.forest import forest


def main(job: Job) -> None:
    forest(load_cells(job.input("audit")), job.settings["reading"]).save(job.outputs["figure"])
