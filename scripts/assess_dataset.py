from _start import running

import json
from pathlib import Path

from foldwise.assessment.files import assess_file

with running(snakemake) as job:
    options = job.settings | {"n_jobs": job.threads, "details": True, "interface": "config"}
    record = assess_file(Path(options["file"]).expanduser(), options).to_dict()
    job.outputs[0].write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
