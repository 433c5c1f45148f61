# Where the tree paper's numbers and claims hold, under both readings.


rule audit_paper:
    input:
        cells=PAPER.all_regressions(CELLS),
        summaries=PAPER.all_regressions(SUMMARIES),
    output:
        cells="results/audit/cells.csv",
        agreement=multiext("results/audit/agreement", *TABLE),
        claims=multiext("results/audit/claims", ".csv", ".md"),
        errata=multiext("results/audit/errata", ".csv", ".md"),
        deviation=multiext("results/audit/deviation", *TABLE),
    log:
        "results/logs/audit_paper.log",
    conda:
        ENVIRONMENT
    params:
        **job("audit_paper"),
    shell:
        LAUNCH


rule plot_forest:
    input:
        audit="results/audit/cells.csv",
    output:
        figure=multiext("results/audit/forest", *FIGURE, ".txt"),
    log:
        "results/logs/plot_forest.log",
    conda:
        ENVIRONMENT
    params:
        **job("plot_forest", {"reading": CONFIG["reading"]}),
    shell:
        LAUNCH


AUDIT_TARGETS = [*rules.audit_paper.output, *rules.plot_forest.output]
