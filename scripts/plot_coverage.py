from foldwise.pipeline.job import Job
from foldwise.plots.coverage import plot_coverage
from foldwise.plots.style import save_figure
from foldwise.storage.tables import load_table


def main(job: Job) -> None:
    figure = plot_coverage(load_table(job.input("numbers")), job.settings["level"])
    save_figure(figure, *job.outputs["figure"])
