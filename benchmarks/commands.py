"""Time every command, without and with its report, through the API, the command line and Galaxy.

Run as `python -m benchmarks.commands FOLDER`, which keeps the simulated inputs. A peer is timed if it is on
the PATH, and Galaxy with `--galaxy` if `make galaxy` is running.
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import tps_galaxy as tps
from benchmarks.timing import THREADS, TPS, Cost, measure
from tps_galaxy.reports.ancestry import write_ancestry_report, write_profiles_report
from tps_galaxy.reports.chronology import write_chronology_report
from tps_galaxy.reports.components import write_components_report
from tps_galaxy.reports.dating.dates import write_dates_report
from tps_galaxy.reports.dating.evaluation import write_evaluation_report
from tps_galaxy.reports.dating.panel import write_panel_report
from tps_galaxy.reports.markers import aim_evaluation
from tps_galaxy.reports.markers.aims import write_classification_report, write_selection_report
from tps_galaxy.reports.markers.tims import write_tims_report
from tps_galaxy.reports.quality import write_quality_report
from tps_galaxy.reports.relatives import write_relatives_report

SIZES = {"one": 1, "paper": 961, "tenfold": 9610}
SNPS = 147_229
GALAXY = ["build/galaxy/server/bin/python", "-m", "local_galaxy", "run"]


@dataclass
class Inputs:
    """The files of one size, and what the API takes in their place."""

    prefix: Path

    @cached_property
    def genotypes(self) -> tps.Genotypes:
        return tps.read_genotypes(self.prefix)

    @cached_property
    def samples(self) -> tps.Samples:
        return tps.read_samples(f"{self.prefix}.tsv")

    @cached_property
    def panel(self) -> tps.Panel:
        return tps.read_panel(self.prefix.with_name("panel.npz"))

    @cached_property
    def components(self) -> tps.Components:
        return tps.read_components(self.prefix.with_name("components.tsv"))


@dataclass(frozen=True)
class Job:
    """In the texts, {0} is the size's prefix. `fits` marks a job that one sample cannot feed."""

    options: str
    api: Callable[[Inputs], object]
    report: Callable[[Any, Inputs, Path], None]
    galaxy: str
    peer: str = ""
    fits: bool = True


def dated(function: Callable[..., object], **options: object) -> Callable[[Inputs], object]:
    return lambda given: function(given.genotypes, samples=given.samples, threads=THREADS, **options)


def drawn(write: Callable[..., None], **options: object) -> Callable[[Any, Inputs, Path], None]:
    return lambda result, _, path: write(result, path, **options)


TABLE, IN_GALAXY = "--samples {0}.tsv", "samples=@{0}.tsv"
PLINK = f"--bfile {{0}} --allow-no-sex --threads {THREADS} --out out/peer"
FASTMIXTURE = f"fastmixture2 -b {{0}} -k 8 -t {THREADS} -o out/peer"
PROJECTION = f"{FASTMIXTURE} --projection components.P --no-freqs"
JOBS = {
    "date": Job(
        f"{TABLE} --panel panel.npz --out out/dates.tsv",
        lambda given: tps.date_samples(
            given.panel, genotypes=given.genotypes, samples=given.samples, threads=THREADS
        ),
        lambda dates, given, path: write_dates_report(dates, path, given.panel),
        f"{IN_GALAXY} panel|source=history panel|dataset=@panel.npz",
        PROJECTION,
        fits=False,
    ),
    "chronology": Job(
        f"{TABLE} --panel panel.npz --out out/chronology.tsv",
        lambda given: tps.build_chronology(
            given.samples, panel=given.panel, genotypes=given.genotypes, threads=THREADS
        ),
        lambda chronology, given, path: write_chronology_report(chronology, path, given.panel),
        f"{IN_GALAXY} panel|source=history panel|dataset=@panel.npz",
    ),
    "relatives": Job(
        f"{TABLE} --out out/relatives.tsv",
        dated(tps.find_relatives),
        drawn(write_relatives_report),
        IN_GALAXY,
    ),
    "project": Job(
        "--components components.tsv --out out/profiles.tsv",
        lambda given: tps.project(given.genotypes, components=given.components, threads=THREADS),
        drawn(write_profiles_report, layout={}),
        "components|source=history components|table=@components.tsv",
        PROJECTION,
        fits=False,
    ),
    "prepare": Job(
        f"{TABLE} --out out/prepared",
        lambda given: tps.prepare([given.genotypes], samples=given.samples, threads=THREADS),
        drawn(write_quality_report),
        IN_GALAXY,
        f"plink1.9 {PLINK} --make-bed --missing --genome --min 0.9",
        fits=False,
    ),
    "ancestry": Job(
        "--k 4 --out out/components.tsv --out-profiles out/profiles.tsv",
        lambda given: tps.model_ancestry(given.genotypes, k=4, threads=THREADS),
        drawn(write_ancestry_report, layout={}),
        "model|k=4",
    ),
    "components": Job(
        f"{TABLE} --out out/components.tsv",
        dated(tps.build_components),
        lambda built, _, path: write_components_report(
            path, synthetic=tps.synthetic_genomes(built.components), built=built
        ),
        f"task|{IN_GALAXY}",
    ),
    "calibrate": Job(
        f"{TABLE} --out out/panel.npz",
        lambda given: tps.calibrate(given.samples, genotypes=given.genotypes, threads=THREADS),
        drawn(write_panel_report),
        IN_GALAXY,
    ),
    "evaluate": Job(
        f"{TABLE} --folds 2 --out-dir out",
        lambda given: tps.evaluate_dating(given.samples, genotypes=given.genotypes, folds=2, threads=THREADS),
        lambda evaluation, _, path: write_evaluation_report(path, evaluation),
        f"{IN_GALAXY} advanced|folds=2",
    ),
    "tims": Job(
        f"{TABLE} --out out/tims.tsv",
        dated(tps.find_tims),
        drawn(write_tims_report),
        IN_GALAXY,
        f"plink2 {PLINK} --pheno {{0}}.dates --glm allow-no-covars",
    ),
    "aims select": Job(
        f"{TABLE} --out out/aims.tsv",
        dated(tps.select_aims),
        drawn(write_selection_report, method="greedy"),
        IN_GALAXY,
    ),
    "aims classify": Job(
        f"{TABLE} --out out/classes.tsv",
        dated(tps.classify_samples),
        drawn(write_classification_report),
        IN_GALAXY,
    ),
    "aims evaluate": Job(
        f"{TABLE} --folds 2 --out-dir out",
        dated(tps.evaluate_aims, folds=2),
        drawn(aim_evaluation.write_evaluation_report),
        f"{IN_GALAXY} advanced|folds=2",
    ),
}


