# The two shipped answers to the tree paper's open questions.

from foldwise.pipeline.studies import ALLOCATION_FIGURES, ESTIMATES, study_files

LEARNERS_TARGETS = [*study_files("learners", ("findings",), TABLE), *STUDIES.targets("learners")]
ALLOCATION_TARGETS = [
    *study_files("allocation", ("findings",), TABLE),
    *study_files("allocation", ALLOCATION_FIGURES, TABLE + FIGURE),
    "results/allocation/regressions.csv",
    "results/allocation/experiments.parquet",
]


rule judge_law:
    input:
        estimates=ESTIMATES.format(study="learners"),
    output:
        tables=study_files("learners", ("findings",), TABLE),
    log:
        "results/logs/judge_law.log",
    conda:
        ENVIRONMENT
    params:
        **job("judge_law"),
    shell:
        LAUNCH


rule tabulate_allocation:
    input:
        estimates=ESTIMATES.format(study="allocation"),
    output:
        tables=study_files("allocation", ("findings", *ALLOCATION_FIGURES), TABLE),
        regressions="results/allocation/regressions.csv",
    log:
        "results/logs/tabulate_allocation.log",
    conda:
        ENVIRONMENT
    params:
        **job(
            "tabulate_allocation",
            {key: CONFIG["allocation"][key] for key in ("ratios", "totals", "slopes")},
        ),
    shell:
        LAUNCH


rule plot_allocation:
    input:
        tables=study_files("allocation", ALLOCATION_FIGURES, (".csv",)),
    output:
        figures=study_files("allocation", ALLOCATION_FIGURES, FIGURE),
    log:
        "results/logs/plot_allocation.log",
    conda:
        ENVIRONMENT
    params:
        **job("plot_allocation"),
    shell:
        LAUNCH
