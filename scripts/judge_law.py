from foldwise.pipeline.job import Job
from foldwise.study.law import law_findings
from foldwise.study.presentation import load_estimates, save_tables


def main(job: Job) -> None:
    findings = law_findings(load_estimates(job.input("estimates")))
    save_tables({"findings": findings}, job.outputs["tables"])
