# The bound paper's five studies, and the verdicts on its claims.

from foldwise.pipeline.bound import BOUND_STUDIES, bound_fit_settings, bound_table_settings

BOUND_TARGETS = [
    *expand("results/bound/{study}{kind}", study=BOUND_STUDIES, kind=FIGURE + TABLE),
    "results/bound/claims.csv",
    "results/bound/errata.csv",
]
BOUND_STUDY = "|".join(BOUND_STUDIES)


rule generate_bound:
    output:
        data=temp("results/bound/experiments/{study}.data"),
    log:
        "results/logs/generate_bound/{study}.log",
    wildcard_constraints:
        study=BOUND_STUDY,
    conda:
        ENVIRONMENT
    params:
        **job("generate_bound", lambda wildcards: bound_fit_settings(CONFIG, wildcards.study)),
    shell:
        LAUNCH


rule fit_bound:
    input:
        data="results/bound/experiments/{study}.data",
        engine=ENGINE,
    output:
        fits="results/bound/experiments/{study}.parquet",
    log:
        "results/logs/fit_bound/{study}.log",
    wildcard_constraints:
        study=BOUND_STUDY,
    priority: 1
    conda:
        ENVIRONMENT
    params:
        **job("fit_bound", lambda wildcards: bound_fit_settings(CONFIG, wildcards.study)),
    shell:
        LAUNCH


rule tabulate_bound:
    input:
        fits="results/bound/experiments/{study}.parquet",
    output:
        table="results/bound/{study}.csv",
        digest=multiext("results/bound/{study}", ".md", ".tex"),
    log:
        "results/logs/tabulate_bound/{study}.log",
    wildcard_constraints:
        study=BOUND_STUDY,
    conda:
        ENVIRONMENT
    params:
        **job("tabulate_bound", lambda wildcards: bound_table_settings(CONFIG, wildcards.study)),
    shell:
        LAUNCH


rule plot_bound:
    input:
        table="results/bound/{study}.csv",
    output:
        figure=multiext("results/bound/{study}", *FIGURE),
    log:
        "results/logs/plot_bound/{study}.log",
    wildcard_constraints:
        study=BOUND_STUDY,
    conda:
        ENVIRONMENT
    params:
        **job("plot_bound", lambda wildcards: {**wildcards}),
    shell:
        LAUNCH


rule judge_bound:
    input:
        tables=expand("results/bound/{study}.csv", study=BOUND_STUDIES),
    output:
        claims="results/bound/claims.csv",
        errata="results/bound/errata.csv",
    log:
        "results/logs/judge_bound.log",
    conda:
        ENVIRONMENT
    params:
        **job("judge_bound"),
    shell:
        LAUNCH
