# How often the intervals of foldwise assess cover the exact risk.

from foldwise.pipeline.coverage import TRIALS, noise_and_level, trial_files, trial_settings

COVERAGE_TARGETS = expand("results/coverage/coverage{kind}", kind=(*TABLE, *FIGURE))


rule try_intervals:
    input:
        engine=ENGINE,
    output:
        trials=TRIALS,
    log:
        "results/logs/try_intervals/{shape}_n{n}/{first}-{stop}.log",
    wildcard_constraints:
        shape="rectangle|circle|triangle",
        n=r"\d+",
    conda:
        ENVIRONMENT
    params:
        **job("try_intervals", lambda wildcards: trial_settings(CONFIG, wildcards)),
    shell:
        LAUNCH


rule tabulate_coverage:
    input:
        trials=trial_files(CONFIG),
    output:
        numbers="results/coverage/coverage.csv",
        table=multiext("results/coverage/coverage", ".md", ".tex"),
    log:
        "results/logs/tabulate_coverage.log",
    conda:
        ENVIRONMENT
    params:
        **job("tabulate_coverage", noise_and_level(CONFIG)),
    shell:
        LAUNCH


rule plot_coverage:
    input:
        numbers="results/coverage/coverage.csv",
    output:
        figure=multiext("results/coverage/coverage", *FIGURE),
    log:
        "results/logs/plot_coverage.log",
    conda:
        ENVIRONMENT
    params:
        **job("plot_coverage", {"level": CONFIG["coverage"]["level"]}),
    shell:
        LAUNCH
