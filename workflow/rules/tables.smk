# The tree paper's regressions and tables.

from foldwise.paper.design import DESIGNS, READINGS, TABLE_DESIGNS
from foldwise.pipeline.paper import CELLS, SUMMARIES, PaperPlan

PAPER = PaperPlan(CONFIG)
RUNS.update(PAPER.runs())
TABLE_TARGETS = expand("results/tables/table{number}{kind}", number=TABLE_DESIGNS, kind=TABLE)


rule regress_cells:
    input:
        experiments=lambda wildcards: PAPER.experiments(wildcards.design, wildcards.reading),
    output:
        cells=CELLS,
        summaries=SUMMARIES,
    log:
        "results/logs/regress_cells/{reading}/{design}.log",
    wildcard_constraints:
        reading="|".join(READINGS),
        design="|".join(DESIGNS),
    conda:
        ENVIRONMENT
    params:
        **job("regress_cells", lambda wildcards: PAPER.settings(**wildcards)),
    shell:
        LAUNCH


rule make_table:
    input:
        cells=lambda wildcards: PAPER.cells(TABLE_DESIGNS[int(wildcards.number)]),
    output:
        table=multiext("results/tables/table{number}", *TABLE),
    log:
        "results/logs/make_table/{number}.log",
    wildcard_constraints:
        number="[1-6]",
    conda:
        ENVIRONMENT
    params:
        **job("make_table", dict),
    shell:
        LAUNCH
