"""What several of these tests need."""

import csv
import io
import json
import subprocess
import tempfile
from pathlib import Path

import yaml

from local_galaxy.folders import BUILD, CHECKOUT, SERVER_BIN

DATA = CHECKOUT / "test-data"
RESULTS = BUILD / "test"
WORKFLOWS = {path.parent.name: path for path in sorted(CHECKOUT.glob("workflows/*/*.gxwf.yml"))}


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


def as_list(history, paths):
    elements = [{"name": path.name, **history.upload(path)} for path in paths]
    description = {"name": "List", "collection_type": "list", "element_identifiers": elements}
    return {
        "src": "hdca",
        "id": history.api.histories.create_dataset_collection(history.id, description)["id"],
    }


def invoke(history, name, inputs, output):
    """The content of each element of one output of a workflow, run as the web client runs it."""
    api = history.api
    workflow = api.workflows.import_workflow_dict(yaml.safe_load(WORKFLOWS[name].read_text()))
    started = api.workflows.invoke_workflow(
        workflow["id"], inputs, history_id=history.id, inputs_by="name", require_exact_tool_versions=False
    )
    api.invocations.wait_for_invocation(started["id"], maxwait=600, interval=0.5)
    collection = api.invocations.show_invocation(started["id"])["output_collections"][output]
    elements = api.dataset_collections.show_dataset_collection(collection["id"])["elements"]
    return [history.read(element["object"]) for element in elements]
