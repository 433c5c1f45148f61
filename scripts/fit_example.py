import numpy as np
from sklearn.model_selection import PredefinedSplit

from foldwise.pipeline.job import Job
from foldwise.storage.tables import load_table, save_table
from foldwise.tree.estimator import CVTreeClassifier


def main(job: Job) -> None:
    """The first shape's tree, with the folds that the simulation gives it."""
    points = load_table(job.input("points"))
    rows = points[(points["problem"] == points["problem"][0]) & (points["set"] == "training")]
    folds = PredefinedSplit(np.arange(len(rows)) % job.settings["folds"])
    tree = CVTreeClassifier(cv=folds).fit(rows[["x1", "x2"]], rows["label"])
    save_table(tree.frontier_, job.output("frontier"))
    save_table(tree.cv_curve_, job.output("cv_curve"))
