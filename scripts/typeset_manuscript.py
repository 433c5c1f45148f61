from _start import running

from foldwise.studies.manuscript.typeset import typeset

with running(snakemake) as job:
    typeset(
        {path.relative_to(job.results.root): path for path in job.inputs["parts"]}, *job.outputs
    )
