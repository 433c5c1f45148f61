from foldwise.bound.studies.trials import draw_trials
from foldwise.pipeline.job import Job
from foldwise.storage.arrays import save_arrays


def main(job: Job) -> None:
    save_arrays(job.output("data"), draw_trials(job.settings))
