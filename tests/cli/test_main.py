import resource
import signal
import subprocess
import sys

import pytest

from tps_galaxy.cli.main import COMMANDS


@pytest.fixture
def date(demo):
    return ["date", "--panel", str(demo / "panel.npz"), "--genotypes", str(demo / "queries.bed")]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(tps, command):
    text = " ".join(tps(*command.split(), "--help").split())
    assert f"usage: tps {command}" in text
    assert "(default: )" not in text


def test_the_main_help_loads_no_numerics():
    script = "import sys; from tps_galaxy.cli.main import build_parser; build_parser([]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "argparse" in loaded.split()
    assert "numpy" not in loaded.split()


def test_a_bad_option_or_a_missing_file_is_one_line(tps, date, tmp_path):
    assert "'0' is not a whole number from 1" in tps.fails(*date, "--out", tmp_path / "x", "--threads", "0")
    assert "absent.npz: No such file" in tps.fails("panel", "info", tmp_path / "absent.npz")


def test_an_input_is_never_overwritten(tps, date, demo):
    assert "both an input and an output" in tps.fails(*date, "--out", demo / "panel.npz")


def test_a_full_disk_leaves_earlier_results_as_they_were(date, tmp_path):
    """The table fits under the limit on file size, and the report does not."""
    for name in ("dates.tsv", "dates.pdf"):
        (tmp_path / name).write_text("earlier")
    done = subprocess.run(
        [sys.executable, "-m", "tps_galaxy", *date, "--out", "dates.tsv", "--report", "dates.pdf"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "tps: error: dates.pdf: cannot be written: File too large",
    )
    assert "Traceback" not in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "dates.tsv": "earlier",
        "dates.pdf": "earlier",
    }


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_job_killed_between_its_outputs_leaves_none(date, tmp_path, stop):
    script = (
        "import os, sys; from tps_galaxy.cli.main import main; from tps_galaxy.reports import dates;"
        f"dates.write_dates_report = lambda *a, **k: os.kill(os.getpid(), {stop.value}); sys.exit(main())"
    )
    words = [sys.executable, "-c", script, *date, "--out", "dates.tsv", "--report", "dates.pdf"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    assert [path.suffix for path in tmp_path.iterdir()] == [".partial"] * (stop == signal.SIGKILL)
