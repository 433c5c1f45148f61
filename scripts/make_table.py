from foldwise.paper.tables import caption, load_cells, make_table
from foldwise.pipeline.job import Job
from foldwise.storage.tables import save_table


def main(job: Job) -> None:
    number, cells = int(job.settings["number"]), load_cells(job.input("cells"))
    save_table(make_table(number, cells), *job.outputs["table"], caption=caption(number, cells))
