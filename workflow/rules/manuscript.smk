# The replication article. Its macros and tables need no LaTeX, and serve other papers too.


rule macros:
    """Every number of the article as a LaTeX macro, and its tables."""
    input:
        unpack(lambda _: PLAN.inputs("manuscript/macros")),
    output:
        "results/manuscript/macros.tex",
        expand("results/manuscript/table{number}.tex", number=range(1, 7)),
        expand("results/manuscript/{paper}_claims.tex", paper=["tree", "bound"]),
    log:
        "results/logs/macros.log",
    localrule: True
    conda:
        PLAN.environment
    params:
        job=lambda _, output: PLAN.job("manuscript/macros"),
    script:
        PLAN.script("write_macros.py")


rule manuscript:
    """The replication article. It needs LaTeX."""
    input:
        unpack(lambda _: PLAN.inputs("manuscript/manuscript")),
    output:
        report("results/manuscript/manuscript.pdf", category="findings"),
        "results/manuscript/manuscript.tex",
        "results/manuscript/references.bib",
    log:
        "results/logs/manuscript.log",
    localrule: True
    conda:
        PLAN.environment
    params:
        job=lambda _, output: PLAN.job("manuscript/manuscript"),
    script:
        PLAN.script("typeset_manuscript.py")
