from foldwise.pipeline.job import Job
from foldwise.plots.bound import PLOTS
from foldwise.plots.style import save_figure
from foldwise.storage.tables import load_table


def main(job: Job) -> None:
    figure = PLOTS[job.settings["study"]](load_table(job.input("table")))
    save_figure(figure, *job.outputs["figure"])
