import os
import re
import subprocess

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--allow-file-access-from-files",
    # Chromium refuses to start as root with its sandbox.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
# A frame can be narrower than Chromium's smallest window.
_FRAME = """<iframe src="{page}" style="width:{width}px" onload="
const page = this.contentDocument;
page.querySelectorAll('details').forEach(part => part.open = true);
const root = page.documentElement, images = [...page.images];
document.title = [root.scrollWidth - root.clientWidth, images.filter(i => i.naturalWidth).length];
"></iframe>"""


def measure(page, width, folder):
    """How many pixels the page overflows sideways with all parts open, and how many images load."""
    frame = folder / "frame.html"
    frame.write_text(_FRAME.format(page=page.as_uri(), width=width))
    command = ["chromium", *_FLAGS, f"--user-data-dir={folder / 'profile'}", "--dump-dom", frame]
    shown = subprocess.run(command, capture_output=True, text=True, check=True, timeout=600).stdout
    return tuple(map(int, re.search(r"<title>(-?\d+),(\d+)</title>", shown).groups()))
