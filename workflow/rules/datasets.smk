# foldwise assess, for each of a user's data sets.

from foldwise.pipeline.datasets import ASSESSMENT, PAGE, check_learners, dataset_settings

if workflow.is_main_process:
    check_learners(CONFIG)

DATASET_TARGETS = expand([ASSESSMENT, PAGE], name=list(CONFIG["datasets"]))


rule assess_dataset:
    input:
        engine=ENGINE,
    output:
        assessment=ASSESSMENT,
    log:
        "results/logs/assess_dataset/{name}.log",
    conda:
        ENVIRONMENT
    threads: 4
    params:
        **job("assess_dataset", lambda wildcards: dataset_settings(CONFIG, wildcards.name)),
    shell:
        LAUNCH


rule report_dataset:
    input:
        assessment=ASSESSMENT,
    output:
        page=PAGE,
    log:
        "results/logs/report_dataset/{name}.log",
    conda:
        ENVIRONMENT
    params:
        **job("report_dataset"),
    shell:
        LAUNCH
