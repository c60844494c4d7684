"""Timing whole commands, side by side."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import tps_galaxy

TPS = [sys.executable, "-m", "tps_galaxy"]
THREADS = 2

# A child starts with its parent's peak memory, so a small process in between takes the measurements.
_STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[2:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(time.perf_counter() - started, peak, file=open(sys.argv[1], "w"))
sys.exit(status)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def measure(command: Sequence[object], cwd: Path | None = None) -> Cost:
    """Run a command as a cold process, with BLAS free to choose its kernel for this processor."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    with tempfile.NamedTemporaryFile("r") as figures:
        words = [sys.executable, "-S", "-c", _STOPWATCH, figures.name, *map(str, command)]
        done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return Cost(*map(float, figures.read().split()))


def compare(
    commands: Mapping[str, Sequence[object]], repeats: int = 3, cwd: Path | None = None
) -> dict[str, Cost]:
    """Run the commands in turn, and print each one's median time as a ratio to the first's."""
    compileall.compile_dir(Path(tps_galaxy.__file__).parent, quiet=1)
    rounds = [[measure(command, cwd) for command in commands.values()] for _ in range(repeats)]
    costs = {
        name: Cost(statistics.median(run.seconds for run in runs), max(run.peak_mb for run in runs))
        for name, runs in zip(commands, zip(*rounds, strict=True), strict=True)
    }
    first = next(iter(costs.values()))
    for name, cost in costs.items():
        print(f"{name:48} {cost.seconds:8.2f} s {cost.peak_mb:7.0f} MB {cost.seconds / first.seconds:7.2f} ×")
    return costs
