"""The workflows' own tests, and that spreading work over a collection does not change a result."""

import pytest

from tests_galaxy.support import DATA, WORKFLOWS, as_list, invoke, planemo, planemo_test, rows


def test_lint():
    folders = [path.parent for path in WORKFLOWS.values()]
    said = planemo("workflow_lint", "--iwc", "--fail_level", "warn", *folders)
    assert said.count("Tests appear structurally correct") == len(WORKFLOWS)


@pytest.mark.parametrize("name", WORKFLOWS)
def test_workflow(galaxy, name):
    assert planemo_test(galaxy, WORKFLOWS[name]) == 1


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
