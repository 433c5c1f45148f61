# foldwise: how far can a cross-validation error be trusted? See docs/targets.md.

import sys
from pathlib import Path

HOME = Path(workflow.basedir)
if (HOME / "src").is_dir():
    sys.path.insert(0, str(HOME / "src"))

from foldwise.pipeline.rules import FIGURE, LAUNCH, TABLE, job
from foldwise.pipeline.startup import start

CONFIG = start(workflow, HOME)
ENVIRONMENT = str(HOME / "envs/foldwise.yaml")


include: "workflow/rules/experiments.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/coverage.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/audit.smk"
include: "workflow/rules/bound.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/answers.smk"


# What the default build makes, and the manifest lists.
ARTIFACTS = [
    *TABLE_TARGETS,
    *FIGURE_TARGETS,
    *AUDIT_TARGETS,
    *BOUND_TARGETS,
    *DATASET_TARGETS,
    *STUDY_TARGETS,
]


include: "workflow/rules/manifest.smk"


rule all:
    default_target: True
    input:
        MANIFEST,
        ARTIFACTS,


rule tables:
    input:
        TABLE_TARGETS,


rule coverage:
    input:
        COVERAGE_TARGETS,


rule datasets:
    input:
        DATASET_TARGETS,


rule figures:
    input:
        FIGURE_TARGETS,


rule audit:
    input:
        AUDIT_TARGETS,


rule bound:
    input:
        BOUND_TARGETS,


rule studies:
    input:
        STUDY_TARGETS,


rule learners:
    input:
        LEARNERS_TARGETS,


rule allocation:
    input:
        ALLOCATION_TARGETS,
