"""What several of these tests need."""

import csv
import io
import json
import subprocess
import tempfile
from pathlib import Path

from local_galaxy.folders import BUILD, CHECKOUT, SERVER_BIN

DATA = CHECKOUT / "test-data"
RESULTS = BUILD / "test"


def planemo(*words):
    """Run planemo, which must succeed, without the user's own settings."""
    with tempfile.TemporaryDirectory() as folder:
        own = ["--config", f"{folder}/planemo.yml", "--directory", folder]
        command = [SERVER_BIN / "planemo", *own, *map(str, words)]
        done = subprocess.run(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
    assert done.returncode == 0, done.stdout[-12000:]
    return done.stdout


def planemo_test(galaxy, path, *options):
    """Run the tests of a tool or workflow, and return how many passed."""
    report = RESULTS / f"{Path(path).name}.json"
    server = ["--engine", "external_galaxy", "--galaxy_url", galaxy.url, "--no_shed_install"]
    keys = ["--galaxy_admin_key", galaxy.key, "--galaxy_user_key", galaxy.key]
    try:
        planemo("test", *server, *keys, "--test_output_json", report, *options, path)
    finally:
        tests = [test["data"] for test in json.loads(report.read_text())["tests"]] if report.exists() else []
        for test in tests:
            job = test.get("job") or {}
            print(test["status"], test.get("execution_problem"), test.get("output_problems"))
            print(job.get("command_line"), job.get("stderr"), sep="\n")
    return sum(test["status"] == "success" for test in tests)


def rows(content):
    """The rows of a table's bytes, each by column title."""
    return list(csv.DictReader(io.StringIO(content.decode()), delimiter="\t"))
