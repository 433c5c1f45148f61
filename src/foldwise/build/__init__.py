"""What lies between Snakemake and the library: the planner, and what keeps results fresh."""
