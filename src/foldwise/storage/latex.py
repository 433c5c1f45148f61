"""Any text as LaTeX that plain pdflatex typesets, and never runs."""

import re
import unicodedata

_COMMANDS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
}
_MATHS = {
    "²": "^2",
    "₀": "_0",
    "±": r"\pm",
    "−": "-",
    "×": r"\times",
    "÷": r"\div",
    "·": r"\cdot",
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "√": r"\surd",
    "∞": r"\infty",
    "→": r"\to",
    "ε": r"\varepsilon",
} | dict(
    zip(
        "αβγδηθλμπρσ",
        [
            r"\alpha",
            r"\beta",
            r"\gamma",
            r"\delta",
            r"\eta",
            r"\theta",
            r"\lambda",
            r"\mu",
            r"\pi",
            r"\rho",
            r"\sigma",
        ],
        strict=True,
    )
)
_ESCAPES = (
    {char: "\\" + char for char in "&%$#_{}"}
    # After the end of a row, these two would be read as its arguments.
    | {char: "{" + char + "}" for char in "[*"}
    | {char: f"\\{command}{{}}" for char, command in _COMMANDS.items()}
    | {char: f"${maths}$" for char, maths in _MATHS.items()}
)
# What the default fonts have beyond ASCII: these, and letters with these accents.
_KNOWN = "ßæÆœŒøØłŁ½°–—‘’“”…"
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0303\u0308\u030a]|[CcNnRrSsZzEe]\u030c|[CcSs]\u0327")


def latex_text(text: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub(r"(?<![\w-])-(?=\.?\d)", "$-$", escaped)


def _character(char: str) -> str:
    if char in _ESCAPES:
        return _ESCAPES[char]
    accented = char < "\u0180" and _ACCENTED.fullmatch(unicodedata.normalize("NFD", char))
    if " " <= char <= "~" or char in _KNOWN or accented:
        return char
    # pdflatex stops at a character that its fonts lack; the CSV file keeps the original.
    return f"{{[}}U+{ord(char):04X}]"
