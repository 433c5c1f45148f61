# Snakemake reads this for every run, and it overrides --profile. So it holds only what suits
# every executor.
rerun-incomplete: true
# The default scheduler starts a solver for each decision, which costs more than a small job.
scheduler: greedy
