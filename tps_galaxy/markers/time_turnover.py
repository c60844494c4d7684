"""How much of each SNP's change is left once the samples' ancestry is allowed for."""

from typing import NamedTuple

import numpy as np

from tps_galaxy.genotypes.arrays import Floats
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.markers.time_design import FEWEST_SITES, Design, ratio, read_calls, snp_blocks, summing
from tps_galaxy.markers.time_trend import LEAST_SPREAD, SMALLEST_P, Trends
from tps_galaxy.work import parallel_map

_MEDIAN_CHI_SQUARED = 0.454936
_RIDGE = 1e-6


class Remainders(NamedTuple):
    """One entry per SNP: the slope per millennium at fixed ancestry, and its test against noise and drift."""

    slope: Floats
    p: Floats


def change_beyond_turnover(
    genotypes: Genotypes, *, design: Design, shares: Floats, trends: Trends, threads: int | None = None
) -> Remainders:
    """Regress each SNP on time and on `shares`, of shape (samples, components), and test the slope on time.

    Drift, and ancestry that the components miss, leave some slope at every SNP. So a variance in proportion
    to p(1 − p) is added to each slope's sampling variance, large enough to bring the median SNP's statistic
    to its expected value: an additive form of genomic control (Devlin and Roeder 1999).
    """
    from scipy.special import ndtr

    # A sample without a profile is left out.
    weights = (design.weights * np.isfinite(shares).all(axis=1)).astype(np.float32)
    shares, time = np.nan_to_num(shares).astype(np.float32), design.millennia.astype(np.float32)
    count = shares.shape[1]
    weighted = shares * weights[:, None]
    products = (weighted[:, :, None] * shares[:, None, :]).reshape(len(shares), -1)
    by_site = summing(design.sites, weights)

    def fit(snps: slice) -> Floats:
        called, copies = read_calls(genotypes, snps)
        gram = (called.T @ products).reshape(-1, count, count).astype(float)
        gram += (_RIDGE * (weights @ called) + 1e-20)[:, None, None] * np.eye(count)
        targets = np.stack([called.T @ (weighted * time[:, None]), copies.T @ weighted / 2], axis=2)
        on_time, on_allele = np.linalg.solve(gram, targets).T.astype(np.float32)
        time_left = called * (time[:, None] - shares @ on_time)
        by_sites = by_site @ (time_left * (copies / 2 - shares @ on_allele))
        spread = weights @ time_left**2
        testable = (spread > LEAST_SPREAD * (weights * time**2 @ called)) & (
            trends.sites[snps] >= FEWEST_SITES + count
        )
        frequency = trends.frequency[snps]
        expected = design.variance(
            weights**2 / design.ploidy @ time_left**2, ((by_site @ time_left) ** 2).sum(axis=0)
        )
        variance = np.maximum((by_sites**2).sum(axis=0), expected * frequency * (1 - frequency))
        spread = spread * (testable & np.isfinite(trends.slope[snps]))
        return np.stack([ratio(by_sites.sum(axis=0), spread), ratio(variance, spread**2)])

    blocks = parallel_map(fit, snp_blocks(genotypes), threads=threads, label="Allowing for ancestry")
    slope, variance = np.concatenate(list(blocks), axis=1)
    diversity = trends.frequency * (1 - trends.frequency)
    drift = _drift(ratio(slope**2, diversity), ratio(variance, diversity))
    z = ratio(np.abs(slope), np.sqrt(variance + drift * np.maximum(diversity, 0)))
    return Remainders(slope, np.maximum(2 * ndtr(-z), SMALLEST_P))


def _drift(squares: Floats, variances: Floats) -> float:
    """The least variance that, added to each, puts half of the statistics at or under their expected median."""
    needed = squares / _MEDIAN_CHI_SQUARED - variances
    needed = needed[np.isfinite(needed)]
    return max(0.0, float(np.median(needed))) if len(needed) else 0.0
