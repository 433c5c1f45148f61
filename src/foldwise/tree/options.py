"""Checks on the options that the batch and the estimator share."""

from foldwise.checks import count
from foldwise.errors import InputError
from foldwise.tree.engine.layout import Settings

_NO_LIMIT = 2**31


def whole_number(name: str, value: object, least: int) -> int:
    """``value`` as an int, capped where no data could tell the difference."""
    return min(count(value, name, least), _NO_LIMIT)


def _is_second(name: str, value: object, first: str, second: str) -> bool:
    if not isinstance(value, str) or value not in (first, second):
        raise InputError(f"{name} must be {first!r} or {second!r}, not {value!r}.")
    return value == second


def uses_one_se(rule: object) -> bool:
    return _is_second("rule", rule, "min", "1se")


def growth_settings(
    criterion: object, max_depth: object, min_samples_split: object, min_samples_leaf: object
) -> Settings:
    return Settings(
        entropy=_is_second("criterion", criterion, "gini", "entropy"),
        max_depth=_NO_LIMIT if max_depth is None else whole_number("max_depth", max_depth, 1),
        min_samples_split=whole_number("min_samples_split", min_samples_split, 2),
        min_samples_leaf=whole_number("min_samples_leaf", min_samples_leaf, 1),
    )
