"""`tps calibrate` and `tps date` beside another checkout of the project, each with its own panel.

Run as `python -m benchmarks.release FOLDER CHECKOUT`.
"""

import sys

from benchmarks.marker_inputs import SIZES, input_folder
from benchmarks.timing import THREADS, TPS, compare
from tps_galaxy import read_genotypes, write_plink

if __name__ == "__main__":
    folder = input_folder()
    write_plink(
        read_genotypes(folder / "tenfold").take(samples=slice(-SIZES["paper"], None)), folder / "others"
    )
    versions = {"this": TPS, "other": ["env", f"PYTHONPATH={sys.argv[2]}", *TPS]}
    for words, repeats in (
        ("calibrate --genotypes paper.bed --samples paper.tsv --out {}.npz", 3),
        ("date --genotypes others.bed --samples tenfold.tsv --panel {}.npz --out out.tsv", 5),
    ):
        commands = {
            f"{words.split()[0]}, {name}": [*tps, *words.format(name).split(), "--threads", THREADS]
            for name, tps in versions.items()
        }
        compare(commands, repeats, folder)
