"""The published method at the paper's size, beside a plain version on scikit-learn's KMeans."""

import time

import numpy as np

from benchmarks.timing import THREADS
from tests.dating.plain_published import one_run, simulate_references
from tps_galaxy.dating.published.lookup import published_dates
from tps_galaxy.dating.published.runs import fit_published
from tps_galaxy.work import using_threads

RUNS, RUN_SIZE, PLAIN_RUNS = 500, 400, 3


def timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


def main() -> None:
    shares, dates, errors = simulate_references(496)
    rng = np.random.default_rng(1)
    plain = RUNS * min(timed(one_run, shares, dates, errors, RUN_SIZE, rng)[0] for _ in range(PLAIN_RUNS))
    print(f"plain, {RUNS} runs of {RUN_SIZE} (from the fastest of {PLAIN_RUNS}) {plain:10.0f} s")
    for threads in (1, THREADS):
        with using_threads(threads):
            ours, model = timed(fit_published, shares, dates=dates, errors=errors, prune=False)
        print(f"fit_published, {threads} threads {ours:32.2f} s {plain / ours:7.0f} × as fast")
    for count in (1, 18_000):
        with using_threads(THREADS):
            seconds, _ = timed(published_dates, model, simulate_references(count)[0])
        print(f"published_dates, {count:6,} samples {seconds:26.3f} s")


if __name__ == "__main__":
    main()
