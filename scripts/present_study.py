from foldwise.pipeline.job import Job
from foldwise.plots.studies import plot_formula, plot_regressions, plot_scatter
from foldwise.plots.style import save_figure
from foldwise.storage.tables import load_table
from foldwise.study.presentation import load_estimates, save_tables, study_tables, warning_notes


def main(job: Job) -> None:
    estimates, points = load_estimates(job.input("estimates")), load_table(job.input("points"))
    save_tables(study_tables(estimates, points), job.outputs["tables"])
    figures = {
        "regressions": plot_regressions(estimates),
        "formula": plot_formula(estimates),
        "scatter": plot_scatter(estimates, points),
    }
    for path in job.outputs["figures"]:
        save_figure(figures[path.stem], path)
    for note in warning_notes(estimates):
        job.say(note)
