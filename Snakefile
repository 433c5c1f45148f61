# foldwise: how far can a cross-validation error be trusted? See docs/reference/targets.md.

import sys
from pathlib import Path

if (SOURCES := Path(workflow.snakefile).parent / "src").is_dir():
    sys.path.insert(0, str(SOURCES))

from foldwise.build.interpreter import collect_garbage_rarely, ignore_bytecode

collect_garbage_rarely()
ignore_bytecode()

from foldwise import Planner

PLAN = Planner(workflow, config)


include: "workflow/rules/experiments.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/manuscript.smk"
include: "workflow/rules/report.smk"


onstart:
    PLAN.start()


onsuccess:
    PLAN.finish()


rule all:
    """The default build: both papers, your studies and data sets, the manifest and the report."""
    default_target: True
    input:
        expand("results/{file}", file=PLAN.artifacts),
        rules.manifest.output,
        rules.report.output,


for target, study in PLAN.targets.items():

    rule:
        name:
            target
        input:
            expand("results/{file}", file=study.files),

    getattr(rules, target).rule.docstring = study.description
