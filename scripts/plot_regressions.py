from foldwise.paper.published import with_published
from foldwise.paper.tables import load_cells
from foldwise.pipeline.job import Job
from foldwise.plots.paper_errors import figure6
from foldwise.storage.experiments import first_experiments


def main(job: Job) -> None:
    cells = with_published(load_cells(job.input("cells")))
    largest = cells[cells["experiments"] == cells["experiments"].max()]
    experiments = []
    for path, cell in zip(job.inputs["experiments"], largest.itertuples(), strict=True):
        rows = first_experiments(path, cell.first + cell.experiments)
        experiments.append({name: column[cell.first :] for name, column in rows.items()})
    figure6(largest, experiments).save(job.outputs["figure"])
