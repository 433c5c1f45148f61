"""Write the files in ``files/``. Only the released code may run this: see README.md."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import samples
from samples import FILES

import foldwise
from foldwise import bound
from foldwise.pipeline.config import load_config
from foldwise.pipeline.config_text import read_file


def save(name, values):
    text = json.dumps(samples.plain(values), indent=1, ensure_ascii=False)
    (FILES / name).write_text(text + "\n", encoding="utf-8")


def main(release):
    shutil.copy(FILES / "config.yaml", "config.yaml")
    samples.save_plants(Path())
    subprocess.run([sys.executable, "-m", "foldwise", "run"], check=True)
    shutil.copy("results/manifest.json", FILES)
    shutil.copy("results/datasets/plants/assessment.json", FILES)
    shutil.copy("results/experiments/circle_p0.1_train40_test40.parquet", FILES / "rows.parquet")

    table = samples.plants(120)
    x, y = samples.features(table), table["kind"]
    tree = foldwise.CVTreeClassifier(cv=bound.KFold(5, seed=2), class_weight={"oak": 2}).fit(x, y)
    assessment = foldwise.assess("tree", x, y.mask(table["no"] == 0), quick=True, n_jobs=1)
    designs = [
        bound.AllSplits(5),
        bound.Blocks(2, 3, seed=1),
        bound.KFold(3, 2, seed=2),
        bound.LeaveOneOut(),
        bound.RandomSplits(4, 2, seed=3),
        bound.SingleSplit(4, seed=4),
    ]
    for name, value in {"tree": tree, "designs": designs, "assessment": assessment}.items():
        (FILES / f"{name}.pickle").write_bytes(pickle.dumps(value))

    overlay = read_file(FILES / "config.yaml")
    values = {
        "tree": samples.tree_values(tree),
        "designs": samples.design_values(designs),
        "assessment": samples.assessment_values(assessment),
        "config as read": overlay,
        "config as loaded": load_config(release, overlay),
        "rows": pd.read_parquet(FILES / "rows.parquet").to_dict("list"),
    }
    save("values.json", values)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
