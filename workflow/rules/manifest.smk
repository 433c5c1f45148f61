# What the default build made, and from what. Included last, when ARTIFACTS is complete.

from foldwise.pipeline.code_hash import workflow_hash

MANIFEST = "results/manifest.json"


rule write_manifest:
    input:
        artifacts=ARTIFACTS,
    output:
        manifest=MANIFEST,
    log:
        "results/logs/write_manifest.log",
    conda:
        ENVIRONMENT
    params:
        **job("write_manifest", lambda _: {"config": CONFIG, "code_hash": workflow_hash(HOME)}),
    shell:
        LAUNCH
