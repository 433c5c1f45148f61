# The report on everything in ARTIFACTS, and the check of those files against the reference.

REFERENCES = {
    path: HOME / path.replace("results/", "results/reference/", 1)
    for path in map(str, ARTIFACTS)
    if path.endswith(".csv")
}
REFERENCES = {path: str(copy) for path, copy in REFERENCES.items() if copy.is_file()}


rule write_report:
    input:
        manifest=MANIFEST,
        artifacts=ARTIFACTS,
        cells=PAPER.all_regressions(CELLS),
    output:
        page="results/report.html",
        verdict="results/verdict.txt",
    log:
        "results/logs/write_report.log",
    conda:
        ENVIRONMENT
    params:
        **job("write_report"),
    shell:
        LAUNCH


rule verify:
    """Compare the numbers with results/reference. With no output, it runs each time."""
    input:
        rebuilt=list(REFERENCES),
        reference=list(REFERENCES.values()),
    log:
        "results/logs/verify.log",
    conda:
        ENVIRONMENT
    params:
        **job("verify_results"),
    shell:
        LAUNCH
