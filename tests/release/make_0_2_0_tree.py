"""Write the tree of a file in ``files/0.2.0``. Only the code of that release may run this."""

from pathlib import Path

import samples

from foldwise.cli.main import main

FOLDER = samples.FILES / "0.2.0"

if __name__ == "__main__":
    samples.save_visits(Path("visits.csv"))
    tree = str(FOLDER / "file_tree.json")
    main(["tree", "visits.csv", "--leaves=20", "--missing=-9", "--keep=seen", "--save", tree])
    main(["predict", tree, "visits.csv", "--output", str(FOLDER / "file_tree.csv")])
