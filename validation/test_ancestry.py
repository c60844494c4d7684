"""The ancestry engine against ADMIXTURE's published output, and against the program itself."""

import shutil

import numpy as np
import pytest

from tests.ancestry.reference import aligned, plain_log_likelihood
from tps_galaxy import Components, fit_ancestry, project, read_genotypes

needs_admixture = pytest.mark.skipif(not shutil.which("admixture"), reason="ADMIXTURE is not on the PATH")


@pytest.fixture(scope="module")
def hgdp(data):
    """156 HGDP Europeans, with the components and shares that ADMIXTURE found at K = 6."""
    genotypes = read_genotypes(data / "admixture/hgdp.bed")
    genotypes = genotypes.take(snps=genotypes.variants.autosomal).load()
    other, shares = (np.loadtxt(data / f"admixture/hgdp.6.{ending}") for ending in "PQ")
    return genotypes, Components(genotypes.variants, tuple("abcdef"), 1 - other), shares


@pytest.mark.parametrize("engine", ["builtin", pytest.param("admixture", marks=needs_admixture)])
def test_projecting_on_admixtures_frequencies_gives_back_its_shares(hgdp, engine):
    genotypes, components, shares = hgdp
    gap = np.abs(project(genotypes, components=components, engine=engine).shares - shares).max()
    print(f"HGDP projected by {engine}: largest difference from the .Q file {gap:.5f}")
    assert gap < 0.001


def test_the_fit_is_as_likely_as_admixtures(hgdp):
    genotypes, components, shares = hgdp
    theirs = plain_log_likelihood(genotypes.unpacked(), components.frequencies, shares)
    ours = fit_ancestry(genotypes, k=6).log_likelihood
    print(f"HGDP at K = 6: log-likelihood {ours:,.1f}, ADMIXTURE's {theirs:,.1f}")
    assert ours > theirs * (1 + 1e-6)


@needs_admixture
def test_engines_agree_on_three_continents(data):
    genotypes = read_genotypes(data / "modern/hapmap3.bed").take(samples=slice(None, None, 4)).load()
    ours, theirs = (fit_ancestry(genotypes, k=3, engine=engine) for engine in ("builtin", "admixture"))
    gap = np.abs(aligned(theirs.profiles.shares, ours.profiles.shares) - ours.profiles.shares).max()
    print(
        f"{genotypes.n_samples} HapMap3 genomes at K = 3: shares differ by at most {gap:.4f}; "
        f"log-likelihood {ours.log_likelihood:,.1f}, ADMIXTURE's {theirs.log_likelihood:,.1f}"
    )
    assert gap < 0.01
    assert ours.log_likelihood == pytest.approx(theirs.log_likelihood, rel=1e-6)
