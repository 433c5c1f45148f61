from foldwise.paper import design
from foldwise.paper.regressions import regress_cells
from foldwise.pipeline.job import Job
from foldwise.storage.tables import save_table


def main(job: Job) -> None:
    which = job.settings["paper"], job.settings["design"], job.settings["reading"]
    files = dict(zip(design.settings(*which), job.inputs["experiments"], strict=True))
    cells, summaries = regress_cells(design.cells(*which), files, job.settings["seed"])
    labels = {name: job.settings[name] for name in ("reading", "design", "folds")}
    save_table(cells.assign(**labels), job.output("cells"))
    save_table(summaries.assign(**labels), job.output("summaries"))
