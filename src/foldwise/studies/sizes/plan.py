"""Which sample size do the tree paper's published values imply?

It follows the paper's own design, whatever the config's ``paper`` says.
"""

from dataclasses import asdict

from foldwise.learners.catalogue import TREE
from foldwise.studies.sizes.design import experiments_needed
from foldwise.studies.study import Case, Config, Step, Study, tabulated
from foldwise.studies.tree_paper.design import printed

_HOME = "foldwise.studies.sizes"


def studies(config: Config) -> list[Study]:
    seed, reading, cases = config["seed"], {"reading": config["reading"]}, []
    for setting, count in experiments_needed(**config["sizes"]).items():
        procedure = setting.procedure(TREE, printed()["folds"], seed, fold_trees=True)
        cases.append(Case(setting.name, procedure, count, asdict(setting)))
    rows = {"experiments": "sizes/experiments.parquet"}
    checks = reading | {"checks": config["sizes"]["checks"]}
    steps = [
        tabulated("sizes/experiments", cases, is_listed=False),
        Step("plot", "audit/sizes", f"{_HOME}.tables:sizes", rows, reading),
        Step("summarise", "audit/sizes_check", f"{_HOME}.tables:check", rows, checks),
        Step("summarise", "audit/candidates", f"{_HOME}.candidates:exhibit", rows, {"seed": seed}),
    ]
    return [Study("sizes", steps, "sizes", "The sample sizes that the tree paper's values imply.")]
