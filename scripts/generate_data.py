from foldwise.pipeline.job import Job
from foldwise.storage.arrays import save_arrays
from foldwise.study.samples import draw_samples
from foldwise.study.setting import Setting


def main(job: Job) -> None:
    experiments = range(job.settings["first"], job.settings["stop"])
    chunks = draw_samples(Setting(**job.settings["setting"]), job.settings["seed"], experiments)
    save_arrays(job.output("data"), (samples._asdict() for samples in chunks))
