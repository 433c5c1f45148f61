# Snakemake reads this for every run, and it overrides --profile. So it holds only what suits
# every executor.
rerun-incomplete: true
# The build takes a lock of its own, which needs no --unlock after a kill.
nolock: true
# The default scheduler starts a solver for each decision, which costs more than a small job.
scheduler: greedy
