"""Fixtures that all tests share. Every data set here is simulated."""

from dataclasses import dataclass

import pytest
from hypothesis import settings

from tps_galaxy import calibrate, fit_ancestry, simulate_transect
from tps_galaxy.cli.main import main
from tps_galaxy.genotypes.sites import site_groups

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


class Tps:
    """Runs the program in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *self._capsys.readouterr())

    def __call__(self, *words):
        """Run a command that must succeed, and return what it printed."""
        outcome = self.run(*words)
        assert outcome.status == 0, outcome.err
        return outcome.out

    def fails(self, *words):
        """Run a command that must fail with one line, and return that line."""
        outcome = self.run(*words)
        assert outcome.status != 0
        assert outcome.err.count("\n") == 1, outcome.err
        return outcome.err


@pytest.fixture
def tps(capsys):
    return Tps(capsys)


@pytest.fixture(scope="session")
def transect():
    return simulate_transect(240, snps=3000, missing=(0.05, 0.6), seed=11)


@pytest.fixture(scope="session")
def new_sites(transect):
    """The samples of `transect` that `panel` never saw: the last sites."""
    sites = site_groups(transect.samples)
    return sites >= sites[200]


@pytest.fixture(scope="session")
def panel(transect, new_sites):
    genotypes = transect.genotypes.take(samples=~new_sites)
    components = fit_ancestry(genotypes, k=3, threads=1).components
    samples = transect.samples.take(~new_sites)
    return calibrate(samples, genotypes=genotypes, components=components, runs=10, run_size=100, threads=1)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The folder that a small `tps demo` writes."""
    folder = tmp_path_factory.mktemp("simulated") / "demo"
    assert main(["demo", "--out", str(folder), "--sample-count", "200", "--snp-count", "1500"]) == 0
    return folder
