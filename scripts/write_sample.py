from _start import running

from foldwise.output.tables import save_in_full

with running(snakemake) as job:
    save_in_full(job.call(), *job.outputs)
