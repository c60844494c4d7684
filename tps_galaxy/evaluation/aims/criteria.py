"""The criteria of marker sets, on one fold of held-out samples. Each gives a table with a column `set`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Bools, Floats, Ints, Strings
from tps_galaxy.evaluation.aims.hybrids import choose_parents, cross
from tps_galaxy.evaluation.aims.tables import ALL, control_of
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.markers.aims.likelihood import log_likelihoods
from tps_galaxy.markers.aims.populations import Populations
from tps_galaxy.markers.aims.principal_components import gram_matrix, principal_components, superimpose
from tps_galaxy.markers.aims.profile_classifier import ProfileClassifier
from tps_galaxy.markers.aims.shrinkage import shrunk_frequencies

_SIZES = [step * 10**power for power in range(1, 7) for step in (1, 2, 5)]
_HYBRID_COLUMNS = ["population_a", "population_b", "set", "all_to_set", "all_to_random", "set_to_random"]


@dataclass(frozen=True, eq=False)
class Fold:
    """Held-out samples, and what was learned without them. `sets` hold SNP numbers, best first."""

    held: Populations
    training: Populations
    classifier: ProfileClassifier
    sets: dict[str, Ints]

    @cached_property
    def _frequencies(self) -> Floats:
        return shrunk_frequencies(self.training.counts)

    def likeliest(self, snps: Ints) -> Strings:
        """Each held-out sample's population by likelihood; empty for a sample without a call."""
        held, folds = self.held, np.zeros_like(self.held.rows)
        frequencies = {0: self._frequencies[snps]}
        likelihoods, alleles = log_likelihoods(
            held.genotypes.take(snps=snps), held.ploidy, folds, frequencies
        )
        return np.where(alleles > 0, self.training.names[likelihoods.argmax(axis=1)], "")

    def shares(self, genotypes: Genotypes) -> dict[str, Floats]:
        components = self.classifier.components
        return {name: project_matched(genotypes, components, snps).shares for name, snps in self.sets.items()}


def assignments(fold: Fold) -> pd.DataFrame:
    """Each sample's population by both classifiers, and how far its profile is from that of all SNPs."""
    shares, tables = fold.shares(fold.held.genotypes), []
    for name, snps in fold.sets.items():
        distances = fold.classifier.distances(shares[name])
        nearest = fold.training.names[distances.argmin(axis=1)]
        tables.append(
            fold.held.samples.table[["id", "population"]].assign(
                set=name,
                by_likelihood=fold.likeliest(snps),
                by_profile=np.where(np.isfinite(distances).any(axis=1), nearest, ""),
                profile_distance=np.linalg.norm(shares[name] - shares[ALL], axis=1),
            )
        )
    return pd.concat(tables)


def accuracy_by_size(fold: Fold) -> pd.DataFrame:
    """Whether the first 10, 20, 50, ... markers of each set assign each sample rightly."""
    truth = fold.held.samples.table[["population"]]
    return pd.concat(
        truth.assign(set=name, snps=size, right=truth["population"] == fold.likeliest(snps[:size]))
        for name, snps in fold.sets.items()
        for size in [*(size for size in _SIZES if size < len(snps) and name != ALL), len(snps)]
    )


def hybrid_distances(fold: Fold, parental: Strings, seed: int) -> pd.DataFrame:
    """For each hybrid of held-out parents, the distances between its profiles: all SNPs, set, random set."""
    pairs = choose_parents(fold.held, parental)
    if len(pairs) == 0:
        return pd.DataFrame(columns=_HYBRID_COLUMNS).astype(dict.fromkeys(_HYBRID_COLUMNS[3:], float))
    shares = fold.shares(cross(fold.held.genotypes, pairs, seed=seed))
    first, second = fold.held.samples.text("population")[pairs].T
    tables = []
    for name, snps in fold.sets.items():
        control = control_of(len(snps))
        if name not in (ALL, control):
            sides = ((ALL, name), (ALL, control), (name, control))
            distances = [np.linalg.norm(shares[one] - shares[other], axis=1) for one, other in sides]
            columns = zip(_HYBRID_COLUMNS, [first, second, name, *distances], strict=True)
            tables.append(pd.DataFrame(dict(columns)))
    return pd.concat(tables)


def pca_coordinates(
    sets: dict[str, Ints], shown: Populations, full_plot: Floats, held: Bools
) -> pd.DataFrame:
    """Where each set plots the held-out samples, once its plot is laid on that of all SNPs."""
    tables = []
    for name, snps in sets.items():
        plot = (
            full_plot if name == ALL else principal_components(gram_matrix(shown.genotypes.take(snps=snps)))
        )
        places = superimpose(plot, full_plot)[held]
        table = shown.samples.table.loc[held, ["id", "population"]]
        tables.append(table.assign(set=name, pc1=places[:, 0], pc2=places[:, 1]))
    return pd.concat(tables)
