from foldwise.bound.studies.fitting import fit_trials
from foldwise.pipeline.job import Job
from foldwise.storage.arrays import load_arrays
from foldwise.storage.experiments import save_experiments


def main(job: Job) -> None:
    fits = fit_trials(job.settings, load_arrays(job.input("data")))
    save_experiments(job.output("fits"), fits, {"study": job.settings["study"]})
