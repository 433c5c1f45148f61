"""The plumbing between Snakemake and the library. Nothing here is heavy to import."""
