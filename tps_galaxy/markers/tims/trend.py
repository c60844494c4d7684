"""A test of each SNP's frequency against time, in which the site is the unit of evidence."""

from typing import NamedTuple

import numpy as np

from tps_galaxy.arrays import Bytes, Floats
from tps_galaxy.genotypes.centring import FRACTION
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import CALLED
from tps_galaxy.markers.sums import GroupSums, map_snps, ratio, squares
from tps_galaxy.markers.tims.design import FEWEST_SITES, Design
from tps_galaxy.work import chunks

SMALLEST_P = 1e-300
# With less of the dates' spread than this left, a slope is rounding error.
LEAST_SPREAD = 1e-4
_CELLS_AT_ONCE = 1 << 16


class Trends(NamedTuple):
    """One entry per SNP. `slope` and `error` are per millennium, and like `p` are NaN if untestable."""

    frequency: Floats
    slope: Floats
    error: Floats
    p: Floats
    sites: Floats


def fit_trends(genotypes: Genotypes, *, design: Design) -> Trends:
    """Regress each SNP's frequency on time by weighted least squares.

    The error is the jackknife that leaves out one site at a time (MacKinnon and White 1985), and its t test
    has the effective number of sites as degrees of freedom (Carter, Schnepel and Steigerwald 2017). Its p is
    too small when a rare allele happens to be absent from one end of the range. That of a score test, with
    the binomial variance and the genome's site correlation, is too small when one site alone carries the
    allele, or when the SNP varies more between sites than most do. `p` is the larger of the two.
    """
    from scipy.special import ndtr, stdtr

    powers = design.millennia ** np.arange(3)[:, None]
    call_sums = GroupSums(design.sites, *design.weights * powers, *design.weights**2 / design.ploidy * powers)
    allele_sums = GroupSums(design.sites, *design.weights * powers[:2])

    ones = np.ones(design.sites.max() + 1, dtype=np.float32)

    def fit(calls: Bytes) -> Floats:
        by_site, by_site_y = call_sums(calls, CALLED), allele_sums(calls, FRACTION)
        (w, wt, wtt, v, vt, vtt), (wy, wty) = ones @ by_site, ones @ by_site_y
        centre, frequency = ratio(wt, w), ratio(wy, w).clip(0, 1)
        spread, diversity = wtt - centre * wt, frequency * (1 - frequency)
        slope = ratio(wty - centre * wy, spread) * (diversity > 1e-6)
        line = (frequency - slope * centre, slope, centre, w, spread, LEAST_SPREAD * wtt)
        parts = chunks(by_site.shape[1], _CELLS_AT_ONCE // len(w))
        jackknife = (_leave_out_sites(*by_site[:3, part], *by_site_y[:, part], *line) for part in parts)
        sites, dominant, shifts, spreads, moments = np.sum(list(jackknife), axis=0)
        slope[(sites < FEWEST_SITES) | (dominant > 0)] = np.nan
        error = np.sqrt(shifts * ratio(sites - 1, sites * np.isfinite(slope)))
        freedom = np.minimum(ratio(spread**2, spreads), sites - 2)
        variance = diversity * design.variance(vtt - 2 * centre * vt + centre**2 * v, moments)
        score = ratio(np.abs(slope) * spread, np.sqrt(np.maximum(variance, 0)))
        t = np.abs(slope) / np.maximum(error, 1e-12)
        p = 2 * np.maximum(stdtr(freedom.astype(float), -t), ndtr(-score.astype(float)))
        p[slope == 0] = 1  # As for a SNP with one allele.
        return np.stack([frequency, slope, error, np.maximum(p, SMALLEST_P), sites])

    return Trends(*map_snps(fit, genotypes, "Testing trends"))


@np.errstate(divide="ignore", invalid="ignore", over="ignore")  # Only untestable SNPs divide by 0.
def _leave_out_sites(*terms: Floats) -> list[Floats]:
    """From some sites' Σw, Σwt, Σwt², Σwy and Σwty, and the fit to all sites, five sums over these sites.

    They count the sites with a call and those that hold all the spread of dates, then sum the squares of the
    slope's shift without a site, and of a site's Σw(t − centre)² and Σw(t − centre).
    """
    w, wt, wtt, wy, wty, intercept, slope, centre, total, spread, least = terms
    moment = wt - centre * w
    own_spread = wtt - centre * (wt + moment)
    lever = moment / (total - w)
    spread_left = spread - own_spread - lever * moment
    shift = wty - intercept * wt - slope * wtt + (lever - centre) * (wy - intercept * w - slope * wt)
    shift /= spread_left
    sites = (w > 0).sum(axis=0, dtype=np.uint16)
    return [sites, spread_left.min(axis=0) <= least, squares(shift), squares(own_spread), squares(moment)]


def q_values(p: Floats) -> Floats:
    """The false discovery rate at which each test is first called (Benjamini and Hochberg 1995).

    >>> q_values(np.array([0.01, np.nan, 0.04, 0.03])).round(2).tolist()
    [0.03, nan, 0.04, 0.04]
    """
    order = np.argsort(p)[: np.isfinite(p).sum()]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q
