"""Dating one fold of samples, by every method, with all that is fitted coming from the other folds."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bools, Ints
from tps_galaxy.dating.date import date_samples
from tps_galaxy.errors import InputError, log
from tps_galaxy.evaluation.dates.nulls import location_dates, median_dates, random_profile_dates
from tps_galaxy.genotypes.harmonise.target import usable_snps
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.markers.tims.find import find_tims
from tps_galaxy.panel.build import calibrate

GENOME_METHODS = ("ensemble", "genome_only", "published")
_DATE = ["date_bp", "min_95_bp", "max_95_bp"]
_GENOME_ONLY = ["genome_only_bp", "genome_only_min_95_bp", "genome_only_max_95_bp"]
_SAME_PERIOD_YEARS = 500


@contextmanager
def _quietly() -> Iterator[None]:
    """The steps within a fold would repeat their notes for every fold."""
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


@dataclass(frozen=True, eq=False)
class FoldPredictor:
    """What stays the same from fold to fold. The rows of `genomes`, `samples` and `sites` correspond."""

    genomes: Genotypes | Profiles
    samples: Samples
    sites: Ints
    null_markers: Variants | None
    compare_tims: bool
    runs: int
    run_size: int
    seed: int

    def predict(self, held_out: Bools, components: Components | None) -> pd.DataFrame:
        """One row per held-out sample, method and marker set."""
        with _quietly():
            dated, references = self._from_genomes(held_out, components)
            tables = [dated.assign(markers="all"), self._nulls(held_out, references).assign(markers="none")]
        for name, markers in self._marker_sets(held_out):
            tables.append(self._from_markers(name, markers, held_out, components).assign(markers=name))
        table = pd.concat(tables, ignore_index=True)
        return table.assign(same_country_and_period=table["id"].map(self._matched(held_out, references)))

    def _from_genomes(
        self, held_out: Bools, components: Components | None, markers: Variants | None = None
    ) -> tuple[pd.DataFrame, Bools]:
        """The predictions, and which samples the panel took as references."""
        panel = calibrate(
            self.samples.take(~held_out),
            **_rows(self.genomes, ~held_out),
            markers=markers,
            components=components,
            runs=self.runs,
            run_size=self.run_size,
            seed=self.seed,
        )
        stated, queries = self.samples.take(held_out), _rows(self.genomes, held_out)
        undated = replace(stated, table=stated.table.assign(date_bp=np.nan, date_sd=np.nan, dating_method=""))

        def dated(samples: Samples, method: str) -> pd.DataFrame:
            return date_samples(panel, **queries, samples=samples, method=method).table

        ensemble, shared = dated(undated, "ensemble"), ["id", "status", "snps_used"]
        conflicts = dated(stated, "ensemble")[["conflict_p", "conflict"]]
        tables = (
            ensemble[[*shared, *_DATE, "min_68_bp", "max_68_bp"]].join(conflicts),
            ensemble[[*shared, *_GENOME_ONLY]].set_axis([*shared, *_DATE], axis=1),
            dated(undated, "published")[[*shared, *_DATE]] if panel.model.published else ensemble[["id"]],
        )
        table = pd.concat(own.assign(method=name) for name, own in zip(GENOME_METHODS, tables, strict=True))
        return table, pd.Index(self.samples.ids).isin(panel.model.references.ids)

    def _marker_sets(self, held_out: Bools) -> Iterator[tuple[str, Variants]]:
        if self.null_markers is not None:
            yield "given", self.null_markers
        if self.compare_tims and isinstance(self.genomes, Genotypes):
            with _quietly():
                training = usable_snps(self.genomes.take(samples=~held_out))
                found = find_tims(training, samples=self.samples, seed=self.seed)
            drawn = np.random.default_rng(self.seed).choice(training.n_snps, len(found.tims), replace=False)
            log.info(f"A fold has {len(found.tims):,} TIMs and {len(found.non_tims):,} non-TIMs")
            yield from {
                "tims": found.tims,
                "non_tims": found.non_tims,
                "random": training.variants.take(drawn),
            }.items()

    def _from_markers(
        self, name: str, markers: Variants, held_out: Bools, components: Components | None
    ) -> pd.DataFrame:
        """A set of markers from which no panel can be built dates nobody."""
        try:
            with _quietly():
                return self._from_genomes(held_out, components, markers)[0]
        except InputError as error:
            log.info(f"The {len(markers):,} {name} markers date no sample of this fold: {error}")
            refused = pd.DataFrame({"id": self.samples.ids[held_out]})
            return pd.concat(refused.assign(method=method) for method in GENOME_METHODS)

    def _nulls(self, held_out: Bools, references: Bools) -> pd.DataFrame:
        known, queries = self.samples.take(references), self.samples.take(held_out)
        found = {
            "median_date": median_dates(known, queries=queries),
            "location": location_dates(known, sites=self.sites[references], queries=queries),
            "random_profiles": random_profile_dates(known, queries=queries, seed=self.seed),
        }
        return pd.concat(
            pd.DataFrame(dates.T.round(), columns=_DATE).assign(id=queries.ids, status="ok", method=method)
            for method, dates in found.items()
        )

    def _matched(self, held_out: Bools, references: Bools) -> pd.Series:
        """By ID, whether a reference from the sample's country is within 500 years of its stated date."""
        table = self.samples.table[["id", "country", "date_bp"]].dropna().query("country != ''")
        queries, known = (table[rows[table.index]].sort_values("date_bp") for rows in (held_out, references))
        nearest = pd.merge_asof(
            queries, known, on="date_bp", by="country", direction="nearest", tolerance=_SAME_PERIOD_YEARS
        )
        return pd.Series(np.where(nearest["id_y"].notna(), "yes", "no"), nearest["id_x"], dtype=object)


def _rows(genomes: Genotypes | Profiles, rows: Bools) -> dict:
    """Some samples' genomes, as the keyword that `calibrate` and `date_samples` take them by."""
    if isinstance(genomes, Genotypes):
        return {"genotypes": genomes.take(samples=rows).load()}
    return {"profiles": genomes.take(rows)}
