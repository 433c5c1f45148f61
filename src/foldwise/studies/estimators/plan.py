"""Which estimator of the error to use, and how far to trust it."""

from foldwise.studies.grid.comparison import read_comparison
from foldwise.studies.grid.design import read_study
from foldwise.studies.grid.plan import comparison_steps
from foldwise.studies.study import Config, Step, Study


def studies(config: Config) -> list[Study]:
    design = config["estimators"]
    shared = {key: value for key, value in design.items() if key != "settings"}
    points = [
        point
        for at, entry in enumerate(design["settings"])
        for point in read_study(f"estimators.settings[{at}]", shared | entry)
    ]
    comparison = read_comparison("estimators", design, points, config["seed"])
    table, level = {"estimators": "estimators/estimators.csv"}, {"level": design["level"]}
    guide = Step("plot", "estimators/guide", f"{__package__}.guide:guide", table, level)
    steps = [guide, *comparison_steps("estimators", comparison)]
    return [Study("estimators", steps, "estimators", "Which estimator of the error to use.")]
