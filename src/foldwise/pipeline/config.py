"""The defaults, with a user's config laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jsonschema
import yaml


def load_config(home: Path, overlay: Mapping[str, Any]) -> dict[str, Any]:
    """The checked config. Each file in ``workflow/schemas`` describes some top-level keys."""
    config = _merge(yaml.safe_load((home / "config.yaml").read_bytes()), overlay)
    keys: dict[str, Any] = {}
    for path in sorted((home / "workflow/schemas").glob("*.yaml")):
        keys |= yaml.safe_load(path.read_bytes())
    jsonschema.validate(config, {"properties": keys, "additionalProperties": False})
    return config


def _merge(defaults: Any, overlay: Any) -> Any:
    if isinstance(defaults, Mapping) and isinstance(overlay, Mapping):
        return {**defaults, **{key: _merge(defaults.get(key), overlay[key]) for key in overlay}}
    return overlay
