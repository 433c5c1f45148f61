from _start import running

from foldwise.experiments.batches import fit_batch

with running(snakemake) as job:
    fit_batch(job.plan["pieces"], job.inputs["data"], job.outputs[0])
