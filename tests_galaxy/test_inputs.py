"""The files that users upload, good and bad, with Galaxy left to tell their types."""

import numpy as np
import pytest

from local_galaxy.demo import run_tps
from tests_galaxy.support import DATA, rows

BUILT_IN = {"panel|built_in": "test", "advanced|report": False}


def refusal(job):
    """The one line that the history shows for a job that failed."""
    assert not job.ok
    (line,) = job.stderr.strip().splitlines()
    return line


def test_pbed_eigensoft_and_vcf_get_the_dates_of_the_command_line(history, tmp_path):
    files = ["--genotypes", DATA / "queries.bed", "--samples", DATA / "queries.anno"]
    run_tps("date", "--panel", DATA / "panel.npz", *files, "--out", tmp_path / "dates.tsv")
    expected = rows((tmp_path / "dates.tsv").read_bytes())
    assert [row["status"] for row in expected].count("ok") == 3

    anno = history.upload(DATA / "queries.anno")
    parts = {f"genotypes|{end}": history.upload(DATA / f"queries.{end}") for end in ("geno", "snp", "ind")}
    for genotypes in (
        {"genotypes|dataset": history.upload(DATA / "queries.bed", datatype="pbed")},
        {"genotypes|kind": "eigensoft", **parts},
        {"genotypes|dataset": history.upload(DATA / "queries.vcf")},
        {"genotypes|dataset": history.upload(DATA / "queries.vcf", datatype="vcf_bgzip")},
    ):
        job = history.run("tps_date", {**genotypes, "samples": anno, **BUILT_IN})
        assert rows(history.read(job.outputs["dates"])) == expected
    table = history.api.datasets.show_dataset(job.outputs["dates"]["id"])
    assert table["metadata_column_names"] == list(expected[0])


def test_names_and_text_stay_text(history, tmp_path):
    witness = tmp_path / "witness"
    text = f"""-Çatal's "höyük" $HOME; touch {witness} $(touch {witness}) `touch {witness}` #"""
    (tmp_path / "samples.tsv").write_text((DATA / "references.tsv").read_text().replace("South-east", text))
    inputs = {
        "genotypes|dataset": history.upload(DATA / "references.bed", name=text, datatype="pbed"),
        "samples": history.upload(tmp_path / "samples.tsv", name=text),
        "advanced|report": False,
    }
    job = history.run("tps_prepare", {**inputs, "filters|countries_0|country": text})
    # A cell that a spreadsheet would take for a formula is written behind an apostrophe.
    assert {row["country"] for row in rows(history.read(job.outputs["prepared_samples"]))} == {f"'{text}"}

    markers = history.upload(DATA / "markers.txt", name=text)
    quick = {"advanced|folds": 2, "advanced|k": 2}
    job = history.run("tps_aims_evaluate", {**inputs, "compare|set": markers, **quick})
    assert any(row["set"].endswith(text) for row in rows(history.read(job.outputs["summary"])))
    assert not witness.exists()


@pytest.mark.parametrize("fault", ["damaged", "foreign"])
def test_bad_panel_is_refused(history, tmp_path, fault):
    path = tmp_path / "bad.npz"
    if fault == "damaged":
        content = bytearray((DATA / "panel.npz").read_bytes())
        middle = len(content) // 2
        content[middle : middle + 100] = bytes(100)
        path.write_bytes(content)
    else:
        np.savez(path, weights=np.arange(10))
    panel = history.upload(path, datatype="npz")

    queries = history.upload(DATA / "queries.vcf")
    dating = history.run(
        "tps_date", {"genotypes|dataset": queries, "panel|source": "history", "panel|dataset": panel}
    )
    assert refusal(dating).startswith("tps: error: panel.npz: ")

    installing = history.run(
        "data_manager_tps", {"title": fault, "entry|value": fault, "entry|source|dataset": panel}
    )
    assert refusal(installing) == refusal(dating)
    assert fault not in str(history.api.tool_data.show_data_table("tps_panels")["fields"])


def test_swapped_plink_files_are_refused(history):
    bed, bim, fam = (history.upload(DATA / f"queries.{end}") for end in ("bed", "bim", "fam"))
    swapped = {"genotypes|kind": "plink", "genotypes|bed": bed, "genotypes|bim": fam, "genotypes|fam": bim}
    assert refusal(history.run("tps_date", {**swapped, **BUILT_IN})).startswith("tps: error: genotypes.")
