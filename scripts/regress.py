from _start import running

from foldwise.entries import listed
from foldwise.output.tables import save_table

with running(snakemake) as job:
    for table, path in zip(listed(job.call()), job.outputs, strict=True):
        save_table(table, path)
