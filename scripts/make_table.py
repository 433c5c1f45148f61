from foldwise.paper.tables import caption, load_cells, make_table
from foldwise.pipeline.job import Job
from foldwise.storage.tables import save_table


def main(job: Job) -> None:
    number, cells = int(job.settings["number"]), load_cells(job.input("cells"))
    text = caption(number, cells, job.settings["reading"])
    save_table(make_table(number, cells), *job.outputs["table"], caption=text)
