"""Trees whose names, levels and classes hold all that SQL and JSON find awkward."""

import numpy as np
import pandas as pd

from foldwise import CVTreeClassifier, CVTreeRegressor

NAME, SIZES = 'it\'s "odd"; --', ["S", "M", "L", "XL"]
LABELS = np.array(["o'clock", 'say "no"', "\\'); DROP TABLE t; --"])
KINDS = ("a'b", "AA", 'c"d', "é\\", "aa", "e\\", "", "\\n%s")


def draw(seed, kinds=KINDS):
    rng = np.random.default_rng(seed)
    level = rng.random(300)
    near = (level + rng.normal(0, 0.2, (4, 300))).clip(0, 0.999)
    frame = pd.DataFrame(
        {
            NAME: level / 3,
            "select": np.array(kinds)[(near[0] * len(kinds)).astype(int)],
            "size": pd.Categorical.from_codes((near[1] * 4).astype(int), SIZES, ordered=True),
            "flag": pd.array(near[2] > 0.5, "boolean"),
            "count": -(near[3] * 9).round(),
        }
    )
    return frame.mask(rng.random(frame.shape) < 0.25), near.mean(axis=0)


def odd_tree(kind):
    x, y = draw(0)
    if kind == "regression":
        return CVTreeRegressor(cv=3).fit(x, y).prune(0)
    options = {"missing": kind, "ordered": True, "class_weight": {LABELS[0]: 2}}
    return (
        CVTreeClassifier(loss=1 - np.eye(3), **options).fit(x, LABELS[(3 * y).astype(int)]).prune(0)
    )


def new_rows():
    x = draw(1, (*KINDS, "unseen", "Aa"))[0]
    return x.assign(size=x["size"].astype(object).mask(x.index % 9 == 0, "XXL"))
