"""The replication article. Its macros and tables need no LaTeX, and serve other papers too."""

from foldwise.studies.manuscript.typeset import latex_version
from foldwise.studies.report.manifest import versions
from foldwise.studies.study import Config, Step, Study
from foldwise.studies.tree_paper.design import TABLE_DESIGNS
from foldwise.studies.tree_paper.plan import regression_files

_AUDIT = "cells claims decomposition geometry sizes sizes_check misses candidates"
_BOUND = "claims tails tradeoff trust"
_PARTS = "macros", *(f"table{number}" for number in TABLE_DESIGNS), "tree_claims", "bound_claims"
_SHOWN = (
    *("audit/agreement.tex", "audit/decomposition.tex", "audit/errata.tex", "audit/geometry.tex"),
    *("audit/sizes.tex", "audit/candidates.tex", "audit/misses.tex", "bound/errata.tex"),
    *("audit/sizes.pdf", "bound/tails.pdf", "bound/trust.pdf"),
    *("figures/figure6.pdf", "figures/figure7.pdf"),
)


def studies(config: Config) -> list[Study]:
    regressions = regression_files(config)
    macros = Step(
        "macros",
        "manuscript/macros",
        inputs={
            "audit": [f"audit/{name}.csv" for name in _AUDIT.split()],
            "bound": [f"bound/{name}.csv" for name in _BOUND.split()],
            "cell_files": regressions["cells"],
            "summaries": regressions["summaries"],
        },
        settings={key: config[key] for key in ("seed", "experiments", "folds", "reading", "sizes")}
        | {"versions": versions()},
        files=[f"manuscript/{name}.tex" for name in _PARTS],
    )
    article = Step(
        "manuscript",
        "manuscript/manuscript",
        inputs={"parts": [*macros.outputs, *_SHOWN]},
        settings={"latex": latex_version()},
        files=[
            f"manuscript/{name}" for name in ("manuscript.pdf", "manuscript.tex", "references.bib")
        ],
    )
    return [Study("manuscript", [macros, article])]
