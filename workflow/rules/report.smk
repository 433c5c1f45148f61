# The record of ARTIFACTS and the report on them, and the upkeep of results/.

from foldwise.build.code import workflow_hash
from foldwise.build.manifest import versions
from foldwise.build.reference import references

REFERENCES = references(ARTIFACTS)


rule write_manifest:
    input:
        artifacts=ARTIFACTS,
        stamp=stamp("write_manifest"),
    output:
        "results/manifest.json",
    log:
        "results/logs/write_manifest.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda _: {"config": config, "code_hash": workflow_hash(), "versions": versions()},
        code=code("write_manifest"),
    script:
        "../../scripts/write_manifest.py"


rule write_report:
    input:
        manifest="results/manifest.json",
        artifacts=ARTIFACTS,
        cells=expand(CELLS, reading=READINGS, design=DESIGNS),
        stamp=stamp("write_report"),
    output:
        report("results/report.html", category="Findings"),
        "results/verdict.txt",
    log:
        "results/logs/write_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=code("write_report"),
    script:
        "../../scripts/write_report.py"


rule verify:
    """Compare the numbers with results/reference. With no output, it runs each time."""
    input:
        rebuilt=list(REFERENCES),
        reference=list(REFERENCES.values()),
    log:
        "results/logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../../scripts/verify.py"


rule tidy:
    """Remove the batches that neither this config nor any result in the folder needs."""
    log:
        "results/logs/tidy.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda _: {"kept": [f for name in BATCHES.groups for f in BATCHES.files(name)]},
    script:
        "../../scripts/tidy.py"
