from foldwise.assessment.coverage.trials import run_trials
from foldwise.pipeline.job import Job
from foldwise.storage.tables import save_table


def main(job: Job) -> None:
    settings = dict(job.settings)
    trials = range(settings.pop("first"), settings.pop("stop"))
    save_table(run_trials(**settings, trials=trials), job.output("trials"))
