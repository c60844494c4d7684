"""The components of every fit in a sweep over K, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.fitting.search import AncestryFit
from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.components.periods import component_periods, oldest_first, time_curves
from tps_galaxy.components.scores import Scores, score_components
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples

# The numbers of the candidates that are merged into one component.
Group = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Candidates:
    """Candidate K5_2 is the second oldest component of the fit at K = 5.

    `shares` has shape (cohort, candidates) and `dates` (cohort); `periods` has shape (candidates, 2).
    """

    components: Components
    ks: Ints
    shares: Floats
    dates: Floats
    periods: Floats
    scores: Scores

    @classmethod
    def of(cls, fits: Sequence[AncestryFit], *, cohort: Samples, sites: Ints) -> "Candidates":
        dates = cohort.numbers("date_bp")
        orders = [(fit, oldest_first(fit.profiles.shares, dates)) for fit in fits]
        names = tuple(f"K{len(order)}_{rank + 1}" for _, order in orders for rank in range(len(order)))
        frequencies = np.hstack([fit.components.frequencies[:, order] for fit, order in orders])
        shares = [fit.profiles.shares[:, order] for fit, order in orders]
        return cls(
            components=Components(fits[0].components.variants, names, frequencies),
            ks=np.concatenate([np.full(len(order), len(order)) for _, order in orders]),
            shares=np.hstack(shares),
            dates=dates,
            periods=np.vstack([component_periods(of_fit, dates) for of_fit in shares]),
            scores=score_components(np.hstack(shares), samples=cohort, sites=sites),
        )

    @property
    def names(self) -> tuple[str, ...]:
        return self.components.names

    def merged(self, groups: Sequence[Group]) -> Floats:
        """One column of frequencies per group: its members' mean, weighted by their shares of the cohort."""
        weights = self.shares.sum(axis=0) + 1e-9
        frequencies = self.components.frequencies
        return np.column_stack(
            [np.average(frequencies[:, group], axis=1, weights=weights[list(group)]) for group in groups]
        )

    def project(self, genotypes: Genotypes, groups: Sequence[Group]) -> Profiles:
        """Shares of the groups, named T1, T2, ..., for genotypes at the sweep's SNPs."""
        names = tuple(f"T{number + 1}" for number in range(len(groups)))
        components = Components(genotypes.variants, names, self.merged(groups))
        return project_matched(genotypes, components)

    def directions(self, groups: Sequence[Group]) -> Floats:
        """How each group's frequencies differ from the cohort's, scaled to length 1."""
        return _unit_columns(self.merged(groups) - self._cohort_frequencies)

    @cached_property
    def genetic_similarity(self) -> Floats:
        """The cosine between each pair's directions."""
        directions = self.directions([(number,) for number in range(len(self.names))])
        return directions.T @ directions

    @cached_property
    def temporal_correlation(self) -> Floats:
        """The correlation between each pair's smoothed shares."""
        curves = time_curves(self.shares, self.dates)[1]
        curves = _unit_columns(curves - curves.mean(axis=0))
        return curves.T @ curves

    @cached_property
    def _cohort_frequencies(self) -> Floats:
        return self.merged([tuple(range(len(self.names)))])

    def to_table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "candidate": self.names,
                "k": self.ks,
                "mean_share": self.shares.mean(axis=0).round(3),
                "oldest_bp": self.periods[:, 0].round().astype(int),
                "youngest_bp": self.periods[:, 1].round().astype(int),
                "time_r2": self.scores.time.round(3),
                "place_r2": self.scores.place.round(3),
                "score": self.scores.temporal.round(3),
                "spread": self.scores.spread.round(3),
            }
        )


def _unit_columns(values: Floats) -> Floats:
    return values / np.maximum(np.linalg.norm(values, axis=0), 1e-9)
