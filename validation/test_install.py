"""The package works when installed outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def uv(*words):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, words)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_a_fresh_install(source, tmp_path):
    pytest.importorskip("uv")
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        requirement = f"git+{ROOT.as_uri()}"
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv/bin/python", requirement)
    demo = [
        tmp_path / "venv/bin/tps",
        "demo",
        "--out",
        "demo",
        "--sample-count",
        "150",
        "--snp-count",
        "1000",
    ]
    subprocess.run(demo, cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
    assert "\tok\t" in (tmp_path / "demo/dates.tsv").read_text()
    assert (tmp_path / "demo/dates.pdf").read_bytes().startswith(b"%PDF")
