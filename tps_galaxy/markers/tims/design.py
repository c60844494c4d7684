"""The design of a regression on time: the samples' sites and weights, and the bins of a series."""

from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.arrays import Bytes, Floats, Ints
from tps_galaxy.errors import InputError, how_many, log
from tps_galaxy.genotypes.centring import FRACTION
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import site_groups
from tps_galaxy.markers.sums import GroupSums, map_snps

FEWEST_SITES = 5
_MOST_BINS = 200
_THINNED_SNPS = 4096
_LEAST_SITE_CORRELATION = 0.001


@dataclass(frozen=True, eq=False)
class Design:
    """One entry per sample in each array. `millennia` run forward from the mean date.

    `site_correlation` is that of two alleles from one site. A call's weight is the inverse of its share in
    its site's variance, so a large site counts for less than as many lone samples.
    """

    dates: Floats
    millennia: Floats
    sites: Ints
    ploidy: Ints
    weights: Floats
    site_correlation: float

    def variance(self, by_call: Floats, by_site: Floats) -> Floats:
        """The variance of Σ a·y in units of p(1 − p), from Σ a²/ploidy and from Σ (a site's Σ a)²."""
        return (1 - self.site_correlation) * by_call + self.site_correlation * by_site


def dated_genomes(
    genotypes: Genotypes, samples: Samples, oldest_bp: float, bin_years: int
) -> tuple[Genotypes, Samples]:
    """The genomes with a sound date up to `oldest_bp`, and their rows."""
    samples = samples.for_ids(genotypes.ids, genotypes.source)
    sound = samples.soundly_dated
    kept = sound & (samples.numbers("date_bp") <= oldest_bp)
    if not sound.all():
        log.info(f"Left out {how_many((~sound).sum(), 'sample')} as undated, uncertain or excluded")
    if older := (sound & ~kept).sum():
        log.info(f"Left out {how_many(older, 'sample')} older than {oldest_bp:,.0f} BP (--oldest-bp)")
    if not kept.any() or np.ptp(samples.numbers("date_bp")[kept]) < bin_years:
        raise InputError(
            f"{samples.source}: a trend needs samples of different dates (date_bp), and those up to "
            f"{oldest_bp:,.0f} BP span less than a bin of {bin_years:,} years (--bin-years)"
        )
    return genotypes if kept.all() else genotypes.take(samples=kept), samples.take(kept)


def regression_design(genotypes: Genotypes, samples: Samples) -> Design:
    """Find the sites, and from evenly spread SNPs each sample's ploidy and how alike a site's samples are."""
    sites = _sites(samples)
    thinned = genotypes.take(snps=slice(None, None, -(-genotypes.n_snps // _THINNED_SNPS))).load()
    counts = count_calls(thinned)
    ploidy, call_rate = counts.ploidy, counts.called / thinned.n_snps
    correlation = _site_correlation(thinned, sites)
    alleles_at_site = np.bincount(sites, call_rate * ploidy)[sites] + (1 - call_rate) * ploidy
    weights = ploidy / (1 - correlation + correlation * alleles_at_site)
    dates = samples.numbers("date_bp")
    log.info(
        f"{len(sites):,} samples from {sites.max() + 1:,} sites, {dates.max():,.0f} to {dates.min():,.0f} BP"
    )
    return Design(
        dates, (np.average(dates, weights=weights) - dates) / 1000, sites, ploidy, weights, correlation
    )


def time_bins(dates: Floats, bin_years: int) -> tuple[Ints, Ints]:
    """The middle of each bin in years BP, oldest first, and the bin of each date."""
    steps = np.floor(dates / bin_years + 0.5).astype(int)
    count = np.ptp(steps) + 1
    if count > _MOST_BINS:
        raise InputError(
            f"bins of {bin_years:,} years make a series of {count:,} points, and the limit is {_MOST_BINS}: "
            "raise --bin-years or lower --oldest-bp"
        )
    return (steps.max() - np.arange(count)) * bin_years, steps.max() - steps


def moving_window(bins: int, smoothing: int) -> Floats:
    """Ones where two bins are in each other's window of `smoothing` bins, shape (bins, bins)."""
    return (np.abs(np.subtract.outer(range(bins), range(bins))) <= smoothing // 2).astype(np.float32)


def _sites(samples: Samples) -> Ints:
    names = samples.text("site")
    unplaced = (names == "") & np.isnan(samples.places).any(axis=1)
    if unplaced.any():
        log.info(
            f"{how_many(unplaced.sum(), 'sample has', 'samples have')} no site or place. Those of one date "
            "count as one site; if others share a site too, p and q values are too small"
        )
        dates = [f"unknown, {date} BP" for date in samples.numbers("date_bp")]
        samples = replace(samples, table=samples.table.assign(site=np.where(unplaced, dates, names)))
    sites = site_groups(samples)
    if sites.max() + 1 < FEWEST_SITES:
        raise InputError(
            f"{samples.source}: a trend needs dated samples from {FEWEST_SITES} or more sites, not "
            f"{sites.max() + 1}; a shared site name, family, person or place within 2 km makes one site"
        )
    return np.argsort(np.argsort(np.bincount(sites), kind="stable"))[sites]  # By size, for `GroupSums`.


def _site_correlation(genotypes: Genotypes, sites: Ints) -> float:
    """The covariance of two calls from one site over p(1 − p), by moments pooled over sites and SNPs."""
    by_site = GroupSums(sites, np.ones(len(sites)))

    def moments(calls: Bytes) -> Floats:
        count, total, squares = (by_site(calls, table)[0] for table in (CALLED, FRACTION, FRACTION**2))
        seen = np.maximum((count > 0).sum(axis=0, dtype=np.float32), 2)
        means = total / np.maximum(count, 1)
        p = means.sum(axis=0) / seen
        mean_variance = ((means**2).sum(axis=0) / seen - p**2) / (seen - 1)
        # Estimating p takes this much from each site's covariance.
        lost = 2 * (means - p) ** 2 / (seen - 1) - mean_variance
        pairs = (total - count * p) ** 2 - (squares - 2 * p * total + count * p**2)
        others = np.maximum(count - 1, 0)
        terms = (pairs / np.maximum(count, 1) + others * lost, others * (p * (1 - p) + mean_variance))
        return np.stack([term.sum(axis=0, dtype=float) for term in terms])

    shared, possible = map_snps(moments, genotypes).sum(axis=1)
    return float(np.clip(shared / possible if possible > 0 else 0, _LEAST_SITE_CORRELATION, 1))
