# Generate, fit and tabulate the experiments of any setting in RUNS.

from foldwise.pipeline.batches import Runs

# Other rule files add the settings that they need, by name.
RUNS = Runs()
# An input of every rule that fits trees. It must not be ancient(): when the job behind an ancient
# input runs again, Snakemake 9.27 skips every job after it, even those with missing outputs.
ENGINE = "results/.compiled"
BATCH = "results/batches/{setting}/{first}-{stop}"


wildcard_constraints:
    first=r"\d+",
    stop=r"\d+",


rule compile_engine:
    """Fill numba's cache once, or every parallel job would compile."""
    output:
        marker="results/.compiled",
    log:
        "results/logs/compile_engine.log",
    priority: 3
    conda:
        ENVIRONMENT
    params:
        **job("compile_engine"),
    shell:
        LAUNCH


rule generate_data:
    output:
        data=temp(f"{BATCH}.data"),
    log:
        "results/logs/generate_data/{setting}/{first}-{stop}.log",
    conda:
        ENVIRONMENT
    params:
        **job("generate_data", RUNS.data_settings),
    shell:
        LAUNCH


rule fit_learner:
    input:
        data=f"{BATCH}.data",
        engine=lambda wildcards: ENGINE if RUNS[wildcards.setting].learner.is_tree else [],
    output:
        fits=f"{BATCH}.fits",
    log:
        "results/logs/fit_learner/{setting}/{first}-{stop}.log",
    # Before more data are generated, so that few are on disk at once.
    priority: 1
    conda:
        ENVIRONMENT
    params:
        **job("fit_learner", RUNS.fit_settings),
    shell:
        LAUNCH


rule tabulate_errors:
    input:
        batches=RUNS.batch_files,
    output:
        table="results/experiments/{setting}.parquet",
    log:
        "results/logs/tabulate_errors/{setting}.log",
    conda:
        ENVIRONMENT
    params:
        **job("tabulate_errors", RUNS.tabulate_settings),
    shell:
        LAUNCH
