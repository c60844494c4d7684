"""Imports follow the flow of data, and the public names are real and documented."""

import ast
from pathlib import Path

import tps_galaxy

PACKAGE = Path(tps_galaxy.__file__).parent
LAYERS = [
    {"version", "errors", "work", "arrays"},
    {"chronology"},
    {"genotypes"},
    {"simulate", "io", "kinship"},
    {"ancestry"},
    {"components", "preparation"},
    {"dating", "markers"},
    {"panel", "site_dating"},
    {"evaluation", "demo"},
    {"reports"},
    {"cli"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def test_no_import_runs_against_the_flow():
    imports = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), node.module.split(".")[1])
        for path in PACKAGE.rglob("[!_]*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tps_galaxy.")
    }
    assert ("cli", "dating") in imports
    assert {(user, used) for user, used in imports if user != used and LEVEL[user] <= LEVEL[used]} == set()


def test_every_public_name_is_documented():
    page = (PACKAGE.parent / "docs/api.md").read_text()
    for name in set(tps_galaxy.__all__) - {"__version__"}:
        assert getattr(tps_galaxy, name).__doc__, name
        assert f"`{name}" in page, name
