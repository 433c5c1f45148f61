"""Does the tree paper's linear law hold for other learners?"""

from foldwise.studies.grid.design import read_study
from foldwise.studies.grid.plan import estimates_file, law_steps, regression_steps
from foldwise.studies.study import Config, Step, Study

_QUESTION = "Does the law hold for other learners?"


def studies(config: Config) -> list[Study]:
    points, estimates = read_study("learners", config["learners"]), estimates_file("learners")
    function = "foldwise.studies.law.claims:findings"
    steps = [
        Step("summarise", "learners/findings", function, {"estimates": estimates}),
        *law_steps("learners", points),
        *regression_steps("learners", points, config["seed"]),
    ]
    description = "The tree paper's regressions, for learners other than the tree"
    return [Study("learners", steps, "learners", description, heading=_QUESTION)]
