"""Simulated admixed genomes, and plain, slow float64 versions of the tuned algorithms."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment, minimize

from tps_galaxy.genotypes.matrix import Genotypes, PackedCalls
from tps_galaxy.genotypes.packing import MISSING, pack
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.simulate import simulate_transect
from tps_galaxy.work import chunks

LEAST = 1e-5


@dataclass(frozen=True)
class Admixed:
    genotypes: Genotypes
    components: Components
    shares: np.ndarray


def simulate_admixed(haploids, *, diploids=0, snps, k, fst=0.1, missing=(0.05, 0.6), seed=1):
    """Pseudo-haploid genomes with missing calls, then complete diploids, from Balding-Nichols components."""
    rng = np.random.default_rng(seed)
    total, spread = haploids + diploids, (1 - fst) / fst
    ancestral = rng.uniform(0.05, 0.95, (snps, 1))
    frequencies = rng.beta(ancestral * spread, (1 - ancestral) * spread, (snps, k)).clip(LEAST, 1 - LEAST)
    shares = rng.dirichlet(np.full(k, 0.3), total)
    absent = np.concatenate([rng.uniform(*missing, haploids), np.zeros(diploids)])
    blocks = []
    for block in chunks(snps, 2048):
        chance = frequencies[block] @ shares.T
        first, second, lost = rng.random((3, *chance.shape), dtype=np.float32)
        second[:, :haploids] = first[:, :haploids]
        calls = np.add(first < chance, second < chance, dtype=np.uint8)
        blocks.append(pack(calls | (np.uint8(MISSING) * (lost < absent))))
    variants = simulate_transect(1, snps=snps).genotypes.variants
    ids = np.array([f"SIM{number + 1:05d}" for number in range(total)], dtype=object)
    components = Components(variants, tuple(f"source_{number + 1}" for number in range(k)), frequencies)
    return Admixed(Genotypes(ids, variants, PackedCalls(np.concatenate(blocks))), components, shares)


def alleles(calls, ploidy=2):
    """Copies of the counted allele and of the other, each of shape (SNPs, samples)."""
    seen = (calls != MISSING) * (np.asarray(ploidy) / 2)
    return calls * seen, (2.0 - calls) * seen


def plain_log_likelihood(calls, frequencies, shares, ploidy=2):
    counted, other = alleles(calls, ploidy)
    chance = frequencies.clip(LEAST, 1 - LEAST) @ (shares / shares.sum(axis=1, keepdims=True)).T
    return (counted * np.log(chance) + other * np.log1p(-chance)).sum()


def plain_shares(calls, frequencies):
    """One sample's shares, by a general-purpose optimiser."""
    counted, other = alleles(calls)
    frequencies, k = frequencies.clip(LEAST, 1 - LEAST), frequencies.shape[1]

    def loss(shares):
        chance, rest = frequencies @ shares, (1 - frequencies) @ shares
        slope = (counted / chance) @ frequencies + (other / rest) @ (1 - frequencies)
        return -(counted @ np.log(chance) + other @ np.log(rest)) / len(calls), -slope / len(calls)

    total = {"type": "eq", "fun": lambda shares: shares.sum() - 1}
    start, bounds = np.full(k, 1 / k), [(1e-12, 1)] * k
    return minimize(loss, start, jac=True, bounds=bounds, constraints=total, tol=1e-14).x


def plain_em(calls, frequencies, shares, *, ploidy=2, rounds, free=slice(None)):
    """The EM algorithm of Tang et al. (2005). Only the `free` samples' shares move."""
    counted, other = alleles(calls, ploidy)
    frequencies, shares = frequencies.clip(LEAST, 1 - LEAST), shares.copy()
    for _ in range(rounds):
        chance = frequencies @ shares.T
        up, down = counted / chance, other / (1 - chance)
        with_allele, without = frequencies * (up @ shares), (1 - frequencies) * (down @ shares)
        drawn = shares * (up.T @ frequencies + down.T @ (1 - frequencies))
        shares[free] = (drawn / drawn.sum(axis=1, keepdims=True))[free]
        frequencies = (with_allele / (with_allele + without)).clip(LEAST, 1 - LEAST)
    return frequencies, shares


def aligned(shares, target):
    """`shares` with its components in the order that is nearest to `target`."""
    return shares[:, linear_sum_assignment(target.T @ shares, maximize=True)[1]]


def rmse(shares, target):
    return np.sqrt(np.mean((aligned(shares, target) - target) ** 2))
