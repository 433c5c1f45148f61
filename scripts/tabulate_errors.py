from foldwise.pipeline.job import Job
from foldwise.storage.arrays import load_arrays
from foldwise.storage.experiments import save_experiments


def main(job: Job) -> None:
    batches = (batch for path in job.inputs["batches"] for batch in load_arrays(path))
    # A batch that was finished for a larger run may hold more experiments than are wanted now.
    count = job.settings["experiments"]
    wanted = (
        {name: column[batch["experiment"] < count] for name, column in batch.items()}
        for batch in batches
    )
    save_experiments(job.output("table"), wanted, job.settings["setting"])
