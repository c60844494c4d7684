import pandas as pd

from tps_galaxy.demo.cemetery import WRONGLY_DATED

JANNO = """Poseidon_ID\tSite\tDate_Type\tDate_BC_AD_Start\tDate_BC_AD_Stop\tRelation_To\tRelation_Degree
A\tHill\tcontextual\t-600\t-500\tB\tfirst
B\tHill\tn/a\tn/a\tn/a\tA\tfirst
C\tDale\tn/a\tn/a\tn/a\tn/a\tn/a
"""


def read(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False, index_col="id")


def test_a_janno_alone_gives_every_output(tps, tmp_path):
    (tmp_path / "in.janno").write_text(JANNO)
    (tmp_path / "none.tsv").write_text("id1\tid2\tdegree\n")
    outputs = {flag: tmp_path / flag for flag in ("out", "distributions", "oxcal", "janno")}
    outputs["report"] = tmp_path / "report.pdf"
    options = [word for flag, path in outputs.items() for word in (f"--{flag}", path)]
    notes = tps(
        "chronology", "--samples", tmp_path / "in.janno", "--relatives", tmp_path / "none.tsv", *options
    )
    assert "Dated 2 of 3 samples." in notes
    table = read(outputs["out"])
    assert table["evidence"].tolist() == ["range", "site; relatives", ""]
    assert int(table["min_95_bp"]["B"]) < 2450 < 2550 < int(table["max_95_bp"]["B"])
    assert all(path.stat().st_size for path in outputs.values())

    tps("chronology", "--samples", outputs["janno"], "--out", tmp_path / "again.tsv")
    assert read(tmp_path / "again.tsv").equals(table)


def test_genomes_and_relatives_expose_the_demos_wrong_date(tps, demo, tmp_path):
    (tmp_path / "kin.tsv").write_text(
        f"id1\tid2\tdegree\nGrave_01\t{WRONGLY_DATED}\tfirst\nGrave_03\t{WRONGLY_DATED}\t1\n"
    )
    options = [
        "--panel",
        demo / "panel.npz",
        "--genotypes",
        demo / "cemetery.bed",
        "--relatives",
        tmp_path / "kin.tsv",
    ]
    notes = tps("chronology", "--samples", demo / "cemetery.tsv", *options, "--out", tmp_path / "out.tsv")
    table = read(tmp_path / "out.tsv")
    assert table["evidence"].str.endswith("genome").all()
    assert table["conflict"][WRONGLY_DATED] == "relatives"
    assert f"1 conflicts: '{WRONGLY_DATED}'" in notes


def test_a_panel_without_genomes_is_refused(tps, demo, tmp_path):
    options = ["--samples", demo / "cemetery.tsv", "--panel", demo / "panel.npz", "--out", tmp_path / "out"]
    assert "give both --panel and" in tps.fails("chronology", *options)
