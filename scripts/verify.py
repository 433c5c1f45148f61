from _start import running

from foldwise.studies.report.reference import verify

with running(snakemake) as job:
    job.say(verify(job.inputs["rebuilt"], job.inputs["reference"]))
