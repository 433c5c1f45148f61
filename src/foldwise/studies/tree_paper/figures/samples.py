"""Figure 5: one experiment's data for each shape."""

import pandas as pd

from foldwise.experiments.samples import sample
from foldwise.output.exhibit import Exhibit
from foldwise.output.style import BLUE, INK, VERMILION, legend, new_figure, styled
from foldwise.problems.shapes import SHAPES
from foldwise.studies.study import Config


@styled()
def figure5(shapes: list[Config], seed: int) -> Exhibit:
    drawn = {shape["problem"]: sample({"setting": shape, "seed": seed}, 0) for shape in shapes}
    figure = new_figure(3.05)
    axes = figure.subplots(1, len(shapes), sharey=True, squeeze=False)[0]
    for ax, letter, (name, rows) in zip(axes, "abc", drawn.items(), strict=False):
        for label, colour, marker in ((0, VERMILION, "^"), (1, BLUE, "o")):
            for part, face in (("training", colour), ("test", "none")):
                chosen = rows[(rows["y"] == label) & (rows["set"] == part)]
                look = {"marker": marker, "facecolors": face, "edgecolors": colour, "s": 9}
                ax.scatter("x1", "x2", data=chosen, lw=0.5, label=f"y = {label}, {part}", **look)
        ax.plot(*SHAPES[name].outline().T, color=INK, label="Boundary")
        ax.set(title=f"({letter}) {name.capitalize()}", xlabel="$x_1$", aspect="equal")
        ax.set(xlim=(0, 1), ylim=(0, 1))
    axes[0].set_ylabel("$x_2$")
    legend(figure, "lower", 5)
    caption = (
        "Each class lies mostly on its own side of the boundary, but for flipped labels: "
        "p = {p:g}; {n_train} training + {n_test} test points.".format(**shapes[0])
    )
    points = pd.concat(drawn, names=["problem"]).reset_index(0).rename(columns={"y": "label"})
    return Exhibit(points, caption=caption, figure=figure, title="The three shapes")
