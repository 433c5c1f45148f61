from foldwise.pipeline.job import Job
from foldwise.pipeline.manifest import save_manifest


def main(job: Job) -> None:
    save_manifest(job.output("manifest"), job.inputs["artifacts"], **job.settings)