def write_inputs(folder: Path) -> None:
    """The panel has the paper's size and eight components. No sample that is timed is a reference."""
    data = tps.simulate_transect(SIZES["tenfold"] + SIZES["paper"], snps=SNPS)
    for name, count in SIZES.items():
        genotypes, table = data.genotypes.take(samples=slice(count)), data.samples.table[:count].copy()
        table.loc[9::10, "population"] = ""  # Samples to classify.
        tps.write_plink(genotypes, folder / name)
        tps.write_samples(tps.Samples(table), folder / f"{name}.tsv")
        names = [line.split()[:2] for line in (folder / f"{name}.fam").read_text().splitlines()]
        np.savetxt(folder / f"{name}.dates", np.column_stack([names, table["date_bp"]]), fmt="%s")
    references = data.genotypes.take(samples=slice(SIZES["tenfold"], None))
    components = tps.fit_ancestry(references, k=8).components
    tps.write_components(components, folder / "components.tsv")
    np.savetxt(folder / "components.P", components.frequencies.clip(1e-5, 1 - 1e-5), fmt="%.6f")
    tps.write_panel(
        tps.calibrate(data.samples, genotypes=references, components=components), folder / "panel.npz"
    )


def typical(command: list[object], folder: Path) -> Cost:
    """The median of three cold runs, or one if it is slow."""
    costs = [measure(command, folder)]
    costs += [measure(command, folder) for _ in range(2 * (costs[0].seconds < 3))]
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def through_api(job: Job, given: Inputs) -> list[float]:
    """The seconds of the function, and of that and its report. Imports and opening files don't count."""
    for name in ("genotypes", "samples", "panel", "components"):
        getattr(given, name)
    started = time.perf_counter()
    result, without = job.api(given), time.perf_counter() - started
    job.report(result, given, given.prefix.with_name("out") / "report.pdf")
    return [without, time.perf_counter() - started]


def through_galaxy(command: str, job: Job, prefix: Path) -> list[float]:
    """The seconds from Run to the result, without and with the report. Uploads don't count."""
    genotypes = f"{'task|' * (command == 'components')}genotypes|dataset=@{{0}}.bed"
    inputs = f"{genotypes} {job.galaxy}".format(prefix.name).replace("@", f"@{prefix.parent}/")
    words = [*GALAXY, f"tps_{command.replace(' ', '_')}", *inputs.split()]
    words += ["--each", "advanced|report=false", "advanced|report=true"]
    return list(map(float, subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--commands", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--galaxy", action="store_true")
    args = parser.parse_args()
    (args.folder / "out").mkdir(parents=True, exist_ok=True)
    if not (args.folder / "panel.npz").exists():
        write_inputs(args.folder)
    compileall.compile_dir(Path(tps.__file__).parent, quiet=1)
    for label, words in (
        ("import pandas", [sys.executable, "-c", "import pandas"]),
        ("tps --help", [*TPS, "--help"]),
    ):
        print(f"{label}: {typical(words, args.folder).seconds:.2f} s")
    titles = ["command", "size", "API s", "with report", "command line s", "with report"]
    titles += ["Galaxy s", "with report"] * args.galaxy
    print(*titles, "peak MB", "peer", "peer s", "peer / command line", sep="\t")
    for size in args.sizes:
        given = Inputs(args.folder / size)
        for command in args.commands:
            job = JOBS[command]
            if job.fits and size == "one":
                continue
            words = f"{command} --genotypes {{0}}.bed {job.options} --threads {THREADS}".format(size).split()
            ours, peer = typical([*TPS, *words], args.folder), job.peer.format(size).split()
            with_report = typical([*TPS, *words, "--report", "out/report.pdf"], args.folder)
            times = [*through_api(job, given), ours.seconds, with_report.seconds]
            times += through_galaxy(command, job, given.prefix) if args.galaxy else []
            row = [command, size, *(f"{seconds:.2f}" for seconds in times), f"{with_report.peak_mb:.0f}"]
            if peer and size != "one" and shutil.which(peer[0]):
                seconds = typical(peer, args.folder).seconds
                row += [peer[0], f"{seconds:.2f}", f"{seconds / ours.seconds:.1f}"]
            print(*row, sep="\t", flush=True)


if __name__ == "__main__":
    main()
