"""A user's cells as lines of CSV: unchanged, unless a spreadsheet would run one as a formula."""

import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"^\s*[=@+-]"
_HARMLESS = (  # a dash, or a number in any spelling and with any unit
    r"^\s*[+-](-*|(?i:inf|infinity)|\p{Sc}? ?[\d.,:'’\pZ]*\d[.,]?([eE][+-]?\d+)?"
    r"\pZ?([%\p{Sc}]|[°\pL][\pL/²³]{0,11})?)\s*$"
)


def csv_lines(columns: list[pa.Array]) -> bytes:
    """Each column holds text, with null for a gap."""
    cells = [_field(column.cast(pa.string()).fill_null("")) for column in columns]
    lines = pc.binary_join_element_wise(*cells, ",").to_pylist()
    return "".join(line + "\n" for line in lines).encode()


def _field(text: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(text, r"[^\d.-]|.-")).as_py():
        return text
    is_formula = pc.match_substring_regex(text, _FORMULA)
    if pc.any(is_formula).as_py():
        is_formula = pc.and_not(is_formula, pc.match_substring_regex(text, _HARMLESS))
        text = pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, '[",\r\n]'), quoted, text)
