"""The workflows' own tests, and that spreading work over a collection does not change a result."""

import pytest
import yaml

from local_galaxy.folders import CHECKOUT
from tests_galaxy.support import DATA, planemo, planemo_test, rows

WORKFLOWS = {path.parent.name: path for path in sorted(CHECKOUT.glob("workflows/*/*.gxwf.yml"))}


def test_lint():
    folders = [path.parent for path in WORKFLOWS.values()]
    said = planemo("workflow_lint", "--iwc", "--fail_level", "warn", *folders)
    assert said.count("Tests appear structurally correct") == len(WORKFLOWS)


@pytest.mark.parametrize("name", WORKFLOWS)
def test_workflow(galaxy, name):
    assert planemo_test(galaxy, WORKFLOWS[name]) == 1


def as_list(history, paths):
    elements = [{"name": path.name, **history.upload(path)} for path in paths]
    description = {"name": "List", "collection_type": "list", "element_identifiers": elements}
    return {
        "src": "hdca",
        "id": history.api.histories.create_dataset_collection(history.id, description)["id"],
    }


def invoke(history, name, inputs, output):
    """The content of each element of one output of a workflow."""
    api = history.api
    workflow = api.workflows.import_workflow_dict(yaml.safe_load(WORKFLOWS[name].read_text()))
    started = api.workflows.invoke_workflow(workflow["id"], inputs, history_id=history.id, inputs_by="name")
    api.invocations.wait_for_invocation(started["id"], maxwait=600, interval=0.5)
    collection = api.invocations.show_invocation(started["id"])["output_collections"][output]
    elements = api.dataset_collections.show_dataset_collection(collection["id"])["elements"]
    return [history.read(element["object"]) for element in elements]


def test_batches_get_the_dates_of_one_job(history):
    panel, samples = history.upload(DATA / "panel.npz"), history.upload(DATA / "queries.anno")
    batches = as_list(history, [DATA / "batch1.vcf", DATA / "batch2.vcf"])
    inputs = {"Batches": batches, "Panel": panel, "Sample table": samples}
    first, second = map(rows, invoke(history, "date-my-samples", inputs, "Dates"))
    inputs = {"panel|source": "history", "panel|dataset": panel, "samples": samples}
    whole = history.run("tps_date", {"genotypes|dataset": history.upload(DATA / "queries.vcf"), **inputs})
    assert first + second == rows(history.read(whole.outputs["dates"]))


def test_each_k_gets_the_profiles_of_one_job(history):
    genotypes = history.upload(DATA / "references.bed", datatype="pbed")
    values = as_list(history, [WORKFLOWS["ancestry-for-each-k"].parent / "test-data" / "3.txt"])
    spread = invoke(
        history, "ancestry-for-each-k", {"Genotypes": genotypes, "Values of K": values}, "Profiles"
    )
    alone = history.run(
        "tps_ancestry", {"genotypes|dataset": genotypes, "model|k": 3, "advanced|cv_folds": 5}
    )
    assert spread == [history.read(alone.outputs["shares"])]
