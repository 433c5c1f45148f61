from _start import running

from foldwise.studies.report.manifest import save_manifest

with running(snakemake) as job:
    config, code_hash = job.settings["config"], job.settings["code_hash"]
    save_manifest(job.outputs[0], job.inputs["artifacts"], config, code_hash)
