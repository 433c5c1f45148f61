import pandas as pd

from foldwise.pipeline.job import Job
from foldwise.storage.tables import save_table
from foldwise.study.samples import draw_samples
from foldwise.study.setting import Setting


def main(job: Job) -> None:
    """The first experiment of each setting, a row for each point."""
    parts = []
    for setting in (Setting(**values) for values in job.settings["settings"]):
        data = next(draw_samples(setting, job.settings["seed"], range(1)))
        for name, x, y in (
            ("training", data.x_train, data.y_train),
            ("test", data.x_test, data.y_test),
        ):
            points = {"x1": x[0, :, 0], "x2": x[0, :, 1], "label": y[0]}
            parts.append(pd.DataFrame({"problem": setting.problem, "set": name, **points}))
    save_table(pd.concat(parts), job.output("points"))
