"""``foldwise bound``: what a cross-validation design can guarantee."""

import argparse
import json
import sys
from decimal import Decimal, InvalidOperation

from foldwise.bound.answer import Question, numbers, paragraphs
from foldwise.checks import LARGEST_COUNT, count, loss_limits
from foldwise.cli import flags
from foldwise.errors import InputError
from foldwise.splits import designs
from foldwise.wording import wrap

_DESIGNS = {
    "single": "one split; needs --n-train",
    "kfold": "k-fold, repeated or not; k is --splits, or follows from --n-train, or is 10",
    "loo": "leave-one-out",
    "blocks": "disjoint training blocks, each tested on the rest; sqrt(N) points by default",
    "random": "independent random splits; needs --n-train and --splits",
    "complete": "every possible split; needs --n-train",
}


def main(arguments: list[str]) -> int:
    given = parser().parse_args(arguments)
    n = count(given.n, "--n", 2)
    design = _design(given.design, n, given.n_train, given.splits)
    limits = loss_limits(given.loss_range)
    question = Question(given.design, design, n, given.epsilon, given.error, given.level, limits)
    if given.json:
        text = json.dumps(numbers(question), indent=2)
    else:
        text = "\n\n".join(map(wrap, paragraphs(question)))
    # In one write, so that a reader who stops early, such as head, breaks no pipe.
    sys.stdout.write(text + "\n")
    return 0


def parser() -> argparse.ArgumentParser:
    command = flags.new_parser(
        "bound",
        "Say how far a CV error can be from the true risk, whatever the learner.",
        "--n 1600 --n-train 40 --design blocks --epsilon 0.2",
    )
    command.formatter_class = argparse.RawDescriptionHelpFormatter
    listed = "".join(f"  {name:9} {meaning}\n" for name, meaning in _DESIGNS.items())
    command.epilog = f"designs:\n{listed}\n{command.epilog}"
    add = command.add_argument
    add("--n", type=_whole_number, required=True, help="the number of points")
    add("--design", choices=_DESIGNS, required=True, help="how the points are split")
    add("--n-train", type=_whole_number, help="the number of points in a training set")
    add("--splits", type=_whole_number, help="the number of splits")
    add("--epsilon", type=float, default=0.1, help="the distance to bound (default: 0.1)")
    add("--error", type=float, help="your CV error, to get an interval")
    add(
        "--loss-range",
        type=float,
        nargs=2,
        default=(0, 1),
        metavar=("A", "B"),
        help="the least and the greatest possible loss (default: 0 1)",
    )
    flags.add_shared(command, "--level", "--json")
    return command


def _whole_number(text: str) -> int:
    """Reads 1e9 too, and exactly."""
    try:
        number = Decimal(text)
        if 1 <= number <= LARGEST_COUNT and number == int(number):
            return int(number)
    except InvalidOperation:
        pass
    raise argparse.ArgumentTypeError(
        f"must be a whole number from 1 to {LARGEST_COUNT:.0e}, not {text!r}"
    )


def _design(name: str, n: int, n_train: int | None, splits: int | None) -> designs.Design:
    design: designs.Design
    if n_train is not None and n_train >= n:
        raise InputError(f"--n-train must be below --n ({n}), to leave points to test on.")
    if name == "kfold":
        return _k_fold(n, n_train, splits)
    if name == "blocks":
        return designs.Blocks(n_train, splits)
    if name == "loo":
        design = designs.LeaveOneOut()
    elif n_train is None:
        raise InputError(f"--design {name} needs --n-train, the size of a training set.")
    elif name == "random":
        if splits is None:
            raise InputError("--design random needs --splits, the number of splits.")
        design = designs.RandomSplits(n_train, splits)
    else:
        design = designs.SingleSplit(n_train) if name == "single" else designs.AllSplits(n_train)
    layout = designs.layout_of(design, n)
    for flag, asked, implied in (
        ("--n-train", n_train, layout.n_train),
        ("--splits", splits, layout.splits),
    ):
        if asked not in (None, implied):
            raise InputError(f"--design {name} on {n} points cannot have {flag} {asked}. Drop it.")
    return design


def _k_fold(n: int, n_train: int | None, folds: int | None) -> designs.KFold:
    if n_train is None:
        return designs.KFold(folds or 10)

    def sizes(k: int) -> list[int]:
        """Folds differ by at most one point."""
        return sorted({n - designs.layout_of(designs.KFold(k), n).n_test, n * (k - 1) // k})

    nearest = folds or max(n // (n - n_train), 2)
    for k in [folds] if folds else [nearest, nearest + 1]:
        if k <= n and n_train in sizes(k):
            return designs.KFold(k)
    raise InputError(
        f"{nearest}-fold CV of {n} points trains on {' or '.join(map(str, sizes(nearest)))} "
        f"points, not {n_train}. Give the number of folds alone, as --splits (repeats do not "
        "change the bound), or use --design blocks or random."
    )
