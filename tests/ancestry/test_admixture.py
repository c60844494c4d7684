import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from tests.ancestry.reference import aligned, rmse, simulate_admixed
from tps_galaxy import Genotypes, InputError, fit_ancestry, model_ancestry, project, write_plink
from tps_galaxy.genotypes.packing import MISSING

needs_admixture = pytest.mark.skipif(not shutil.which("admixture"), reason="ADMIXTURE is not on the PATH")


@pytest.fixture(scope="module")
def truth():
    return simulate_admixed(0, diploids=60, snps=600, k=3, fst=0.3)


@pytest.fixture(scope="module")
def awkward(truth):
    """The first SNP and the first sample have no calls, and the IDs have spaces."""
    calls = truth.genotypes.unpacked()
    calls[0], calls[:, 0] = MISSING, MISSING
    ids = [f"grave {number}" for number in range(60)]
    return Genotypes.from_calls(calls, ids=ids, variants=truth.genotypes.variants)


@needs_admixture
def test_engines_agree_on_a_fit_and_leave_out_x(awkward):
    chrom = np.where(np.arange(600) >= 590, 23, awkward.variants.chrom)
    genotypes = replace(awkward, variants=replace(awkward.variants, chrom=chrom))
    ours, theirs = (
        fit_ancestry(genotypes, k=3, engine=engine, threads=1) for engine in ("builtin", "admixture")
    )
    assert len(theirs.components.variants) == 590
    assert theirs.log_likelihood == pytest.approx(ours.log_likelihood, abs=0.5)
    assert np.isnan(theirs.profiles.shares[0]).all()
    assert rmse(theirs.profiles.shares[1:], ours.profiles.shares[1:]) < 0.01
    frequencies = aligned(theirs.components.frequencies, ours.components.frequencies)
    assert frequencies == pytest.approx(ours.components.frequencies, abs=0.03)


@needs_admixture
def test_engines_agree_on_a_supervised_fit(truth, awkward):
    labels = np.where(
        truth.shares.max(axis=1) > 0.8, np.array(["z", "-", "a b"])[truth.shares.argmax(axis=1)], ""
    )
    ours, theirs = (
        fit_ancestry(awkward, labels=labels, engine=e, threads=1) for e in ("builtin", "admixture")
    )
    assert theirs.profiles.names == ours.profiles.names
    assert theirs.profiles.shares[1:] == pytest.approx(ours.profiles.shares[1:], abs=0.01)


@needs_admixture
def test_engines_agree_on_a_projection_but_not_on_its_fingerprint(truth, awkward):
    ours, theirs, paper = (
        project(awkward, components=truth.components, threads=1, **options)
        for options in ({}, {"engine": "admixture"}, {"engine": "admixture", "against": "synthetic"})
    )
    assert theirs.shares == pytest.approx(ours.shares, abs=1e-3, nan_ok=True)
    assert np.abs(paper.shares - ours.shares)[1:].mean() < 0.04
    assert len({ours.components_id, theirs.components_id, paper.components_id}) == 3


@needs_admixture
@pytest.mark.parametrize("sample", [0, 1])
def test_one_sample_alone_is_projected(truth, awkward, sample):
    alone = awkward.take(samples=[sample])
    ours, theirs = (project(alone, components=truth.components, engine=e) for e in ("builtin", "admixture"))
    assert theirs.shares == pytest.approx(ours.shares, abs=1e-3, nan_ok=True)


@needs_admixture
def test_cross_validation_error_is_on_admixtures_scale(truth, tmp_path):
    write_plink(truth.genotypes, tmp_path / "x")
    printed = subprocess.check_output(["admixture", "--cv=5", "x.bed", "3"], cwd=tmp_path, text=True)
    expected = float(re.search(r"CV error \(K=3\): (\S+)", printed)[1])
    error = model_ancestry(truth.genotypes, k=3, cv_folds=5).summary["cv_error"][0]
    assert error == pytest.approx(expected, rel=0.02)


def test_a_missing_program_is_explained(truth, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="conda install -c bioconda admixture"):
        fit_ancestry(truth.genotypes, k=2, engine="admixture")


def test_a_failing_program_is_quoted(truth, monkeypatch, tmp_path):
    (tmp_path / "admixture").write_text("#!/bin/sh\necho 'Error: no luck'\nexit 255\n")
    (tmp_path / "admixture").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="status 255: Error: no luck"):
        project(truth.genotypes, components=truth.components, engine="admixture")
