import io
import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

from tps_galaxy.cli.main import COMMANDS, main

TPS = [sys.executable, "-m", "tps_galaxy"]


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
    assert "--markers: the file's name is empty" in tps.fails(*date, "--out", tmp_path / "x", "--markers", "")
    assert "'0' is not a whole number from 1" in tps.fails(*date, "--out", tmp_path / "x", "--threads", "0")
    assert "absent.npz: No such file" in tps.fails("panel", "info", tmp_path / "absent.npz")


@pytest.mark.parametrize(
    "command",
    [
        "aims classify --genotypes g --samples g.tsv --out g.bed",
        "aims select --genotypes g.bed --samples g.tsv --out ./sub/../g.fam",
        "date --panel panel.npz --genotypes g.bim --out panel.npz",
        "date --panel panel.npz --genotypes g.bim --out soft",
        "date --panel panel.npz --genotypes g.bim --out hard",
        "date --panel panel.npz --genotypes g.bim --out dates.tsv --report g.bed",
        "prepare --genotypes g.bed --out g",
        "prepare --genotypes g.bed --samples new.qc.tsv --out new",
    ],
)
def test_an_input_is_never_overwritten(tps, demo, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for ending in ("bed", "bim", "fam", "tsv"):
        shutil.copy(demo / f"queries.{ending}", f"g.{ending}")
    shutil.copy(demo / "panel.npz", ".")
    shutil.copy("g.tsv", "new.qc.tsv")
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft").symlink_to("g.fam")
    os.link("g.bed", "hard")
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    assert "both an input and an output" in tps.fails(*command.split())
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before


def test_impossible_outputs_are_refused_before_anything_is_read(tps, tmp_path):
    date = ["date", "--panel", tmp_path / "absent", "--genotypes", tmp_path / "absent", "--out"]
    (tmp_path / "link.pdf").symlink_to(tmp_path / "x")
    (tmp_path / "file").touch()
    assert "two outputs have this name" in tps.fails(*date, tmp_path / "x", "--report", tmp_path / "link.pdf")
    assert "it is a folder" in tps.fails(*date, tmp_path)
    assert "file is not a folder" in tps.fails(*date, tmp_path / "file" / "new" / "x")


@pytest.mark.parametrize("out", ["dates.tsv", "/dev/stdout"])
def test_a_reader_that_leaves_early_stops_nothing(date, tmp_path, out):
    reader, writer = os.pipe()
    os.close(reader)
    words = [*TPS, *date, "--out", out]
    done = subprocess.run(words, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE, text=True, check=True)
    os.close(writer)
    assert "rror" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["dates.tsv"] * (out == "dates.tsv")


def test_a_table_on_standard_output_has_no_notes_and_keeps_its_place(tps, date, tmp_path):
    notes = tps(*date, "--out", tmp_path / "dates.tsv")
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"before\n")
        words = [*TPS, *date, "--out", "/dev/stdout"]
        done = subprocess.run(words, stdout=log, stderr=subprocess.PIPE, text=True, check=True)
        log.write(b"after\n")
    assert (tmp_path / "log").read_text() == f"before\n{(tmp_path / 'dates.tsv').read_text()}after\n"
    assert notes.splitlines()[0] in done.stderr


def test_a_caller_can_take_the_notes_apart_from_the_result(tps, date, tmp_path, capsys):
    words = [*date, "--out", str(tmp_path / "dates.tsv")]
    together = tps(*words)
    assert main(words, notes := io.StringIO()) == 0
    assert notes.getvalue()
    assert sorted((capsys.readouterr().out + notes.getvalue()).splitlines()) == sorted(together.splitlines())


def test_a_full_disk_leaves_earlier_results_as_they_were(date, tmp_path):
    """The table fits under the limit on file size, and the report does not."""
    for name in ("dates.tsv", "dates.pdf"):
        (tmp_path / name).write_text("earlier")
    done = subprocess.run(
        [*TPS, *date, "--out", "dates.tsv", "--report", "dates.pdf"],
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


@pytest.mark.parametrize(
    ("stop", "ignored", "status", "left"),
    [
        (signal.SIGTERM, False, 143, []),
        (signal.SIGHUP, False, 129, []),
        (signal.SIGHUP, True, 0, [".tsv"]),
        (signal.SIGKILL, False, -9, [".partial"]),
    ],
)
def test_a_job_killed_after_writing_leaves_no_output(date, tmp_path, stop, ignored, status, left):
    script = (
        "import os, sys; from tps_galaxy.cli.main import main;"
        f"os.fsync = lambda _: os.kill(os.getpid(), {stop.value}); sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *date, "--out", "dates.tsv"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN if ignored else signal.SIG_DFL),
    )
    assert done.returncode == status
    assert "Traceback" not in done.stderr
    assert [path.suffix for path in tmp_path.iterdir()] == left
