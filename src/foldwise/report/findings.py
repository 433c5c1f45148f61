"""The one report: what reproduces, what does not, and why."""

import json
from pathlib import Path

import yaml

from foldwise.bound.studies.claims import OWN_CLAIM
from foldwise.paper.design import READINGS
from foldwise.paper.tables import LAYOUTS, load_cells
from foldwise.report import verdicts
from foldwise.report.comparison import compare
from foldwise.report.exhibits import exhibits
from foldwise.report.page import render_page
from foldwise.storage.tables import load_table

_OPTIONAL = {
    "learners": "Does the law hold for other learners?",
    "allocation": "How should the points be split?",
    "coverage": "Do the intervals of foldwise assess cover?",
}


def findings(manifest_path: Path, files: list[Path], cell_files: list[Path]) -> tuple[str, str]:
    """The page for a build that made ``files``, and its verdict in two lines."""
    results, manifest = manifest_path.parent, json.loads(manifest_path.read_bytes())
    config = manifest["config"]
    cells, audit = load_cells(*cell_files), load_cells(results / "audit/cells.csv")
    tree, bound = (load_table(results / name / "claims.csv") for name in ("audit", "bound"))
    readings = sorted(READINGS, key=lambda reading: reading != config["reading"])
    printed = bound[bound["claim"] != OWN_CLAIM]
    lead = {
        "Tree paper": f"{verdicts.reproduction(audit)} {verdicts.tally(tree)}",
        "Bound paper": f"{verdicts.tally(printed)} {verdicts.failures(printed)}".strip(),
    }
    page = render_page(
        "findings.html",
        lead=lead,
        misses=verdicts.misses(audit, cells),
        tree_claims=tree.to_dict("records"),
        bound_claims=bound.to_dict("records"),
        titles={number: layout.title for number, layout in LAYOUTS.items()},
        comparisons={n: [compare(n, name, cells, audit) for name in readings] for n in LAYOUTS},
        bound_errata=load_table(results / "bound/errata.csv"),
        items=lambda folder: exhibits(files, results / folder),
        optional={name: _OPTIONAL[name] for name in config["optional_targets"]},
        datasets={
            name: json.loads((results / "datasets" / name / "assessment.json").read_bytes())
            for name in config["datasets"]
        },
        manifest=manifest,
        config_text=yaml.safe_dump(config, sort_keys=False, default_flow_style=None),
    )
    return page, "".join(f"{paper}: {text}\n" for paper, text in lead.items())
