from foldwise.paper.published import printed
from foldwise.pipeline.job import Job
from foldwise.plots.paper_errors import figure4
from foldwise.storage.experiments import first_experiments


def main(job: Job) -> None:
    design, paper = job.settings["paper"]["normality"], printed()
    rows = first_experiments(job.input("experiments"), design["experiments"])
    stated = paper["paper"]["normality"] | {"experiments": design["experiments"]}
    comparable = design == stated and job.settings["folds"] == paper["folds"]
    figure4(rows, paper["figure4"] if comparable else {}).save(job.outputs["figure"])
