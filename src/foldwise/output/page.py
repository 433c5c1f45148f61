"""The base of every HTML page: one self-contained file for a screen, a phone or a printer.

A page's template extends ``page.html``, fills the blocks ``title`` and ``content``, and may call
`figure` and `table`. Everything it is given is escaped, so a user's text stays text.
"""

from base64 import b64encode
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from foldwise import __version__
from foldwise.output.style import WIDTH, render
from foldwise.output.tables import are_words, cell_texts

_MEDIA_TYPES = {".png": "image/png", ".svg": "image/svg+xml"}
# CSS pixels per inch of a figure. Below the least its labels are illegible, so it scrolls instead.
_USUAL_SCALE, _LEAST_SCALE = 120, 65


def render_page(template: str, **context: object) -> str:
    """The page that ``template``, a path in the foldwise package, makes of ``context``."""
    environment = Environment(
        loader=PackageLoader("foldwise", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(figure=figure, table=table, version=__version__)
    return environment.get_template(template).render(**context)


def figure(image: Figure | Path, caption: str, alt: str = "") -> Markup:
    """A figure, or a PNG or SVG file of full text width, embedded above its caption."""
    if isinstance(image, Figure):
        suffix, content, inches = ".svg", render(image, "svg"), image.get_figwidth()
    else:
        suffix, content, inches = image.suffix, image.read_bytes(), WIDTH
    return Markup(
        '<figure><div class="scroll" tabindex="0"><img alt="{}" '
        'style="max-width:{:.0f}px;min-width:{:.0f}px" src="data:{};base64,{}"></div>'
        "<figcaption>{}</figcaption></figure>"
    ).format(
        alt or caption,
        inches * _USUAL_SCALE,
        inches * _LEAST_SCALE,
        _MEDIA_TYPES[suffix],
        b64encode(content).decode(),
        caption,
    )


def table(rows: pd.DataFrame, caption: str = "", stack: bool = False) -> Markup:
    """A table without its index. On a phone it scrolls or, with ``stack``, shows a card a row."""
    names, *cells = texts = cell_texts(rows)
    kinds = ["words" if is_words else "number" for is_words in are_words(texts)]
    header = Markup().join(
        Markup('<th scope="col" class="{}">{}</th>').format(kind, name)
        for kind, name in zip(kinds, names, strict=True)
    )
    body = Markup("\n").join(
        Markup("<tr>{}</tr>").format(
            Markup().join(
                Markup('<td class="{}" data-label="{}">{}</td>').format(kind, name, text)
                if stack
                else Markup('<td class="{}">{}</td>').format(kind, text)
                for kind, name, text in zip(kinds, names, row, strict=True)
            )
        )
        for row in cells
    )
    return Markup(
        '<figure>{}<div class="scroll" tabindex="0"><table{}>'
        "<thead><tr>{}</tr></thead><tbody>\n{}\n</tbody></table></div></figure>"
    ).format(
        Markup("<figcaption>{}</figcaption>").format(caption) if caption else "",
        Markup(' class="stack"' if stack else ""),
        header,
        body,
    )
