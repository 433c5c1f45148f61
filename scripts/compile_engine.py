from _start import running

from foldwise.tree.batch import warm_up

with running(snakemake) as job:
    warm_up()
    job.outputs[0].touch()
