"""The second engine: the ADMIXTURE program (Alexander, Novembre and Lange 2009).

It stops at a chromosome that is not a number and at a SNP or sample without calls, reports the frequency of
the other allele, and names nothing in its output. So it gets a cleaned, anonymous copy of the calls.
"""

import shutil
import subprocess
import tempfile
from contextvars import Context
from pathlib import Path

import numpy as np

from tps_galaxy.ancestry.likelihood import bounded_frequencies
from tps_galaxy.ancestry.newton import on_simplex
from tps_galaxy.ancestry.synthetic import synthetic_genomes
from tps_galaxy.arrays import Floats, Ints, Strings
from tps_galaxy.errors import InputError, log
from tps_galaxy.genotypes.centring import pooled_frequencies
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise.merge import SideBySide
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.genotypes.plink import write_plink
from tps_galaxy.work import thread_count


def run_admixture(
    genotypes: Genotypes,
    *,
    k: int,
    groups: Ints | None = None,
    frequencies: Floats | None = None,
    seed: int,
) -> tuple[Floats, Floats]:
    """Frequencies (SNPs, K) and shares (samples, K), both even where there are no calls.

    With `groups`, each sample's component or -1, the fit is supervised. With `frequencies` it is a
    projection.
    """
    program = shutil.which("admixture")
    if program is None:
        raise InputError(
            "the admixture engine needs the program ADMIXTURE 1.3.0 on the PATH: install it with "
            "'conda install -c bioconda admixture' (free for academic use), or use the builtin engine"
        )
    snps = pooled_frequencies(genotypes)[1] > 0
    samples = np.flatnonzero(count_calls(genotypes).called)
    fitted, shares = np.full((genotypes.n_snps, k), 0.5), np.full((genotypes.n_samples, k), 1 / k)
    if not len(samples):
        return fitted, shares
    log.info(
        f"Running ADMIXTURE at K = {k} on the {len(samples):,} genomes and {snps.sum():,} SNPs with calls"
    )
    command = [program, "calls.bed", str(k), f"-j{thread_count()}", f"--seed={seed % 2**31}"]
    with tempfile.TemporaryDirectory(prefix="tps-admixture-") as name:
        folder = Path(name)
        if groups is not None:
            # ADMIXTURE orders its columns by the labels' first appearance.
            samples = samples[np.argsort(groups[samples], kind="stable")]
            (folder / "calls.pop").write_text(
                "".join(f"g{g}\n" if g >= 0 else "-\n" for g in groups[samples])
            )
            command.append("--supervised")
        if frequencies is not None:
            np.savetxt(folder / f"calls.{k}.P.in", 1 - bounded_frequencies(frequencies[snps]), fmt="%.6f")
            command.append("-P")
        # In a context of its own, the files are written now and not held back with the command's outputs.
        Context().run(write_plink, _anonymous(genotypes.take(snps=snps, samples=samples)), folder / "calls")
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            last_words = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
            raise InputError(
                f"{genotypes.source}: ADMIXTURE failed with status {done.returncode}: {last_words}"
            )
        fitted[snps] = 1 - np.loadtxt(folder / f"calls.{k}.P", ndmin=2)
        shares[samples] = on_simplex(np.loadtxt(folder / f"calls.{k}.Q", ndmin=2))
    if not np.isfinite(shares).all():
        raise InputError(f"{genotypes.source}: ADMIXTURE returned shares that are not numbers")
    return fitted, shares


def admixture_shares(genotypes: Genotypes, components: Components, synthetic: bool, seed: int) -> Floats:
    """A projection; or, if `synthetic`, one supervised fit with genomes drawn from the components."""
    k = len(components.names)
    if not synthetic:
        return run_admixture(genotypes, k=k, frequencies=components.frequencies, seed=seed)[1]
    drawn = synthetic_genomes(components, seed=seed)
    groups = np.concatenate([np.repeat(np.arange(k), drawn.n_samples // k), np.full(genotypes.n_samples, -1)])
    calls = SideBySide([drawn.calls, genotypes.calls], np.array([0, drawn.n_samples, len(groups)]))
    together = Genotypes(_numbered(len(groups)), components.variants, calls, genotypes.source)
    return run_admixture(together, k=k, groups=groups, seed=seed)[1][drawn.n_samples :]


def _numbered(count: int) -> Strings:
    return np.array([f"n{number}" for number in range(count)], dtype=object)


def _anonymous(genotypes: Genotypes) -> Genotypes:
    count = genotypes.n_snps
    alleles = (np.full(count, letter, dtype=object) for letter in "AG")
    variants = Variants(_numbered(count), np.ones(count, dtype=int), np.arange(count) + 1, *alleles)
    return Genotypes(_numbered(genotypes.n_samples), variants, genotypes.calls)
