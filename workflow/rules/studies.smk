# What every study shares after its fits: tabulate, then regress or summarise, and plot.
# The wildcard `name` is that of a step. The input `why` is new only if the step is out of date.

import re


rule tabulate_errors:
    """Gather the rows of some cases from their batches."""
    input:
        unpack(PLAN.inputs),
    output:
        "results/{name}.parquet",
    log:
        "results/logs/tabulate_errors/{name}.log",
    wildcard_constraints:
        name=PLAN.names("tabulate_errors"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
    script:
        PLAN.script("tabulate_errors.py")


# Copies of tabulate_errors, for jobs that write a file for each of several settings.
# No wildcard can spell those.
for step in PLAN.steps_with_several_tables:

    rule:
        name:
            re.sub(r"\W", "_", f"tabulate_{Path(step.name).name}")
        input:
            unpack(lambda _, step=step: PLAN.inputs(step.name)),
        output:
            [f"results/{{folder}}/{Path(file).name}" for file in step.outputs],
        log:
            f"results/logs/tabulate_errors/{{folder}}/{Path(step.name).name}.log",
        wildcard_constraints:
            folder=str(Path(step.name).parent),
        localrule: True
        conda:
            PLAN.environment
        params:
            job=lambda _, output, step=step: PLAN.job(step.name),
        script:
            PLAN.script("tabulate_errors.py")


rule regress:
    """Numbers for later steps and for programs."""
    input:
        unpack(PLAN.inputs),
    output:
        "results/{name}.csv",
    log:
        "results/logs/regress/{name}.log",
    wildcard_constraints:
        name=PLAN.names("regress"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
    script:
        PLAN.script("regress.py")


rule regress_cells:
    """Numbers for later steps, where a design has some for each cell and for each setting."""
    input:
        unpack(PLAN.inputs),
    output:
        "results/{name}_cells.csv",
        "results/{name}_settings.csv",
    log:
        "results/logs/regress_cells/{name}.log",
    wildcard_constraints:
        name=PLAN.names("regress_cells"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
    script:
        PLAN.script("regress.py")


rule summarise:
    """A table: all its numbers, and a part of them to read."""
    input:
        unpack(PLAN.inputs),
    output:
        report("results/{name}.csv", PLAN.caption, PLAN.category, labels={"name": "{name}.csv"}),
        "results/{name}.md",
        "results/{name}.tex",
        "results/{name}.json",
    log:
        "results/logs/summarise/{name}.log",
    wildcard_constraints:
        name=PLAN.names("summarise"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
        caption=lambda _, output: PLAN.caption_of(output[0]),
    script:
        PLAN.script("save_exhibit.py")


rule plot:
    """A table with its figure."""
    input:
        unpack(PLAN.inputs),
    output:
        report("results/{name}.csv", PLAN.caption, PLAN.category, labels={"name": "{name}.csv"}),
        "results/{name}.pdf",
        report("results/{name}.png", PLAN.caption, PLAN.category, labels={"name": "{name}.png"}),
        "results/{name}.md",
        "results/{name}.tex",
        "results/{name}.json",
    log:
        "results/logs/plot/{name}.log",
    wildcard_constraints:
        name=PLAN.names("plot"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
        caption=lambda _, output: PLAN.caption_of(output[0]),
    script:
        PLAN.script("save_exhibit.py")


rule draw_figure:
    """A figure with its caption and the numbers that it plots."""
    input:
        unpack(PLAN.inputs),
    output:
        report("results/{name}.csv", PLAN.caption, PLAN.category, labels={"name": "{name}.csv"}),
        "results/{name}.pdf",
        report("results/{name}.png", PLAN.caption, PLAN.category, labels={"name": "{name}.png"}),
        "results/{name}.txt",
        "results/{name}.json",
    log:
        "results/logs/draw_figure/{name}.log",
    wildcard_constraints:
        name=PLAN.names("draw_figure"),
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
        caption=lambda _, output: PLAN.caption_of(output[0]),
    script:
        PLAN.script("save_exhibit.py")


rule write_sample:
    """The data of one experiment: results/samples/STUDY/CASE/INDEX.csv."""
    input:
        unpack(PLAN.inputs),
    output:
        "results/{name}.csv",
    log:
        "results/logs/write_sample/{name}.log",
    wildcard_constraints:
        name=r"samples/.+/[^/]+/\d{1,9}",
    localrule: True
    conda:
        PLAN.environment
    params:
        job=PLAN.job,
    script:
        PLAN.script("write_sample.py")
