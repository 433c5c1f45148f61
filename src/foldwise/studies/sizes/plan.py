"""Which sample size do the tree paper's published values imply?

It follows the paper's own design, whatever the config's ``paper`` says.
"""

from dataclasses import asdict

from foldwise.learners.catalogue import TREE
from foldwise.studies.sizes.design import experiments_needed, published_series
from foldwise.studies.study import Case, Config, Step, Study, tabulated
from foldwise.studies.tree_paper.printed import printed

_STEPS = "foldwise.studies.sizes.steps"


def studies(config: Config) -> list[Study]:
    paper, seed, checks = printed(), config["seed"], config["sizes"]["checks"]
    needed = experiments_needed(published_series(paper["paper"]), **config["sizes"])
    procedures = {
        setting: setting.procedure(TREE, paper["folds"], seed, fold_trees=True)
        for setting in needed
    }
    cases = [Case(s.name, procedures[s], count, asdict(s)) for s, count in needed.items()]
    rows, reading = {"experiments": "sizes/experiments.parquet"}, {"reading": config["reading"]}
    steps = [
        tabulated("sizes/experiments", cases, is_listed=False),
        Step("plot", "audit/sizes", f"{_STEPS}:sizes", rows, reading),
        Step(
            "summarise", "audit/sizes_check", f"{_STEPS}:check", rows, reading | {"checks": checks}
        ),
        Step("summarise", "audit/candidates", f"{_STEPS}:candidates", rows, {"seed": seed}),
    ]
    return [Study("sizes", steps, "sizes", "The sample sizes that the tree paper's values imply.")]
