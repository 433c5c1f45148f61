# foldwise assess, for each of a user's data sets.


for fits in PLAN.fit_rules:

    rule:
        name:
            fits.name
        output:
            f"results/work/jobs/{fits.folder}/{{split}}",
        log:
            f"results/logs/fit_split/{fits.folder}/{{split}}.log",
        benchmark:
            f"results/benchmarks/fit_split/{fits.folder}/{{split}}.tsv"
        wildcard_constraints:
            split=r"\d+(\.new)?",
        conda:
            fits.conda
        threads: fits.threads
        resources:
            **fits.resources,
        params:
            # Snakemake does not refit for a change in a param that takes the output.
            python=lambda _, output, python=fits.python: python,
            script=lambda _, output: PLAN.fit_script,
        shell:
            "{params.python:q} {params.script:q} {rule} {output:q} {log:q} {threads}"


rule assess_dataset:
    """The file is no input, since Snakemake refuses one whose time stamp lies ahead."""
    input:
        unpack(PLAN.inputs),
    output:
        "results/{name}.json",
    log:
        "results/logs/assess_dataset/{name}.log",
    benchmark:
        "results/benchmarks/assess_dataset/{name}.tsv"
    wildcard_constraints:
        name=PLAN.names("assess_dataset"),
    conda:
        PLAN.environment
    threads: PLAN.threads
    resources:
        mem_mb=lambda _, attempt: 4000 * attempt,
        runtime=lambda _, attempt: 60 * attempt,
    params:
        job=PLAN.job,
    script:
        PLAN.script("assess_dataset.py")


use rule assess_dataset as assess_and_predict with:
    output:
        "results/{name}.json",
        "results/{name}.predictions.csv",
    wildcard_constraints:
        name=PLAN.names("assess_and_predict"),


rule check_dataset:
    """Fail unless each required interval keeps its limit."""
    input:
        unpack(PLAN.inputs),
    output:
        "results/{name}.txt",
    log:
        "results/logs/check_dataset/{name}.log",
    wildcard_constraints:
        name=PLAN.names("check_dataset"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
    script:
        PLAN.script("check_dataset.py")


rule report_dataset:
    """The page of an assessment."""
    input:
        unpack(PLAN.inputs),
    output:
        report("results/{name}.html", category="datasets", labels={"name": "{name}.html"}),
    log:
        "results/logs/report_dataset/{name}.log",
    wildcard_constraints:
        name=PLAN.names("report_dataset"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
    script:
        PLAN.script("report_dataset.py")
