from foldwise.paper.published import with_published
from foldwise.paper.tables import load_cells
from foldwise.pipeline.job import Job
from foldwise.plots.paper_cells import FIGURES


def main(job: Job) -> None:
    cells = with_published(load_cells(job.input("cells")))
    FIGURES[int(job.settings["number"])](cells).save(job.outputs["figure"])
