"""Simulated worlds in which it is known which ancestries follow time and which follow place."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.projection import project
from tps_galaxy.components.held_out import components_without
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import MISSING
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.simulate import simulate_transect

PEAKS_BP = np.array([9000, 5500, 2000])
TEMPORAL = ["old", "middle", "young"]


@dataclass(frozen=True)
class World:
    genotypes: Genotypes
    samples: Samples
    frequencies: np.ndarray

    def sources_of(self, components):
        """The name of the true ancestry that each component is nearest to."""
        gaps = ((components.frequencies[:, :, None] - self.frequencies[:, None, :]) ** 2).sum(axis=0)
        return np.array([*TEMPORAL, "west", "east"])[gaps.argmin(axis=1)].tolist()


def simulate_world(geography, *, sites=80, snps=2500, seed=1):
    """Three peoples follow each other everywhere. Two more stay in the west and the east at all times, as a
    `cline` of up to 60% of a genome, or as unmixed `enclaves`. Each site has three pseudo-haploid dead.
    """
    rng = np.random.default_rng(seed)
    site = np.repeat(np.arange(sites), 3)
    dates, east = rng.uniform(1000, 10_000, sites)[site], rng.uniform(-1, 1, sites)[site]
    temporal = np.exp(-(((dates[:, None] - PEAKS_BP) / 1800) ** 2))
    outward = np.maximum(np.column_stack([-east, east]), 0)
    local = {"cline": 0.6 * outward, "enclaves": 1.0 * (outward > 0.7)}[geography]
    shares = np.hstack([temporal * ((1 - local.sum(axis=1)) / temporal.sum(axis=1))[:, None], local])
    ancestral = rng.uniform(0.1, 0.9, (snps, 1))
    frequencies = rng.beta(9 * ancestral, 9 * (1 - ancestral), (snps, 5))
    calls = 2 * (rng.random((snps, len(site))) < frequencies @ shares.T)
    calls[rng.random(calls.shape) < 0.3] = MISSING
    ids = [f"S{number:04d}" for number in range(len(site))]
    table = {"id": ids, "date_bp": dates.round(), "dating_method": "direct", "site": site}
    table |= {"lat": rng.uniform(42, 52, sites)[site], "lon": 15 + 20 * east}
    variants = simulate_transect(1, snps=snps).genotypes.variants
    return World(
        Genotypes.from_calls(calls, ids=ids, variants=variants), Samples(pd.DataFrame(table)), frequencies
    )


def held_out_shares(genotypes, components, folds):
    """Each sample's shares of the components without its fold."""
    shares = np.empty((genotypes.n_samples, len(components.names)))
    for fold, own in enumerate(components_without(genotypes, components=components, folds=folds)):
        shares[folds == fold] = project(
            genotypes.take(samples=folds == fold), components=own, threads=1
        ).shares
    return shares
