from _start import running

import json

from foldwise.assessment.page import assessment_page
from foldwise.assessment.result import Assessment

with running(snakemake) as job:
    record = json.loads(job.inputs["assessment"].read_bytes())
    job.outputs[0].write_text(assessment_page(Assessment.from_dict(record)), encoding="utf-8")
