# The tree paper's figures.

from foldwise.paper.design import FIGURE_DESIGNS

# Beside each figure lie the numbers that it plots and its caption.
DRAWN = (*FIGURE, ".csv", ".txt")
FIGURE_TARGETS = expand("results/figures/figure{number}{kind}", number=range(1, 13), kind=DRAWN)
EXAMPLE = PAPER.example()
PRUNING = {"2": "results/example/frontier.csv", "3": "results/example/cv_curve.csv"}


rule generate_example:
    output:
        points="results/example/points.csv",
    log:
        "results/logs/generate_example.log",
    conda:
        ENVIRONMENT
    params:
        **job("generate_example", {"settings": EXAMPLE, "seed": CONFIG["seed"]}),
    shell:
        LAUNCH


rule fit_example:
    input:
        points="results/example/points.csv",
        engine=ENGINE,
    output:
        frontier=PRUNING["2"],
        cv_curve=PRUNING["3"],
    log:
        "results/logs/fit_example.log",
    conda:
        ENVIRONMENT
    params:
        **job("fit_example", {"folds": CONFIG["folds"]}),
    shell:
        LAUNCH


rule draw_diagram:
    output:
        figure=multiext("results/figures/figure1", *DRAWN),
    log:
        "results/logs/draw_diagram.log",
    conda:
        ENVIRONMENT
    params:
        **job("draw_diagram", {"folds": CONFIG["folds"]}),
    shell:
        LAUNCH


rule plot_pruning:
    input:
        table=lambda wildcards: PRUNING[wildcards.number],
    output:
        figure=multiext("results/figures/figure{number}", *DRAWN),
    log:
        "results/logs/plot_pruning/{number}.log",
    wildcard_constraints:
        number="2|3",
    conda:
        ENVIRONMENT
    params:
        **job("plot_pruning", lambda wildcards: {**wildcards, "setting": EXAMPLE[0]}),
    shell:
        LAUNCH


rule plot_normality:
    input:
        experiments=PAPER.experiments("normality"),
    output:
        figure=multiext("results/figures/figure4", *DRAWN),
    log:
        "results/logs/plot_normality.log",
    conda:
        ENVIRONMENT
    params:
        **job("plot_normality", PAPER.settings("normality", "as-stated")),
    shell:
        LAUNCH


rule plot_samples:
    input:
        points="results/example/points.csv",
    output:
        figure=multiext("results/figures/figure5", *DRAWN),
    log:
        "results/logs/plot_samples.log",
    conda:
        ENVIRONMENT
    params:
        **job("plot_samples", {"p": EXAMPLE[0]["p"]}),
    shell:
        LAUNCH


rule plot_regressions:
    input:
        cells=PAPER.cells("shapes"),
        experiments=PAPER.experiments("shapes"),
    output:
        figure=multiext("results/figures/figure6", *DRAWN),
    log:
        "results/logs/plot_regressions.log",
    conda:
        ENVIRONMENT
    params:
        **job("plot_regressions"),
    shell:
        LAUNCH


rule plot_cells:
    input:
        cells=lambda wildcards: PAPER.cells(FIGURE_DESIGNS[int(wildcards.number)]),
    output:
        figure=multiext("results/figures/figure{number}", *DRAWN),
    log:
        "results/logs/plot_cells/{number}.log",
    wildcard_constraints:
        number="|".join(map(str, FIGURE_DESIGNS)),
    conda:
        ENVIRONMENT
    params:
        **job("plot_cells", dict),
    shell:
        LAUNCH
