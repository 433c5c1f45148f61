"""Every script imports this first, so that all that it loads afterwards is recorded."""

import signal
import sys
from functools import partial
from pathlib import Path

# Ctrl-C ends the job at once, even inside compiled code. The run removes its scratch files.
if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
# A checkout's package must win over an installed one.
if (sources := Path(__file__).resolve().parents[1] / "src").is_dir():
    sys.path.insert(0, str(sources))

from foldwise.build.interpreter import collect_garbage_rarely
from foldwise.build.recording import Recording

collect_garbage_rarely()
recording = Recording()

from foldwise.build import job

running = partial(job.running, recording)
