"""The page of one assessment, made from its record alone."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from foldwise.assessment import text
from foldwise.assessment.text import Record
from foldwise.plots.assessment import plot_intervals, plot_learning_curve
from foldwise.plots.tree import plot_cv_curve
from foldwise.report.page import render_page


def assessment_page(record: Record) -> str:
    return render_page(
        "assessment.html",
        record=record,
        text=text,
        plot_intervals=plot_intervals,
        learning_curve=plot_learning_curve(record),
        class_table=_class_table(record),
        cv_curve=_cv_curve,
        dropped=pd.DataFrame(record["dropped"].items(), columns=["Left out", "Reason"]),
    )


def _class_table(record: Record) -> pd.DataFrame | None:
    classes = record["classes"]
    if not classes:
        return None
    commonest = max(classes, key=classes.get)
    columns = [("Class", [*classes, "All classes"]), ("Rows", [*classes.values(), record["rows"]])]
    errors = [
        (one["learner"], [*one["class_errors"].values(), one["cv_error"]])
        for one in text.learners(record)
    ]
    errors.append(
        ("Baseline", [*(float(name != commonest) for name in classes), record["baseline"]])
    )
    columns += [(name, [text.amount(record, rate) for rate in rates]) for name, rates in errors]
    return pd.concat([pd.Series(values, name=name) for name, values in columns], axis=1)


def _cv_curve(tree: Record) -> Figure:
    curve = pd.DataFrame(tree["cv_curve"])
    curve["alpha_to"] = curve["alpha_from"].shift(-1, fill_value=np.inf)
    return plot_cv_curve(
        SimpleNamespace(cv_curve_=curve, alpha_=tree["alpha"], n_leaves_=tree["leaves"])
    )
