"""Looking for the best fit to one data set, with either engine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pandas as pd

from tps_galaxy.ancestry.admixture import run_admixture
from tps_galaxy.ancestry.engines import ENGINES, alleles_per_call, require_size
from tps_galaxy.ancestry.fitting.ascent import Ascent, race
from tps_galaxy.ancestry.fitting.cohort import Cohort, log_likelihood
from tps_galaxy.ancestry.fitting.starts import (
    from_clusters,
    from_extremes,
    from_some_extremes,
    principal_coordinates,
    with_one_more,
)
from tps_galaxy.ancestry.likelihood import bounded_frequencies
from tps_galaxy.ancestry.projection import project
from tps_galaxy.arrays import Floats, Ints, Strings
from tps_galaxy.errors import InputError, examples, require_choice
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import CHECKS, Components, Profiles
from tps_galaxy.genotypes.variants import Variants

# Starts are compared on every nth SNP, where n leaves at least this many.
_ROUGH_SNPS = 24_000
_LOG_LIKELIHOOD = attrgetter("log_likelihood")
_COLUMN_NAMES = {
    "id",
    "snps_used",
    "status",
    "components_id",
    *CHECKS,
    *(field.name for field in fields(Variants)),
}


@dataclass(frozen=True, eq=False)
class AncestryFit:
    """The log-likelihood counts each call as the fit did: as one allele or as two."""

    components: Components
    profiles: Profiles
    log_likelihood: float


class _Optimum(NamedTuple):
    log_likelihood: float
    frequencies: Floats
    shares: Floats


class Search:
    """One data set, prepared once for any number of fits."""

    def __init__(self, genotypes: Genotypes, *, starts: int, ploidy: str, engine: str, seed: int) -> None:
        require_choice("engine", engine, ENGINES)
        if starts < 1:
            raise InputError(f"the number of starts must be at least 1, not {starts}")
        counts = count_calls(genotypes)
        if not counts.called.any():
            raise InputError(f"{genotypes.source}: there are no calls to fit")
        self.cohort = Cohort.of(genotypes, counts, ploidy=alleles_per_call(counts, ploidy, engine))
        self.genotypes, self._starts, self._engine, self._seed = genotypes, starts, engine, seed

    def run(
        self, k: int | None, *, k_max: int | None = None, labels: Strings | None = None
    ) -> list[AncestryFit]:
        """One supervised fit if there are labels; otherwise a fit for `k`, or for each K up to `k_max`."""
        if labels is not None:
            if k_max is not None:
                raise InputError("a supervised fit has one component per label, so it takes no range of K")
            return [self._supervised(np.asarray(labels, dtype=object), k)]
        if k is None:
            raise InputError("give the number of components, K, or labels for a supervised fit")
        if k_max is not None and k_max < k:
            raise InputError(f"the largest K, {k_max}, is below the smallest, {k}")
        return self.unsupervised(range(k, (k_max or k) + 1))

    def unsupervised(self, ks: Sequence[int], looseness: float = 1) -> list[AncestryFit]:
        """A fit for each K, in rising order. Each also starts from the one before."""
        source, seen = self.genotypes.source, np.count_nonzero(self.cohort.counts.called)
        for k in ks:
            require_size(k, source)
            if k > seen:
                raise InputError(f"{source}: {k} components need as many samples with calls; it has {seen}")
        optima = map(self._by_admixture, ks) if self._engine == "admixture" else self._sweep(ks, looseness)
        fits: list[AncestryFit] = []
        for total, frequencies, shares in optima:
            order = _order(shares, np.nan_to_num(fits[-1].profiles.shares) if fits else None)
            names = tuple(f"component_{number + 1}" for number in range(len(order)))
            fits.append(self._named(_Optimum(total, frequencies[:, order], shares[:, order]), names))
        return fits

    def _supervised(self, labels: Strings, expected: int | None) -> AncestryFit:
        """A component for each label, in order of first appearance. An empty label leaves a sample free."""
        if len(labels) != self.genotypes.n_samples:
            raise InputError(f"there are {len(labels):,} labels for {self.genotypes.n_samples:,} samples")
        groups, names = pd.factorize(np.where(labels == "", None, labels))  # type: ignore[call-overload]
        k, fixed = len(names), groups >= 0
        if k < 2:
            raise InputError(f"{self.genotypes.source}: a supervised fit needs two or more labels, not {k}")
        if expected not in (None, k):
            raise InputError(f"K is {expected}, but there are {k} labels: {examples(names)}")
        require_size(k, f"the labels of {self.genotypes.source}")
        if taken := _COLUMN_NAMES.intersection(names):
            raise InputError(
                f"the label {examples(sorted(taken))} is a column of the output tables; rename it"
            )
        unseen = np.delete(names, groups[fixed & (self.cohort.counts.called > 0)])
        if len(unseen):
            raise InputError(f"{self.genotypes.source}: no sample labelled {examples(unseen)} has any call")
        if self._engine == "admixture":
            return self._named(self._by_admixture(k, groups), tuple(names))
        shares = np.where(fixed[:, None], np.eye(k)[groups], 1 / k)
        return self._named(_reached(Ascent(self.cohort, shares, fixed=fixed).finish()), tuple(names))

    def resumed(self, start: Components) -> AncestryFit:
        """Climb from these components, which have the genotypes' SNPs."""
        if self._engine == "admixture":
            raise InputError("ADMIXTURE cannot start from given components; use the builtin engine")
        shares = project(self.genotypes, components=start, checks=False).shares
        shares = np.nan_to_num(shares, nan=1 / len(start.names))
        ascent = Ascent(self.cohort, shares, frequencies=bounded_frequencies(start.frequencies))
        return self._named(_reached(ascent.finish()), start.names)

    def _sweep(self, ks: Sequence[int], looseness: float) -> Iterator[_Optimum]:
        rng = np.random.default_rng(self._seed)
        rough = self.cohort.thinned(max(1, self.cohort.n_snps // _ROUGH_SNPS))
        called = self.cohort.counts.called
        all_places = principal_coordinates(rough, max(ks[-1] - 1, 1), rng)
        before = None
        for k in ks:
            places = all_places[:, : max(k - 1, 1)]
            if before is not None and before.shape[1] == k - 1:
                rival = with_one_more(places, called, before)
            else:
                rival = from_clusters(places, called, k, rng)
            best = _reached(race(self.cohort, rough, [from_extremes(places, called, k), rival], looseness))
            for number in range(1, self._starts):
                start = (from_clusters if number % 2 else from_some_extremes)(places, called, k, rng)
                best = max(best, _reached(race(self.cohort, rough, [start], looseness)), key=_LOG_LIKELIHOOD)
            before = best.shares
            yield best

    def _by_admixture(self, k: int, groups: Ints | None = None) -> _Optimum:
        def from_seed(seed: int) -> _Optimum:
            found, shares = run_admixture(self.genotypes, k=k, groups=groups, seed=seed)
            return _Optimum(log_likelihood(self.cohort, bounded_frequencies(found), shares), found, shares)

        return max(map(from_seed, range(self._seed, self._seed + self._starts)), key=_LOG_LIKELIHOOD)

    def _named(self, optimum: _Optimum, names: tuple[str, ...]) -> AncestryFit:
        components = Components(self.genotypes.variants, names, optimum.frequencies)
        called = self.cohort.counts.called
        shares = np.where(called[:, None] > 0, optimum.shares, np.nan)
        profiles = Profiles(self.genotypes.ids, names, shares, called, components.fingerprint(self._engine))
        return AncestryFit(components, profiles, optimum.log_likelihood)


def _reached(ascent: Ascent) -> _Optimum:
    return _Optimum(ascent.log_likelihood(), ascent.frequencies, ascent.shares)


def _order(shares: Floats, before: Floats | None) -> Ints:
    """Components keep their places from one K to the next. The rest follow, largest first."""
    by_size = np.argsort(-shares.sum(axis=0), kind="stable")
    if before is None:
        return by_size
    from scipy.optimize import linear_sum_assignment

    kept = linear_sum_assignment(before.T @ shares, maximize=True)[1]
    return np.concatenate([kept, by_size[~np.isin(by_size, kept)]])
