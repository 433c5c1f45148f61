"""Write the files in ``files/0.2.0``. Only the code of that release may run this: see README.md."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import samples
from sklearn.naive_bayes import GaussianNB

import foldwise

FOLDER = samples.FILES / "0.2.0"
LOSS = [[0, 1, 1], [2, 0, 1], [1, 1, 0]]
CONFIG = """datasets:
  plants:
    {file: plants.csv, target: kind, group: plot, quick: true, metric: [auc, error],
     learner: [sklearn.dummy.DummyClassifier, tree]}
"""


def main():
    Path("config.yaml").write_text(CONFIG)
    samples.save_plants(Path())
    subprocess.run([sys.executable, "-m", "foldwise", "run", "datasets"], check=True)
    shutil.copy("results/datasets/plants/assessment.json", FOLDER)

    table = samples.plants(120)
    x, y, quick = samples.features(table), table["kind"], {"quick": True, "n_jobs": 1}
    tree = foldwise.CVTreeClassifier(missing="surrogate", loss=LOSS).fit(x, y)
    tree.to_json(FOLDER / "tree.json")
    height, is_oak = x["height"].fillna(5), y == "oak"
    results = {
        "assessment": foldwise.assess("tree", x, y.mask(table["no"] == 0), **quick),
        "series": foldwise.assess("tree", x[["soil", "shaded"]], height, time="rows", **quick),
        "comparison": foldwise.compare(
            {"bayes": GaussianNB(), "tree": "tree"}, height.to_frame(), is_oak, **quick
        ),
        "predictions": foldwise.interval(is_oak, height / 10, metric=["roc_auc", "f1"]),
        "scores": foldwise.interval([0.8, 0.7, 0.9, 0.75], metric="auc"),
    }
    for name, value in (results | {"tree": tree}).items():
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(value))
    values = {name: samples.result_values(result) for name, result in results.items()}
    values |= {"tree": samples.tree_values(tree), "plan": foldwise.plan(0.03, error=0.1).to_dict()}
    text = json.dumps(samples.plain(values), ensure_ascii=False)
    (FOLDER / "values.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
