"""The default dating method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.chronology.priors import default_prior
from tps_galaxy.dating.estimator.inputs import InputEncoder
from tps_galaxy.dating.estimator.neighbours import Neighbours
from tps_galaxy.dating.estimator.network import class_probabilities, train_networks
from tps_galaxy.dating.estimator.pooling import fit_exponents, pool
from tps_galaxy.dating.estimator.time_bins import EDGES, TimeBins, log_age, soft_labels
from tps_galaxy.dating.estimator.weights import balance_coverage, site_weights
from tps_galaxy.dating.settings import EstimatorSettings
from tps_galaxy.genotypes.sites import assign_folds
from tps_galaxy.work import chunks, track

_MOST_RECALIBRATION_ROWS = 2500
_ROWS_AT_ONCE = 32
_OLD_SHARE, _OLD_TAPER = 0.1, 0.15
# Below this gain in log-likelihood, per sample or over all sites, a fit is no better than chance.
_LEAST_GAIN, _LEAST_TOTAL_GAIN = 0.03, 4.0


@dataclass(frozen=True, eq=False, repr=False)
class DateEstimator:
    """The likelihood of each date, given any numeric features of a genome and, if known, its find spot.

    Two models say how much likelier a genome x is in time bin k than among all references. One is the
    mean of neural networks, each trained without one fold of the reference sites. It gives P(k | x), from
    which the share q(k) of references that happen to be in the bin is divided out: r₁(k) = P(k | x) / q(k).
    The other, r₂(k), is the mean weight that a kernel about x gives to the bin's references. With a place
    there are two more. They are pooled as

        r(k) ∝ Π rⱼ(k)^βⱼ,   with Σ q(k) r(k) = 1

    The exponents β recalibrate the curve: they make the references' own dates likeliest, each without its
    site. The ratios are then smoothed over time, at bandwidths h from the widest to the narrowest, starting
    from L = 1:

        L(t) ← (Σ Kₕ(t, k) n(k) r(k) + κ L(t)) / (Σ Kₕ(t, k) n(k) + κ)

    K is a Gaussian kernel, n(k) the bin's number of sites, and κ a number of pseudo-sites. A genome that
    resembles the references at all is likelier to be from a time that they cover, so L is multiplied by a
    factor that rises from `unsupported_level`, where no site is near, and levels off at 1. No time is ever
    ruled out for want of references. The posterior is L(t) times the prior.

    It assumes that the sample is of a people that the references cover, which `dating/checks` tests.

    >>> dates = np.linspace(1000, 9000, 200)
    >>> estimator = DateEstimator.fit(dates[:, None] / 1000, dates)
    >>> estimator.predict(np.array([[5.0]])).median.round(-3)
    array([5000.])
    """

    settings: EstimatorSettings
    encoder: InputEncoder
    bins: TimeBins
    networks: Floats
    neighbours: Neighbours
    site_folds: Ints
    genome_exponents: Floats
    place_exponents: Floats
    # The out-of-fold mean of ln L at the references' own dates, from the genome alone.
    gain: float

    @classmethod
    def fit(
        cls,
        features: Floats,
        dates: Floats,
        *,
        sites: Ints | None = None,
        date_sds: Floats | None = None,
        places: Floats | None = None,
        snps: Floats | None = None,
        thinned: Sequence[tuple[Floats, Floats]] = (),
        weights: Floats | None = None,
        settings: EstimatorSettings = EstimatorSettings(),  # noqa: B008
        seed: int = 1,
    ) -> "DateEstimator":
        """Fit to `features` of shape (rows, any) and `dates` in years BP.

        Rows of one site are held out together. `places` are latitude and longitude, or NaN.
        `snps` says how many SNPs each row's features rest on, and `thinned` may give the features and counts
        that the same rows have with fewer. The default `weights` discount large sites.
        """
        sites = np.arange(len(dates)) if sites is None else pd.factorize(sites, sort=True)[0]
        places, snps = _or_unknown(len(dates), places, snps)
        weights = site_weights(sites) if weights is None else weights
        sds = np.zeros(len(dates)) if date_sds is None else np.nan_to_num(date_sds)
        centres, labels = soft_labels(dates, sds, settings.label_smoothing / (sites.max() + 1) ** (1 / 3))
        per_site = weights / np.bincount(sites, weights)[sites]
        bins = TimeBins(centres, weights @ labels / weights.sum(), per_site @ labels)

        # The training rows: every reference, then its thinned copies, which together count as much.
        of = np.tile(np.arange(len(dates)), 1 + len(thinned))
        all_features, all_snps = map(np.concatenate, zip((features, snps), *thinned, strict=True))
        chances = np.concatenate([weights, *(weights / len(thinned) for _ in thinned)])
        chances = balance_coverage(chances, dates[of], all_snps)
        encoder = InputEncoder.fit(
            features, places=places, snps=all_snps, sites=sites, settings=settings, seed=seed
        )
        scaled, labels = encoder.scale(all_features, all_snps).astype(np.float32), labels.astype(np.float32)
        site_folds = assign_folds(np.arange(sites.max() + 1), settings.folds, seed=seed)
        steps = round(settings.training_steps * len(site_folds) ** 0.75) * (2 if thinned else 1)

        rngs = [np.random.default_rng([seed, fold]) for fold in range(settings.folds)]
        others = [chances * (site_folds[sites[of]] != fold) for fold in range(settings.folds)]
        drawn = [
            rng.choice(len(of), (steps, settings.batch_size), p=own / own.sum())
            for rng, own in zip(rngs, others, strict=True)
        ]
        batches = (
            (encoder.perturb(scaled[rows], places[of[rows]], settings, rngs), labels[of[rows]])
            for rows in track(np.stack(drawn, axis=1), "Learning dates", steps)
        )
        shares = np.array([np.bincount(of, own) @ labels / own.sum() for own in others]) + 1e-3 * bins.shares
        networks = train_networks(
            batches, steps=steps, inputs=encoder.size, class_shares=shares, settings=settings, rngs=rngs
        )
        # Their last biases now take out the shares of their own folds' references, and put in those of all.
        networks[:, -len(centres) :] += np.log(bins.shares / shares)
        weighted = (labels * weights[:, None]).astype(np.float32)
        neighbours = Neighbours(encoder.scale(features, snps)[:, :-1], places, sites, weighted)
        unpooled = cls(settings, encoder, bins, networks, neighbours, site_folds, np.ones(2), np.ones(4), 0)
        return unpooled._recalibrated(features, dates, places, snps, weights, seed)

    def likelihoods(
        self,
        features: Floats,
        *,
        places: Floats | None = None,
        snps: Floats | None = None,
        without_sites: Ints | None = None,
    ) -> tuple[DateDistribution, DateDistribution]:
        """L(t) for each row, from its genome alone and then with its place, if it has one.

        A row with a site in `without_sites`, and not -1, is dated without that site.
        """
        places, snps = _or_unknown(len(features), places, snps)
        sites = np.full(len(features), -1) if without_sites is None else without_sites
        logs, placed = self._log_ratios(features, places, snps, sites), self.encoder.placed(places)
        alone, both = (
            pool(logs[: len(exponents)], exponents, self.bins.shares, self.settings.least_ratio)
            for exponents in (self.genome_exponents, self.place_exponents)
        )
        alone, both = (ratios @ self._smoother for ratios in (alone, both))
        both[~placed] = alone[~placed]
        return DateDistribution.from_density(EDGES, alone), DateDistribution.from_density(EDGES, both)

    def predict(
        self, features: Floats, *, places: Floats | None = None, snps: Floats | None = None
    ) -> DateDistribution:
        """The posterior of each row's date, under the default prior."""
        return self.likelihoods(features, places=places, snps=snps)[1] * self.prior()

    def prior(self, diploid: Bools | None = None) -> DateDistribution:
        """The default prior. Only a sample with `diploid` calls may well be of the present day.

        It makes very old dates so unlikely that a panel of old genomes would date everyone too young. So if
        over a tenth of the references lie in its oldest tenth, that excess of the prior moves to their times.
        """
        smooth = default_prior(EDGES, self.settings.prior)
        ages = log_age(smooth.centres)
        start = log_age(smooth.quantiles([1 - _OLD_SHARE])[0, 0])
        if (moved := self.bins.shares[self.bins.centres > start].sum() - _OLD_SHARE) > 0:
            beyond = np.maximum(start - ages, ages - self.bins.centres[-1]).clip(0)
            old = DateDistribution.from_density(EDGES, np.exp(-0.5 * (beyond / _OLD_TAPER) ** 2))
            smooth = DateDistribution(EDGES, (1 - moved) * smooth.mass + moved * old.mass)
        if diploid is None:
            return smooth
        today = self.settings.present_day_prior * diploid[:, None]
        return DateDistribution(EDGES, (1 - today) * smooth.mass + today * (EDGES[:-1] == 0))

    def covers(self, dates: Floats) -> Bools:
        """Whether enough reference sites are near each date to tell how a genome of that time looks."""
        return self.bins.support(dates, self.settings) >= self.settings.least_support_sites

    @property
    def has_skill(self) -> bool:
        """Whether genomes told held-out references' dates better than chance."""
        return bool(self.gain > max(_LEAST_GAIN, _LEAST_TOTAL_GAIN / len(self.site_folds)))

    def __repr__(self) -> str:
        return f"DateEstimator({len(self.encoder.means)} features, {len(self.site_folds):,} sites)"

    @cached_property
    def _smoother(self) -> Floats:
        return self.bins.smoother(self.settings)

    def _log_ratios(self, features: Floats, places: Floats, snps: Floats, without_sites: Ints) -> Floats:
        """ln r of the networks and the kernel, without and then with the place: shape (4, samples, bins)."""
        shares, scaled = self.bins.shares, self.encoder.scale(features, snps)
        places = np.where(self.encoder.placed(places)[:, None], places, np.nan)
        folds = np.where(without_sites < 0, -1, self.site_folds[without_sites])
        ratios = np.zeros((4, len(features), len(shares)))
        for fold, parameters in enumerate(self.networks.astype(float)):
            rows = np.flatnonzero((folds < 0) | (folds == fold))
            for model, spots in ((0, np.nan * places[rows]), (2, places[rows])):
                inputs = self.encoder.with_places(scaled[rows], spots, fold)
                ratios[model, rows] += (
                    class_probabilities(parameters, inputs, len(shares), self.settings) / shares
                )
        for part in chunks(len(features), _ROWS_AT_ONCE):
            ratios[1::2, part] = self.neighbours.likelihoods(
                scaled[part, :-1], places[part], without_sites[part], self.settings
            )
        return np.log(ratios / (ratios * shares).sum(axis=2, keepdims=True) + self.settings.least_ratio)

    def _recalibrated(
        self, features: Floats, dates: Floats, places: Floats, snps: Floats, weights: Floats, seed: int
    ) -> "DateEstimator":
        # Present-day references are easy, and would make the intervals of ancient samples too narrow.
        rows = np.random.default_rng(seed).permutation(np.flatnonzero(dates > 0))[:_MOST_RECALIBRATION_ROWS]
        logs = self._log_ratios(features[rows], places[rows], snps[rows], self.neighbours.sites[rows])
        smoothing = self._smoother.T[np.searchsorted(EDGES[1:-1], dates[rows])]
        (alone, gain), (both, _) = (
            fit_exponents(
                models,
                smoothing=smoothing / smoothing.sum(axis=1, keepdims=True),
                weights=weights[rows],
                shares=self.bins.shares,
                sites=len(self.site_folds),
                floor=self.settings.least_ratio,
            )
            for models in (logs[:2], logs)
        )
        for exponents in (alone, both):
            # These were fitted to single networks. A mean of five is less overconfident, so their sum b
            # becomes b (2 − b), nearer to 1.
            exponents[::2] *= max(1, 2 - exponents[::2].sum())
        return replace(self, genome_exponents=alone, place_exponents=both, gain=gain)


def _or_unknown(rows: int, places: Floats | None, snps: Floats | None) -> tuple[Floats, Floats]:
    return np.full((rows, 2), np.nan) if places is None else places, np.full(
        rows, np.inf
    ) if snps is None else snps
