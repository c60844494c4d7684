"""Real genomes from .bed to components, a panel and dates for held-out sites."""

import os
import statistics
from pathlib import Path

import pytest

from tests_galaxy.support import rows

FOLDER = os.environ.get("TPS_VALIDATION_DATA")


def succeed(history, tool_id, inputs):
    job = history.run(tool_id, inputs)
    assert job.ok, job.stderr
    print(f"{tool_id}: {job.seconds:.1f} s")
    return job.outputs


@pytest.mark.skipif(not FOLDER, reason="TPS_VALIDATION_DATA does not name the folder of real data")
def test_europe_is_dated_at_held_out_sites(history, tmp_path):
    europe = Path(FOLDER) / "europe"
    known = {row["id"]: row for row in rows((europe / "samples.tsv").read_bytes())}
    held_out = [name for name, row in known.items() if row["fold"] == "0"]
    (tmp_path / "held-out.txt").write_text("\n".join(held_out) + "\n")
    listed = history.upload(tmp_path / "held-out.txt")
    files = {f"genotypes|{end}": history.upload(europe / f"europe.{end}") for end in ("bed", "bim", "fam")}
    everyone = {"genotypes|kind": "plink", **files, "samples": history.upload(europe / "samples.tsv")}

    def subset(choice):
        made = succeed(history, "tps_prepare", {**everyone, f"filters|{choice}": listed})
        return {"genotypes|dataset": made["prepared"], "samples": made["prepared_samples"]}

    references, queries = subset("remove"), subset("keep")
    components = succeed(
        history, "tps_components", {f"task|{name}": data for name, data in references.items()}
    )
    given = {"components|source": "history", "components|table": components["frequencies"]}
    panel = succeed(history, "tps_calibrate", {**references, **given, "advanced|runs": 60})["panel"]
    made = succeed(history, "tps_date", {**queries, "panel|source": "history", "panel|dataset": panel})

    dates = rows(history.read(made["dates"]))
    assert sorted(row["id"] for row in dates) == sorted(held_out)
    scored = [
        (row, float(truth["date_bp"]))
        for row, truth in ((row, known[row["id"]]) for row in dates)
        if truth["dating_method"] == "direct"
        and float(truth["date_bp"]) <= 14_000
        and float(truth["call_rate"]) >= 0.5
    ]
    dated = [(row, truth) for row, truth in scored if row["status"] == "ok"]
    error = statistics.median(abs(float(row["date_bp"]) - truth) for row, truth in dated)
    held = statistics.mean(
        float(row["min_95_bp"]) <= truth <= float(row["max_95_bp"]) for row, truth in dated
    )
    print(
        f"{len(dated)} of {len(scored)} dated, median error {error:.0f} years, 95% intervals hold {held:.0%}"
    )
    # One fold is noisy. The validation of dating holds all folds to tighter bounds.
    assert len(dated) >= 0.9 * len(scored)
    assert error < 1100
    assert held > 0.85
