from foldwise.pipeline.job import Job
from foldwise.plots.allocation import plot_least_totals, plot_surface
from foldwise.plots.style import save_figure
from foldwise.storage.tables import load_table


def main(job: Job) -> None:
    for table in job.inputs["tables"]:
        plot = plot_least_totals if table.stem == "least_totals" else plot_surface
        paths = [path for path in job.outputs["figures"] if path.stem == table.stem]
        save_figure(plot(load_table(table)), *paths)
