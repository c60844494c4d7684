"""Scores that sum up all of a genome's SNPs: linear predictions of its date, ancestry and place."""

from dataclasses import dataclass

import numpy as np

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.genotypes.centring import DOSE
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED, decode
from tps_galaxy.work import chunks, parallel_map

# With whole weights up to this size, a block's sums are exact in float32, and so the same in any batch.
_LARGEST_WEIGHT = 4000
_BLOCK_SNPS = 1024


@dataclass(frozen=True, eq=False)
class Scorer:
    """A score is `offsets` + `units` × Σ weight × (call − 2 × frequency), scaled up for the missing SNPs.

    `weights` has shape (SNPs, scores).
    """

    frequencies: Floats
    weights: Ints
    units: Floats
    offsets: Floats

    @classmethod
    def from_weights(cls, weights: Floats, frequencies: Floats, offsets: Floats) -> "Scorer":
        units = np.maximum(np.abs(weights).max(axis=0), 1e-30) / _LARGEST_WEIGHT
        return cls(frequencies.astype(np.float32), np.rint(weights / units).astype(np.int16), units, offsets)

    def noise(self) -> Floats:
        """The covariance of a complete pseudo-haploid genome's scores, from the chance of its calls alone."""
        weights = self.weights * self.units * np.sqrt(4 * self.frequencies * (1 - self.frequencies))[:, None]
        return weights.T @ weights

    def score(self, genotypes: Genotypes) -> tuple[Floats, Floats]:
        """Scores, and the share of each score's squared weights that is covered: both (samples, scores).

        Scaling by that share, and not by the count of SNPs, keeps a score level when an assay happens to
        cover the more or the less informative SNPs.
        """
        packed = genotypes.packed()

        def of_block(block: slice) -> Floats:
            weights = self.weights[block].astype(np.float32)
            expected = np.rint(2 * self.frequencies[block, None] * weights)
            powers = np.rint(weights**2 / (_LARGEST_WEIGHT / 4))
            observed = weights.T @ decode(packed[block], DOSE)
            by_call = np.hstack([expected, powers]).T @ decode(packed[block], CALLED)
            return np.vstack([observed, by_call, powers.sum(axis=0)[:, None] + 0 * observed], dtype=float)

        sums = np.asarray(sum(parallel_map(of_block, chunks(len(packed), _BLOCK_SNPS))))
        observed, expected, covered, power = (part.T[: genotypes.n_samples] for part in np.split(sums, 4))
        shares = np.maximum(covered, 1) / np.maximum(power, 1)
        return self.offsets + self.units * (observed - expected) / shares, shares


@dataclass(frozen=True, eq=False)
class FittedScores:
    """`held_out` are the references' scores, each from a fit without its site: shape (references, scores).

    A genome that covers all the weights counts as `all_snps`, and each reference as its `effective_snps`.
    """

    scorer: Scorer
    held_out: Floats
    all_snps: float
    effective_snps: Floats
