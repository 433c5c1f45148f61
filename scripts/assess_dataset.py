import json
from pathlib import Path

from foldwise.assessment.file import assess_file
from foldwise.pipeline.job import Job


def main(job: Job) -> None:
    options = job.settings["options"] | {"n_jobs": job.threads, "details": True}
    record = assess_file(Path(options["file"]).expanduser(), options).to_dict()
    job.output("assessment").write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
