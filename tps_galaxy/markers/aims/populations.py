"""Reference genomes that are labelled by population, and folds that hold out their sites."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tps_galaxy.arrays import Floats, Ints, Selection, Strings
from tps_galaxy.errors import InputError, how_many, log
from tps_galaxy.genotypes.counts import COUNTED, TOTAL, AlleleCounts, count_calls, group_totals
from tps_galaxy.genotypes.harmonise.matching import match_snps
from tps_galaxy.genotypes.harmonise.target import harmonise, usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import linked_groups, site_groups
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.kinship.sketch import find_twins, sketch_references

FOLDS, NO_FOLD = 5, -1
MOST_POPULATIONS = 300
MOST_FREQUENCIES = 200_000_000


@dataclass(frozen=True, eq=False)
class Populations:
    """The samples `rows` of `everyone`, each with its row of the sample table and its ploidy.

    `components` are those that the user gave, if any.
    """

    everyone: Genotypes
    rows: Ints
    samples: Samples
    ploidy: Ints
    components: Components | None

    @cached_property
    def genotypes(self) -> Genotypes:
        """Their `variants` stay the same object, so that nothing is harmonised again."""
        return replace(self.everyone.take(samples=self.rows), variants=self.everyone.variants)

    @cached_property
    def names(self) -> Strings:
        return np.unique(self.samples.text("population"))

    @cached_property
    def groups(self) -> Ints:
        """Each sample's population, as an index into `names`."""
        return np.searchsorted(self.names, self.samples.text("population"))

    @cached_property
    def counts(self) -> AlleleCounts:
        return AlleleCounts(*self.totals([COUNTED, TOTAL]))

    def totals(self, values: ArrayLike) -> Ints:
        """`group_totals` by population. Passing over the other samples is quicker than copying these."""
        groups, ploidy = np.full((2, self.everyone.n_samples), -1)
        groups[self.rows], ploidy[self.rows] = self.groups, self.ploidy
        return group_totals(self.everyone, groups, ploidy, values)

    @cached_property
    def call_rate(self) -> Floats:
        """The share of the references' alleles that is called at each SNP."""
        return self.counts.total.sum(axis=1) / self.ploidy.sum()

    @cached_property
    def frequency(self) -> Floats:
        """Each SNP's counted allele among all references; 0 without a call."""
        return self.counts.counted.sum(axis=1) / np.maximum(self.counts.total.sum(axis=1), 1)

    def take(self, samples: Selection) -> "Populations":
        return replace(
            self, rows=self.rows[samples], samples=self.samples.take(samples), ploidy=self.ploidy[samples]
        )

    def without(self, folds: Ints, fold: int) -> "Populations":
        """The training set of a fold. That of `NO_FOLD` is whole."""
        return self if fold == NO_FOLD else self.take(folds != fold)

    def rows_of(self, markers: Variants) -> Ints:
        """Where the markers are among the SNPs, in the markers' order."""
        matches = match_snps(self.everyone, markers)
        rows = pd.unique(matches.rows[np.argsort(matches.snps, kind="stable")])
        log.info(f"The references have {len(rows):,} of the {len(markers):,} markers")
        return rows

    def site_folds(self, folds: int, *, seed: int, testable: bool = True) -> Ints:
        """Deal whole sites into at most `folds` folds, spreading every population over as many as it can.

        Copies of a person share a site, whatever the table says. If the folds must be `testable`, a
        population that falls into just one gets `NO_FOLD`.
        """
        sketch = sketch_references(
            self.genotypes, frequencies=self.frequency, called=self.counts.total.sum(axis=1)
        )
        sites, twins = site_groups(self.samples), find_twins(sketch)
        copies = np.where(twins < 0, sites, sites[twins])
        sites = linked_groups(np.column_stack([sites, copies]) + 1)
        members = np.zeros((sites.max() + 1, len(self.names)), dtype=int)
        np.add.at(members, (sites, self.groups), 1)
        fold_of, filled = np.zeros(len(members), dtype=int), np.zeros((folds, len(self.names)), dtype=int)
        for site in np.random.default_rng(seed).permutation(len(members)):
            fold_of[site] = np.lexsort((filled.sum(axis=1), filled @ members[site]))[0]
            filled[fold_of[site]] += members[site]
        return np.where((filled > 0).sum(axis=0)[self.groups] > testable, fold_of[sites], NO_FOLD)


def label_populations(
    genotypes: Genotypes, samples: Samples, components: Components | None = None
) -> Populations:
    """The samples that have a `population`, have calls and are not excluded, at the usable SNPs.

    With components, those are the SNPs of both, with the components' alleles.
    """
    genotypes = usable_snps(genotypes)
    if components is not None:
        components = components.take(np.unique(match_snps(genotypes, components.variants).snps))
        genotypes = harmonise(genotypes, components.variants).genotypes
    samples = samples.for_ids(genotypes.ids, genotypes.source)
    calls = count_calls(genotypes)
    usable = np.ones(len(samples), dtype=bool)
    for unfit, why in (
        (samples.text("population") == "", "without a population"),
        (samples.text("excluded") != "", "excluded by the sample table"),
        (calls.called == 0, "without calls"),
    ):
        if (unfit & usable).any():
            log.info(f"Left out of the references: {how_many((unfit & usable).sum(), 'sample')} {why}")
        usable &= ~unfit
    rows = np.flatnonzero(usable)
    populations = Populations(genotypes, rows, samples.take(rows), calls.ploidy[rows], components)
    count = len(populations.names)
    if count < 2:
        raise InputError(
            f"{samples.source}: two or more populations with genotypes are needed, and its 'population' "
            f"column names {count}; choose another column with --column population=TITLE"
        )
    if count > MOST_POPULATIONS or count * genotypes.n_snps > MOST_FREQUENCIES:
        raise InputError(
            f"{samples.source}: {count:,} populations at {genotypes.n_snps:,} SNPs pass the limit of "
            f"{MOST_POPULATIONS} populations or {MOST_FREQUENCIES:,} frequencies; merge populations "
            "or use fewer SNPs"
        )
    log.info(f"{usable.sum():,} references in {count} populations, at {genotypes.n_snps:,} SNPs")
    return populations
