import json

from foldwise.pipeline.job import Job
from foldwise.report.assessment import assessment_page


def main(job: Job) -> None:
    record = json.loads(job.input("assessment").read_bytes())
    job.output("page").write_text(assessment_page(record), encoding="utf-8")
