"""The one report: what reproduces, what does not, and why."""

import io
import json
from pathlib import Path

from ruamel.yaml import YAML

from foldwise.output.page import render_page
from foldwise.output.tables import load_table
from foldwise.studies.bound_paper.claims import OWN_CLAIM
from foldwise.studies.report import verdicts
from foldwise.studies.report.comparison import compare
from foldwise.studies.report.exhibits import items
from foldwise.studies.tree_paper.design import READINGS
from foldwise.studies.tree_paper.published import with_published
from foldwise.studies.tree_paper.tables import LAYOUTS, load_cells


def findings(
    manifest_path: Path, files: list[Path], cell_files: list[Path], headings: dict[str, str]
) -> tuple[str, str]:
    """The page for a build that made ``files``, and its verdict in two lines."""
    results, manifest = manifest_path.parent, json.loads(manifest_path.read_bytes())
    config = manifest["config"]
    cells, audit = with_published(load_cells(*cell_files)), load_cells(results / "audit/cells.csv")
    tree, bound = (load_table(results / name / "claims.csv") for name in ("audit", "bound"))
    readings = sorted(READINGS, key=lambda reading: reading != config["reading"])
    printed = bound[bound["claim"] != OWN_CLAIM]
    lead = {
        "Tree paper": f"{verdicts.reproduction(audit)} {verdicts.tally(tree)}",
        "Bound paper": f"{verdicts.printed_bound(printed)} {verdicts.tally(printed)}",
    }
    page = render_page(
        "studies/report/findings.html",
        answer=verdicts.answer(load_table(results / "bound/trust.csv"), config["folds"]),
        lead={paper: text[0].upper() + text[1:] for paper, text in lead.items()},
        tree_claims=tree.to_dict("records"),
        bound_claims=printed.to_dict("records"),
        own_claims=bound.drop(printed.index).to_dict("records"),
        titles={number: layout.title for number, layout in LAYOUTS.items()},
        comparisons={n: [compare(n, name, cells) for name in readings] for n in LAYOUTS},
        items=lambda folder: items(files, results / folder),
        headings=headings,
        datasets={
            name: json.loads((results / "datasets" / name / "assessment.json").read_bytes())
            for name in config["datasets"]
        },
        manifest=manifest,
        config_text=_as_yaml(config),
    )
    return page, "".join(f"{paper}: {text}\n" for paper, text in lead.items())


def _as_yaml(config: dict[str, object]) -> str:
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.representer.sort_base_mapping_type_on_output = False
    writer.dump(config, text)
    return text.getvalue()
