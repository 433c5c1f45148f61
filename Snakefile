# foldwise: how far can a cross-validation error be trusted? See docs/targets.md.

import sys
from pathlib import Path

HOME = Path(workflow.basedir)
if (HOME / "src").is_dir():
    sys.path.insert(0, str(HOME / "src"))

from snakemake.settings.types import DeploymentMethod

from foldwise.pipeline.config import load_config
from foldwise.pipeline.rules import FIGURE, LAUNCH, TABLE, job, prepare_launch

CONFIG = load_config(HOME, config)
ENVIRONMENT = str(HOME / "envs/foldwise.yaml")
prepare_launch(HOME, DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method)


include: "workflow/rules/experiments.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/coverage.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/audit.smk"


rule all:
    default_target: True
    input:
        TABLE_TARGETS,
        FIGURE_TARGETS,
        AUDIT_TARGETS,


rule tables:
    input:
        TABLE_TARGETS,


rule coverage:
    input:
        COVERAGE_TARGETS,


rule figures:
    input:
        FIGURE_TARGETS,


rule audit:
    input:
        AUDIT_TARGETS,
