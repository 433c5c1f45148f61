from _start import running

from foldwise.experiments.batches import draw_batch

with running(snakemake) as job:
    draw_batch(job.plan["pieces"], job.outputs[0])
