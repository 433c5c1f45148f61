"""The design and the values that the paper prints."""

from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML


@cache
def printed() -> dict[str, Any]:
    return YAML(typ="safe", pure=True).load(Path(__file__).with_suffix(".yaml"))
