import ast
import subprocess
import sys
from pathlib import Path

import pytest

import foldwise

PACKAGE = Path(foldwise.__file__).parent
# A part may import those that follow it.
LAYERS = [
    "cli",
    "build",
    "config",
    "studies",
    "experiments",
    "assessment",
    "modelling",
    "intervals",
    "bound",
    "learners",
    "problems",
    "doubts",
    "data",
    "options",
    "notes",
    "tree",
    "metrics",
    "splits",
    "output",
    "used",
    "meanings",
    "entries",
    "checks",
    "wording",
    "seeds",
    "errors",
    "home",
]
MODULES = sorted(path for path in PACKAGE.rglob("*.py") if not path.match("foldwise/__*__.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layer(path):
    return path.relative_to(PACKAGE).with_suffix("").parts[0]


def test_imports_go_one_way():
    backward = [
        (str(path.relative_to(PACKAGE)), ".".join(name))
        for path in MODULES
        for name in imports(path)
        if name[0] == "foldwise"
        and name[1] not in ("__version__", *LAYERS[LAYERS.index(layer(path)) :])
    ]
    assert backward == []


@pytest.mark.parametrize(
    ("package", "users"), [("snakemake", {"cli", "build"}), ("numba", {"tree"})]
)
def test_a_dependency_stays_in_its_part(package, users):
    assert {
        layer(path) for path in MODULES for name in imports(path) if name[0] == package
    } == users


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, foldwise as f; f.bound, f.SNAKEFILE; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_snakefile_of_a_checkout_is_its_own():
    assert str(Path(__file__).resolve().parents[1] / "Snakefile") == foldwise.SNAKEFILE


def test_every_public_name_loads_and_has_a_docstring():
    for module in (foldwise, foldwise.bound):
        for name in module.__all__:
            assert getattr(module, name).__doc__, name
