"""Line up a header and rows of unequal lengths, or refuse where values could be misplaced."""

from foldwise.assessment.reading.grid import Rows
from foldwise.assessment.wording import count, listing
from foldwise.errors import InputError


def square(
    names: list[str], rows: Rows, width: int, separator: str, notes: list[str]
) -> tuple[list[str], Rows, list[str]]:
    """Give every row the table's width, and drop the columns with neither name nor value."""
    if names and names[0][:1] == "#" and len(names) > width:
        names = names[1:]
    elif names and names[0].startswith("# ") and not names[0].startswith("# of "):
        names = [names[0][2:], *names[1:]]
    if len(names) == width - 1 and any(len(row) == width and row[-1] for row in rows.values()):
        if len({row[0] for row in rows.values()}) < len(rows):
            raise InputError(
                f"the header has {len(names)} names, but the rows have {width} values. "
                "Add the missing name, or quote the values that hold the separator."
            )
        names = ["", *names]
    if names and len(names) < width - 1 and any(any(row[len(names) :]) for row in rows.values()):
        width = len(names)
    width = max(width, len(names))
    short, long = [], []
    for line, row in rows.items():
        if any(row[width:]) or (len(row) < width and separator == " "):
            raise InputError(
                f"line {line} has {count(len(row), 'value')}, where the table has {width} columns. "
                "Mend it, quote the values that hold the separator, or set --separator or --header."
            )
        if len(row) < width and (not names or any(names[len(row) :])):
            short.append(str(line))
        if len(row) > width:
            long.append(str(line))
        rows[line] = row[:width] + [""] * (width - len(row))
    if short:
        notes.append(
            f"Too few values on {count(len(short), 'line')} ({listing(short, 4)}): the last "
            "columns are taken as missing there. Mend the file if others are meant."
        )
    if long:
        notes.append(
            f"An extra, empty value ends {count(len(long), 'line')} ({listing(long, 4)}), and is "
            "ignored. If a value there holds the separator, quote it."
        )
    names = names + [""] * (width - len(names))
    used = [at for at in range(width) if names[at] or any(row[at] for row in rows.values())]
    if len(used) < width:
        rows = {line: [row[at] for at in used] for line, row in rows.items()}
    return [names[at] for at in used], rows, notes
