"""A job puts this folder on PYTHONPATH, so that every Python that it starts joins its recording."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

usual = [path for path in sys.path if path != str(Path(__file__).parent)]
prefix, *arguments = json.loads(os.environ.get("FOLDWISE_RECORDING", '[""]'))
# The Python of another environment is just another program.
if prefix == sys.prefix:
    sys.path[:] = [str(Path(__file__).parents[3]), *usual]
    from foldwise.build.recording import Recording

    Recording(*arguments)
sys.path[:] = usual
# The site's own module of this name must still run.
this_module = sys.modules.pop(__name__)
with suppress(ImportError):
    import sitecustomize  # noqa: F401
sys.modules.setdefault("sitecustomize", this_module)
