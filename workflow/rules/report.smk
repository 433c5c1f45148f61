# The record of the default build and the report on it, and the upkeep of results/.

from foldwise.studies.report.reference import references

REFERENCES = references(PLAN.artifacts)


rule manifest:
    """The config, the versions and a checksum for each file of the default build."""
    input:
        unpack(lambda _: PLAN.inputs("manifest")),
    output:
        "results/manifest.json",
    log:
        "results/logs/manifest.log",
    localrule: True
    conda:
        PLAN.environment
    params:
        job=lambda _, output: PLAN.job("manifest"),
    script:
        PLAN.script("write_manifest.py")


rule report:
    """One page with the findings of the default build."""
    input:
        unpack(lambda _: PLAN.inputs("report")),
    output:
        report("results/report.html", category="findings"),
        "results/verdict.txt",
    log:
        "results/logs/report.log",
    localrule: True
    conda:
        PLAN.environment
    params:
        job=lambda _, output: PLAN.job("report"),
    script:
        PLAN.script("write_report.py")


rule verify:
    """Compare the rebuilt numbers with results/reference."""
    input:
        rebuilt=list(REFERENCES),
        reference=list(REFERENCES.values()),
    log:
        "results/logs/verify.log",
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.plain_job(),
    script:
        PLAN.script("verify.py")


rule tidy:
    """Remove the batches that neither this config nor any result in the folder needs."""
    log:
        "results/logs/tidy.log",
    localrule: True
    conda:
        PLAN.environment
    params:
        job=lambda _: PLAN.plain_job(wanted=PLAN.batches.needed(PLAN.studies)),
    script:
        PLAN.script("tidy.py")
