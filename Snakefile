# foldwise: how far can a cross-validation error be trusted? See docs/targets.md.

import sys
from pathlib import Path

HOME = Path(workflow.basedir)
if (HOME / "src").is_dir():
    sys.path.insert(0, str(HOME / "src"))

from foldwise.pipeline.config import check_work
from foldwise.pipeline.rules import FIGURE, LAUNCH, TABLE, job
from foldwise.pipeline.startup import start

CONFIG = start(workflow, HOME)
ENVIRONMENT = str(HOME / "envs/foldwise.yaml")


include: "workflow/rules/experiments.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/audit.smk"
include: "workflow/rules/bound.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/answers.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/coverage.smk"


DEFAULT = {
    "tables": TABLE_TARGETS,
    "figures": FIGURE_TARGETS,
    "audit": AUDIT_TARGETS,
    "bound": BOUND_TARGETS,
    "studies": STUDY_TARGETS,
    "datasets": DATASET_TARGETS,
}
OPTIONAL = {
    "learners": LEARNERS_TARGETS,
    "allocation": ALLOCATION_TARGETS,
    "coverage": COVERAGE_TARGETS,
}
TARGETS = DEFAULT | OPTIONAL
# What the default build makes, the manifest lists and the report shows.
ARTIFACTS = [path for name in (*DEFAULT, *CONFIG["optional_targets"]) for path in TARGETS[name]]
check_work(run for name, run in RUNS.items() if name.split("/")[0] not in OPTIONAL)


include: "workflow/rules/manifest.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.write_report.input,
        rules.write_report.output,


for target, files in TARGETS.items():

    rule:
        name:
            target
        input:
            files,
