"""The parts of an answer. Each renders as text for a terminal, or as HTML with all text escaped."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd
from markupsafe import Markup

from foldwise.wording import wrap

_MOST_ROWS_AS_TEXT = 10


class Block:
    def text(self) -> str:
        return ""

    def html(self) -> Markup:
        raise NotImplementedError


@dataclass(frozen=True)
class Paragraph(Block):
    """A ``lead`` stands before it in bold or, as text, on one line that a script can find."""

    words: str
    lead: str = ""

    def text(self) -> str:
        return f"{self.lead}\n{wrap(self.words)}".strip()

    def html(self) -> Markup:
        if self.lead:
            return Markup('<p class="lead"><strong>{}</strong> {}</p>').format(
                self.lead, self.words
            )
        return Markup("<p>{}</p>").format(self.words) if self.words else Markup()


@dataclass(frozen=True)
class Bullets(Block):
    title: str
    items: Sequence[str]
    are_alerts: bool = False

    def text(self) -> str:
        lines = [wrap(item, "  - ", "    ") for item in self.items]
        return "\n".join([self.title, *lines]) if lines else ""

    def html(self) -> Markup:
        if self.are_alerts or not self.items:
            return Markup().join(Markup('<p class="warning">{}</p>').format(x) for x in self.items)
        items = Markup().join(Markup("<li>{}</li>").format(item) for item in self.items)
        return Markup("<h3>{}</h3><ul>{}</ul>").format(self.title, items)


@dataclass(frozen=True)
class Table(Block):
    """As text, the ``prose`` columns go on lines beneath each row, and a long table is cut."""

    rows: pd.DataFrame
    caption: str = ""
    stack: bool = True
    prose: Sequence[str] = ()
    is_cut: bool = False

    def text(self) -> str:
        shown = self.rows[:_MOST_ROWS_AS_TEXT] if self.is_cut else self.rows
        aligned = shown.drop(columns=self.prose, errors="ignore")
        cells = [list(aligned), *aligned.to_numpy().tolist()]
        first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
        prose: list[list[str]] = [[], *shown.drop(columns=aligned.columns).to_numpy().tolist()]
        lines = []
        for (name, *numbers), sentences in zip(cells, prose, strict=True):
            padded = (cell.rjust(width) for cell, width in zip(numbers, widths, strict=True))
            lines.append(f"  {name:{first}}  {'  '.join(padded)}".rstrip())
            if sentences:
                lines.append(wrap(" ".join(sentences), " " * 6, " " * 6))
        more = f"And {len(self.rows) - len(shown):,} more. " if len(shown) < len(self.rows) else ""
        return "\n".join([*lines, wrap(more + self.caption, "  ", "  ")]).rstrip()

    def html(self) -> Markup:
        from foldwise.output.page import table  # matplotlib is slow to load.

        return table(self.rows, self.caption, self.stack)


@dataclass(frozen=True)
class Picture(Block):
    draw: Callable[[], Any]
    caption: str

    def html(self) -> Markup:
        from foldwise.output.page import figure

        return figure(self.draw(), self.caption)


@dataclass(frozen=True)
class Preformatted(Block):
    lines: str

    def html(self) -> Markup:
        return Markup('<pre tabindex="0">{}</pre>').format(self.lines)


@dataclass(frozen=True)
class Section(Block):
    """Nothing is shown of one that has no blocks."""

    title: str
    blocks: Sequence[Block]
    look: Literal["heading", "subheading", "folded", "columns"] = "heading"

    def html(self) -> Markup:
        frame = {
            "heading": "<h2>{}</h2>\n{}",
            "subheading": "<h3>{}</h3>\n{}",
            "folded": "<details><summary>{}</summary>\n{}\n</details>",
            "columns": '<div class="columns">{}{}</div>',
        }[self.look]
        body = as_html(self.blocks)
        return Markup(frame).format(self.title, body) if body else body


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, (block.text() for block in blocks)))


def as_html(blocks: Iterable[Block]) -> Markup:
    return Markup("\n").join(filter(None, (block.html() for block in blocks)))


def as_page(title: str, blocks: Iterable[Block], seed: int | None = None) -> str:
    from foldwise.output.page import render_page

    return render_page("output/blocks.html", title=title, body=as_html(blocks), seed=seed)
