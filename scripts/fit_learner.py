from foldwise.pipeline.job import Job
from foldwise.storage.arrays import load_arrays, save_arrays
from foldwise.study.fitting import fit_samples
from foldwise.study.samples import Samples
from foldwise.study.setting import Setting


def main(job: Job) -> None:
    chunks = (Samples(**arrays) for arrays in load_arrays(job.input("data")))
    fits = fit_samples(Setting(**job.settings["setting"]), chunks, job.settings["folds"])
    save_arrays(job.output("fits"), [fits])
