"""Fitting the admixture model."""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.ancestry.cohort import Cohort, log_likelihood, share_derivatives, step_frequencies
from tps_galaxy.ancestry.likelihood import bounded_frequencies
from tps_galaxy.ancestry.newton import frequency_range, on_simplex, share_steps
from tps_galaxy.ancestry.projection import project
from tps_galaxy.genotypes.arrays import Floats
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise import harmonise, usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles


@dataclass(frozen=True, eq=False)
class AncestryFit:
    components: Components
    profiles: Profiles
    log_likelihood: float


def fit_ancestry(
    genotypes: Genotypes,
    *,
    k: int,
    seed: int = 1,
    threads: int | None = None,
    start: Components | None = None,
) -> AncestryFit:
    genotypes = usable_snps(genotypes) if start is None else harmonise(genotypes, start.variants).genotypes
    counts = count_calls(genotypes)
    cohort = Cohort.of(genotypes, heterozygous=counts.heterozygous > 0, ploidy=counts.ploidy, threads=threads)
    if start is None:
        shares = np.random.default_rng(seed).dirichlet(np.ones(k), genotypes.n_samples)
        frequencies = np.full((genotypes.n_snps, k), 0.5, dtype=np.float32)
    else:
        shares = np.nan_to_num(project(genotypes, components=start, threads=threads).shares, nan=1 / k)
        frequencies = bounded_frequencies(start.frequencies)
    last_f, last_q, run = frequencies, shares, 0
    for _ in range(150):
        f = step_frequencies(cohort, frequencies, shares)
        gradient, pairs = share_derivatives(cohort, f, shares)
        steps = share_steps(shares, gradient, pairs)
        q = on_simplex(shares + steps)
        if (gradient * steps).sum() < 1e-8 * counts.called.sum():
            break
        run = run + 1 if (gradient * (q - last_q)).sum() > 0 else 0
        push = run / (run + 3)
        frequencies = np.clip(f + push * (f - last_f), *frequency_range(f))
        shares, last_f, last_q = on_simplex(q + push * (q - last_q)), f, q
    names = start.names if start else tuple(f"component_{number + 1}" for number in range(k))
    components = Components(genotypes.variants, names, f)
    fitted = np.where(counts.called[:, None] > 0, q, np.nan)
    profiles = Profiles(genotypes.ids, names, fitted, counts.called, components.fingerprint())
    return AncestryFit(components, profiles, log_likelihood(cohort, f, q))


def estimate_frequencies(
    genotypes: Genotypes, shares: Floats, *, start: Floats | None = None, threads: int | None = None
) -> Floats:
    counts = count_calls(genotypes)
    known = np.isfinite(shares).all(axis=1)
    cohort = Cohort.of(
        genotypes, heterozygous=counts.heterozygous > 0, ploidy=counts.ploidy * known, threads=threads
    )
    shares = np.where(known[:, None], shares, 1 / shares.shape[1])
    frequencies = bounded_frequencies(
        np.full((genotypes.n_snps, shares.shape[1]), 0.5) if start is None else start
    )
    for _ in range(10):
        frequencies = step_frequencies(cohort, frequencies, shares)
    return frequencies
