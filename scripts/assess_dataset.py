from _start import running

import json

from foldwise.assessment.files import assess_file
from foldwise.entries import user_path

with running(snakemake) as job:
    options = job.settings | {"n_jobs": job.threads, "details": True, "interface": "config"}
    record = assess_file(user_path(options["file"]), options).to_dict()
    job.outputs[0].write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
