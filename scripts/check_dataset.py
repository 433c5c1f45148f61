from _start import running

import json

from foldwise.assessment.result import Assessment
from foldwise.assessment.sentences import requirements
from foldwise.errors import InputError

with running(snakemake) as job:
    result = Assessment.from_dict(json.loads(job.inputs["assessment"].read_bytes()))
    if not result.passed:
        raise InputError(" ".join(requirements(result)))
    job.outputs[0].write_text("\n".join(requirements(result)) + "\n", encoding="utf-8")
