from foldwise.pipeline.job import Job
from foldwise.storage.arrays import load_arrays, save_arrays
from foldwise.study.catalogue import read_learner
from foldwise.study.fitting import fit_samples
from foldwise.study.samples import Samples
from foldwise.study.setting import Setting


def main(job: Job) -> None:
    chunks = (Samples(**arrays) for arrays in load_arrays(job.input("data")))
    setting, learner = Setting(**job.settings["setting"]), read_learner(job.settings["learner"])
    fits = fit_samples(setting, chunks, job.settings["folds"], learner, job.settings["seed"])
    save_arrays(job.output("fits"), [fits])
