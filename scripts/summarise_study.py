import pandas as pd

from foldwise.pipeline.job import Job
from foldwise.storage.experiments import save_experiments
from foldwise.storage.tables import save_table
from foldwise.study.estimates import all_experiments, estimate_study, sample_points


def main(job: Job) -> None:
    cases = job.settings["cases"]
    save_table(pd.DataFrame(estimate_study(cases)), job.output("estimates"))
    save_table(pd.DataFrame(sample_points(cases)), job.output("points"))
    save_experiments(job.output("experiments"), all_experiments(cases), {})
