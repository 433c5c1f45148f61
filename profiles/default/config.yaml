# Snakemake reads this for every run, so it holds only what suits every executor.
rerun-incomplete: true
