"""A panel from 10,000 samples, and dates for 18,000, on a simulated TGENO file the size of the whole AADR.

Run as `python -m benchmarks.full_aadr FOLDER`. The folder needs 6 GB, and keeps the inputs for another run.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import THREADS, TPS, compare
from tps_galaxy import simulate_transect
from tps_galaxy.work import chunks

SAMPLES, REFERENCES, SNPS, CHOSEN = 18_000, 10_000, 1_233_012, 150_000


def write_inputs(folder: Path) -> None:
    """The file repeats the simulated SNPs, and the chosen ones are spread over the repeats."""
    data = simulate_transect(SAMPLES, snps=CHOSEN)
    with (folder / "aadr.geno").open("wb") as file:
        file.write(f"TGENO {SAMPLES} {SNPS} 0 0".encode().ljust(48, b"\0"))
        for rows in chunks(SAMPLES, 200):
            calls = np.ascontiguousarray(data.genotypes.take(samples=rows).unpacked().T)
            packed = calls[:, ::4] << 6 | calls[:, 1::4] << 4 | calls[:, 2::4] << 2 | calls[:, 3::4]
            file.write(np.tile(packed, SNPS // CHOSEN + 1)[:, : SNPS // 4].tobytes())
    lines = (f"rs{snp} {snp * 22 // SNPS + 1} 0.0 {100 * snp + 1} A G\n" for snp in range(SNPS))
    (folder / "aadr.snp").write_text("".join(lines))
    (folder / "aadr.ind").write_text("".join(f"{name} U Simulated\n" for name in data.genotypes.ids))
    (folder / "chosen.txt").write_text("".join(f"rs{snp % 8 * CHOSEN + snp}\n" for snp in range(CHOSEN)))
    table = data.samples.table.assign(truth=data.true_date_bp)
    table.loc[REFERENCES:, ["date_bp", "date_sd", "dating_method"]] = np.nan
    titles = {
        "id": "Genetic ID",
        "dating_method": "Method for Determining Date",
        "date_bp": "Date mean in BP",
        "date_sd": "Date standard deviation in BP",
        "site": "Locality",
        "lat": "Lat.",
        "lon": "Long.",
        "truth": "truth",
    }
    table[list(titles)].rename(columns=titles).to_csv(
        folder / "aadr.anno", sep="\t", index=False, na_rep=".."
    )


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    if not (folder / "aadr.anno").exists():
        write_inputs(folder)
    inputs = ["--genotypes", "aadr.geno", "--samples", "aadr.anno", "--threads", THREADS]
    commands = {
        "calibrate on 10,000": [*TPS, "calibrate", *inputs, "--markers", "chosen.txt", "--out", "panel.npz"],
        "date 18,000": [*TPS, "date", "--panel", "panel.npz", *inputs, "--out", "dates.tsv"],
    }
    compare(commands, repeats=1, cwd=folder)
    dates, known = (pd.read_csv(folder / name, sep="\t")[REFERENCES:] for name in ("dates.tsv", "aadr.anno"))
    print(f"panel: {(folder / 'panel.npz').stat().st_size / 2**20:.0f} MB")
    refused, error = (dates["status"] != "ok").mean(), (dates["date_bp"] - known["truth"]).abs().median()
    held = known["truth"].between(dates["min_95_bp"], dates["max_95_bp"]).mean() / (1 - refused)
    print(f"new samples: {refused:.1%} refused, median error {error:.0f} years, {held:.1%} in their interval")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
