"""Each sample's share of fixed components."""

import logging

import numpy as np

from tps_galaxy.ancestry.likelihood import bounded_frequencies
from tps_galaxy.ancestry.shares import TILE_SAMPLES, best_shares
from tps_galaxy.genotypes.arrays import Floats, Ints
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.harmonise import harmonise
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.work import chunks, parallel_map, thread_count

log = logging.getLogger(__name__)

_BATCH_CALLS = 1 << 26


def project(genotypes: Genotypes, *, components: Components, threads: int | None = None) -> Profiles:
    """Maximum-likelihood shares."""
    matched = harmonise(genotypes, components.variants).genotypes
    frequencies = bounded_frequencies(components.frequencies)

    def project_batch(samples: slice) -> tuple[Floats, Ints]:
        batch = matched.take(samples=samples).load()
        counts = count_calls(batch)
        return best_shares(
            batch.calls.packed, frequencies, heterozygous=counts.heterozygous > 0
        ), counts.called

    size = min(_BATCH_CALLS // max(matched.n_snps, 1), -(-matched.n_samples // thread_count(threads)), 2048)
    batches = chunks(matched.n_samples, TILE_SAMPLES * max(1, -(-size // TILE_SAMPLES)))
    parts = list(parallel_map(project_batch, batches, threads=threads, label="Projecting"))
    shares, called = (np.concatenate(part) for part in zip(*parts, strict=True))
    shares[called == 0] = np.nan
    return Profiles(matched.ids, components.names, shares, called, components.fingerprint())
