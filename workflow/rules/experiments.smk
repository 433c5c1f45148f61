# Generate and fit the experiments of every study, a batch at a time.
# A second attempt gets twice the memory and time, and a third three times.


rule compile_engine:
    """Fill numba's cache once, or every parallel job would compile."""
    output:
        "results/work/compiled/{engine}",
    log:
        "results/logs/compile_engine/{engine}.log",
    benchmark:
        "results/benchmarks/compile_engine/{engine}.tsv"
    priority: 3
    conda:
        PLAN.environment
    resources:
        mem_mb=lambda _, attempt: 1500 * attempt,
        runtime=lambda _, attempt: 15 * attempt,
    params:
        job=lambda _, output: PLAN.plain_job(),
    script:
        PLAN.script("compile_engine.py")


rule generate_data:
    """Draw the samples of a batch."""
    output:
        temp("results/work/batches/{batch}.data"),
    log:
        "results/logs/generate_data/{batch}.log",
    benchmark:
        "results/benchmarks/generate_data/{batch}.tsv"
    # Before tables and figures, whose short jobs then keep every core busy to the end.
    priority: 1
    # One cluster job with the fit, so that the data are on disk only while that runs.
    group:
        "batch"
    conda:
        PLAN.environment
    resources:
        mem_mb=lambda _, attempt: 1000 * attempt,
        runtime=lambda _, attempt: 5 * attempt,
    params:
        job=PLAN.batch,
    script:
        PLAN.script("generate_data.py")


rule fit_learner:
    """Fit and measure the samples of a batch."""
    input:
        data="results/work/batches/{batch}.data",
        engine=PLAN.engine,
    output:
        "results/work/batches/{batch}.fits",
    log:
        "results/logs/fit_learner/{batch}.log",
    benchmark:
        "results/benchmarks/fit_learner/{batch}.tsv"
    # Before more data are generated, so that few are on disk at once.
    priority: 2
    group:
        "batch"
    conda:
        PLAN.environment
    resources:
        mem_mb=lambda _, attempt: 1500 * attempt,
        runtime=lambda _, attempt: 15 * attempt,
    params:
        job=PLAN.batch,
    script:
        PLAN.script("fit_learner.py")
