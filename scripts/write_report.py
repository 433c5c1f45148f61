from foldwise.pipeline.job import Job
from foldwise.report.findings import findings


def main(job: Job) -> None:
    page, verdict = findings(job.input("manifest"), job.inputs["artifacts"], job.inputs["cells"])
    job.output("page").write_text(page, encoding="utf-8")
    job.output("verdict").write_text(verdict, encoding="utf-8")
