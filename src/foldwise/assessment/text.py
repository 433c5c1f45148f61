"""An assessment's record in words and tables, for a terminal, a notebook and the page."""

import textwrap
from html import escape
from typing import Any

import pandas as pd

from foldwise.assessment.names import METHODS
from foldwise.assessment.wording import count, quote

Record = dict[str, Any]
_WIDTH = 88


def amount(record: Record, value: float | None) -> str:
    """An error as a percentage or, for squared error, to four digits."""
    if value is None:
        return ""
    if record["loss"] == "squared":
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
    return f"{value:.2%}" if 5e-5 < abs(value) < 0.01 else f"{value:.1%}"


def span(record: Record, interval: list[float] | None) -> str:
    return " to ".join(amount(record, end) for end in interval) if interval else "none"


def level(record: Record) -> str:
    return f"{100 * record['level']:.10g}%"


def learner_title(name: str) -> str:
    return "the CV-pruned tree" if name == "tree" else name


def headline(record: Record) -> str:
    kind = "error" if record["loss"] == "zero-one" else "mean squared error"
    return (
        f"The {kind} of {learner_title(record['learner'])} on new rows is about "
        f"{amount(record, record['error'])} ({level(record)} interval: "
        f"{span(record, record['interval'])})."
    )


def context(record: Record) -> list[str]:
    """Sentences on the baseline, the data, and what was chosen for the user."""
    classes = record["classes"]
    guess = (
        f"the commonest class, {quote(max(classes, key=classes.get))}," if classes else "the mean"
    )
    facts = [count(record["rows"], "row"), count(len(record["features"]), "feature")]
    facts += [count(len(classes), "class", "classes")] if classes else []
    if record["groups"]:
        by = f" by {quote(record['group'])}" if record.get("group") else ""
        facts.append(f"{count(record['groups'], 'group')}{by}")
    if record.get("missing_cells"):
        facts.append(count(record["missing_cells"], "missing value"))
    data = f"Data: {', '.join(facts)}."
    if "target" in record:
        chosen = (
            ", the last column (change it with --target)" if record["target_is_default"] else ""
        )
        data += f" Target: {quote(record['target'])}{chosen}."
    return [
        f"Always predicting {guess} gives {amount(record, record['baseline'])}. "
        f"Plain 5-fold CV gives {amount(record, record['cv_error'])}, as the mean of "
        f"{count(record['repeats'], 'repeat')}{' (quick mode)' if record['quick'] else ''}.",
        data,
    ]


def methods_table(record: Record) -> pd.DataFrame:
    rows = [
        (
            METHODS[key],
            amount(record, method["estimate"]),
            span(record, method["interval"]),
            method["covers"],
            method["note"],
        )
        for key, method in record["methods"].items()
    ]
    names = ["Method", "Estimate", f"{level(record)} interval", "Covers", "Note"]
    table = pd.DataFrame(rows, columns=names)
    return table if table["Note"].any() else table.drop(columns="Note")


def comparison_sentences(record: Record) -> list[str]:
    sentences = []
    for pair in record["comparisons"]:
        first, second = pair["learners"]
        low, high = pair["interval"]
        better = first if high < 0 else second if low > 0 else None
        verdict = f"{better} is better" if better else "these data cannot tell them apart"
        sentences.append(
            f"{first} minus {second}: {amount(record, pair['difference'])} ({level(record)} "
            f"interval: {span(record, pair['interval'])}), so {verdict}."
        )
    if len(sentences) > 1:
        sentences.append("Each interval holds alone; none allows for choosing the best of many.")
    return sentences


def learners(record: Record) -> list[Record]:
    """A full record for each learner."""
    return [record, *(record | other for other in record["other_learners"])]


def as_text(record: Record) -> str:
    blocks = []
    for one in learners(record):
        blocks += [headline(one), _methods_text(one)]
        blocks += [_wrap(" ".join(context(one)))] if one is record else []
    if record["comparisons"]:
        blocks.append(
            _bullets("Paired comparison, on the same folds", comparison_sentences(record))
        )
    blocks.append(_bullets("Data checks", record["warnings"] or ["Nothing found."]))
    return "\n\n".join(blocks)


def as_notebook_html(record: Record) -> str:
    checks = "".join(f"<li>{escape(warning)}</li>" for warning in record["warnings"])
    with pd.option_context("display.max_colwidth", None):
        table = methods_table(record).to_html(index=False, border=0, justify="left")
    return (
        f"<div><p><strong>{escape(headline(record))}</strong></p>"
        + table.replace("<td>", '<td style="text-align:left">')
        + f"<p>{escape(' '.join(context(record)))}</p>"
        + (f"<ul>{checks}</ul>" if checks else "")
        + "</div>"
    )


def _methods_text(record: Record) -> str:
    table = methods_table(record)
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(len(row[at]) for row in rows) for at in range(3)]
    lines = []
    for name, estimate, interval, covers, *note in rows:
        start = f"  {name:{widths[0]}}  {estimate:>{widths[1]}}  {interval:{widths[2]}}  "
        words = f"{covers}. {note[0]}" if note and note[0] not in ("", "Note") else covers
        lines.append(_wrap(words, start, " " * len(start), max(100, len(start) + 30)))
    return "\n".join(lines)


def _bullets(title: str, sentences: list[str]) -> str:
    return "\n".join([title, *(_wrap(sentence, "  - ", "    ") for sentence in sentences)])


def _wrap(text: str, first: str = "", rest: str = "", width: int = _WIDTH) -> str:
    return textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
