"""Figure 1: how cross-validation chooses a model, and how the test set judges it."""

import pandas as pd
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, GREY, INK, VERMILION, new_figure, styled
from foldwise.studies.tree_paper.design import CLOSEST

_WIDTH, _HEIGHT = 1.42, 0.62
# Name, centre in inches, colour and text.
_BOXES = (
    ("data", 0.5, 1.28, GREY, "Data"),
    ("training", 2.0, 2.15, BLUE, "Training set $A$"),
    ("test", 2.0, 0.4, VERMILION, "Test set $B$"),
    ("grow", 4.0, 2.65, BLUE, "2. Grow the tree\non all of $A$"),
    ("choose", 4.0, 1.65, BLUE, "3. Choose $\\alpha_0$ by CV:\nthe least error is $e_{2,A}$"),
    ("prune", 6.0, 2.15, BLUE, "4. Prune the tree\nat $\\alpha_0$"),
    ("assess", 6.0, 0.4, VERMILION, "5. Test the pruned tree:\nits error is $e_{2,B}$"),
)
_ARROWS = (
    ("data", "training"),
    ("data", "test"),
    ("training", "grow"),
    ("training", "choose"),
    ("grow", "prune"),
    ("choose", "prune"),
    ("prune", "assess"),
    ("test", "assess"),
)


@styled()
def figure1(folds: int, reading: str) -> Exhibit:
    figure = new_figure(3.15)
    ax = figure.add_subplot(xlim=(0, 6.9), ylim=(0, 3.05), aspect="equal")
    ax.set_axis_off()
    patches, centres = {}, {}
    for name, x, y, colour, text in _BOXES:
        width = {"data": 0.7, "training": 1.1, "test": 1.1}.get(name, _WIDTH)
        patches[name] = FancyBboxPatch(
            (x - width / 2, y - _HEIGHT / 2),
            width,
            _HEIGHT,
            boxstyle="round,pad=0.03",
            edgecolor=colour,
            facecolor=(colour, 0.08),
        )
        centres[name] = x, y
        ax.add_patch(patches[name])
        ax.text(x, y, text, ha="center", va="center")
    for start, end in _ARROWS:
        arrow = FancyArrowPatch(
            centres[start], centres[end], patchA=patches[start], patchB=patches[end]
        )
        arrow.set(arrowstyle="-|>", mutation_scale=10, color=INK, linewidth=0.8)
        ax.add_patch(arrow)
    ax.text(1.05, 1.28, "1. Split", va="center")

    left, step = centres["choose"][0] - _WIDTH / 2, _WIDTH / folds
    faces = ["white"] * (folds - 1) + [BLUE]
    strip = [(left + fold * step, step) for fold in range(folds)]
    ax.broken_barh(strip, (1.07, 0.16), facecolors=faces, edgecolor=BLUE, linewidth=0.6)
    ax.text(4.0, 0.9, f"Each of {folds} folds of $A$ is held out in turn", ha="center")

    boxes = pd.DataFrame([box[:3] for box in _BOXES], columns=["box", "x", "y"])
    boxes["leads_to"] = [" ".join(b for a, b in _ARROWS if a == name) for name in boxes["box"]]
    caption = (
        f"The test set plays no part in the fit: {folds}-fold cross-validation on the training set "
        "chooses the penalty per leaf, α, and "
        "the test set is used once, on the pruned tree."
    )
    if reading == CLOSEST:
        caption = (
            f"The method as the paper describes it. {caption} Its tables fit another step 5, which "
            f"the {CLOSEST} reading follows: test the trees of the folds at every α, and keep "
            "their least mean error."
        )
    return Exhibit(boxes, caption=caption, figure=figure, title="The steps of one experiment")
