"""A genome's features, its number of SNPs and its find spot, as the inputs of a network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.dating.references import LEAST_SITES
from tps_galaxy.dating.settings import EstimatorSettings
from tps_galaxy.genotypes.sites import EARTH_RADIUS_KM, to_cartesian


@dataclass(frozen=True, eq=False)
class InputEncoder:
    """`snp_range` is the fewest and the most SNPs that were learned from; both are 1 if none were stated.

    `place_frequencies`, shape (networks, 3, any), turn a point in space into random Fourier features (Rahimi
    and Recht 2007). There are none if too few references have a place.
    """

    means: Floats
    scales: Floats
    snp_range: Floats
    place_frequencies: Floats

    @classmethod
    def fit(
        cls,
        features: Floats,
        *,
        places: Floats,
        snps: Floats,
        sites: Ints,
        settings: EstimatorSettings,
        seed: int,
    ) -> "InputEncoder":
        # Half-way to equal variances: minor axes hold the fine structure, but more noise too.
        spreads = features.std(axis=0) + 1e-9
        scales = np.sqrt(spreads * np.sqrt(np.mean(spreads**2)))
        snp_range = np.array([snps.min(), snps.max()] if np.isfinite(snps).all() else [1.0, 1.0])
        enough = len(np.unique(sites[np.isfinite(places).all(axis=1)])) >= LEAST_SITES
        km = np.geomspace(
            settings.shortest_place_scale_km,
            settings.longest_place_scale_km,
            settings.place_frequencies * enough,
        )
        frequencies = np.random.default_rng(seed).normal(size=(settings.folds, 3, len(km))) / km
        return cls(features.mean(axis=0), scales, snp_range, frequencies)

    @property
    def size(self) -> int:
        return len(self.means) + 2 * self.place_frequencies.shape[2] + 2

    @property
    def uses_places(self) -> bool:
        return bool(self.place_frequencies.size)

    def placed(self, places: Floats) -> Bools:
        return np.isfinite(places[..., 0] + places[..., 1]) & self.uses_places

    def scale(self, features: Floats, snps: Floats) -> Floats:
        """The features, then the SNP count, which tells a network how noisy they are."""
        coverage = np.log(snps.clip(*self.snp_range) / np.sqrt(self.snp_range.prod())) / 2
        return np.column_stack([(features - self.means) / self.scales, coverage])

    def with_places(self, scaled: Floats, places: Floats, network: int | slice) -> Floats:
        placed = self.placed(places)[..., None]
        phases = (to_cartesian(np.where(placed, places, 0)) @ self.place_frequencies[network]).astype(
            scaled.dtype
        )
        return np.concatenate([scaled, np.sin(phases) * placed, np.cos(phases) * placed, placed], axis=-1)

    def perturb(
        self, scaled: Floats, places: Floats, settings: EstimatorSettings, rngs: Sequence[np.random.Generator]
    ) -> Floats:
        """A batch for each network to train on. Hiding some places lets it date with and without them."""
        degrees = np.degrees(settings.place_noise_km / EARTH_RADIUS_KM)
        noise = np.array([rng.standard_normal(scaled.shape[1:], dtype=np.float32) for rng in rngs])
        moved = places + [rng.normal(0, degrees, places.shape[1:]) for rng in rngs]
        moved[np.array([rng.random(places.shape[1]) for rng in rngs]) < settings.place_dropout] = np.nan
        return self.with_places(scaled + settings.feature_noise * noise, moved, slice(None))
