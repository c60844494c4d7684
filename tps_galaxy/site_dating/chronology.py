"""The chronology of a sample table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Strings
from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.chronology.site.burials import EDGES
from tps_galaxy.dating.date import date_samples
from tps_galaxy.dating.panel import Panel
from tps_galaxy.dating.references import References
from tps_galaxy.errors import InputError, examples, how_many, log
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Profiles
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.kinship.families import join_families
from tps_galaxy.site_dating.inference import infer_dates
from tps_galaxy.site_dating.people import (
    burial_sites,
    kin_links,
    same_people,
    site_labels,
    stated_relatives,
    with_references,
)
from tps_galaxy.site_dating.results import audit, chronology_table
from tps_galaxy.site_dating.stated import StatedDates
from tps_galaxy.work import threaded


@dataclass(frozen=True, eq=False, repr=False)
class Chronology:
    """Everything has one row per row of `samples`, in order; docs/formats/chronology.md describes `table`.

    `distribution` is the result, and `stated` the row's own date alone; both are NaN where there is none.
    `sites` labels each row's site, and `relatives` lists the links that were used: id1, id2 and degree.
    """

    table: pd.DataFrame
    distribution: DateDistribution
    stated: DateDistribution
    samples: Samples
    sites: Strings
    relatives: pd.DataFrame

    def __repr__(self) -> str:
        return f"Chronology({len(self.table):,} samples, {len(set(self.sites)):,} sites)"

    def summary(self) -> str:
        """How many were dated, and whose stated dates are in conflict."""
        table = self.table
        tested = table["conflict"] != ""
        text = f"Dated {(table['status'] == 'ok').sum():,} of {how_many(len(table), 'sample')}."
        odd = table["id"][table["conflict"].isin(["site", "relatives", "genome"])].tolist()
        if tested.any():
            text += f" Of {how_many(tested.sum(), 'stated date')} tested, "
            text += (
                f"{how_many(len(odd), 'conflicts', 'conflict')}: {examples(odd)}."
                if odd
                else "none stands out."
            )
        if unlike := sorted(set(self.sites[table["conflict"] == "panel"])):
            text += f" Unlike the panel: {examples(unlike, 1)}."
        return text


@threaded
def build_chronology(
    samples: Samples,
    *,
    panel: Panel | None = None,
    genotypes: Genotypes | None = None,
    profiles: Profiles | None = None,
    relatives: pd.DataFrame | None = None,
    threads: int | None = None,
) -> Chronology:
    """Date everyone in `samples` from their own date, their site's dates, their relatives and their genome.

    Genomes count if a `panel` is given with `genotypes` or `profiles`, and so do the panel's references from
    the same sites. `relatives` has the columns `id1`, `id2` and `degree`, and adds to those that `samples`
    names. Each stated date is tested against everything but itself.

    >>> table = pd.DataFrame({"id": list("abcd"), "date_bp": [3000, 3050, 3020, None], "site": "Hill"})
    >>> chronology = build_chronology(Samples(table.assign(date_sd=40, dating_method="direct")))
    >>> chronology.table["evidence"].tolist()[2:], chronology.distribution.median[3].round(-2).item()
    (['radiocarbon; site', 'site'], 3000.0)
    """
    if (panel is None) != (genotypes is None and profiles is None):
        raise InputError("to use genomes, give both a panel and either genotypes or profiles")
    if panel is None:
        return combine_evidence(samples, relatives=relatives)
    dates = date_samples(panel, genotypes=genotypes, profiles=profiles, samples=samples)
    genomes, prior = (dates.table, dates.likelihood), panel.model.estimator.prior()
    return combine_evidence(samples, genomes, panel.model.references, prior=prior, relatives=relatives)


def combine_evidence(
    samples: Samples,
    genomes: tuple[pd.DataFrame, DateDistribution] | None = None,
    references: References | None = None,
    *,
    prior: DateDistribution | None = None,
    relatives: pd.DataFrame | None = None,
) -> Chronology:
    """`build_chronology`, given the table and the likelihoods of genomes that are already dated."""
    if not len(samples):
        raise InputError(f"{samples.source}: there are no samples")
    dates, likelihood = genomes or (pd.DataFrame(), DateDistribution(EDGES, np.ones((0, len(EDGES) - 1))))
    dates = dates.reindex(columns=["id", "status", "reason", "snps_used", "same_as_reference"], fill_value="")
    dates["row"] = range(len(dates))
    dates = dates[dates["id"].map(str.casefold).isin(set(map(str.casefold, samples.ids)))]
    # All work is done in the order of the IDs, so that the order of the rows cannot matter.
    everyone = samples.take(np.argsort(samples.ids))
    pairs = stated_relatives(everyone, relatives)
    listed = pairs[["id1", "id2"]].isin(set(samples.ids)).all(axis=1)
    everyone = join_families(everyone, pairs[listed & (pairs["degree"] == "identical")])
    if references is not None:
        everyone = with_references(everyone, references, dates["same_as_reference"].to_numpy())
        log.info(f"Site-mates found in the panel: {len(everyone) - len(samples):,}")
    ids, stated, sites = everyone.ids, StatedDates.of(everyone), burial_sites(everyone, len(samples))
    person, copies = same_people(stated)
    links = kin_links(stated, pairs, person, copies)
    if sites.max() + 1 == len(sites) > 1:
        log.info(f"{samples.source}: no two samples share a site or a place, so none has site-mates")

    rows = pd.Index(ids).get_indexer(samples.ids)
    who = person[rows]
    best = _best_genomes(dates, pd.Series(who, samples.ids)).reindex(range(len(ids)), fill_value="")
    genome_of = best["row"].where(best["status"] == "ok", -1).to_numpy(dtype=int)

    mass, own, findings = infer_dates(stated, np.unique(person), sites, links, likelihood, genome_of, prior)
    mass[stated.too_old] = np.nan
    distribution = DateDistribution(EDGES, mass[who])
    dated = np.isfinite(distribution.mass[:, 0])
    findings = audit(findings.loc[np.unique(who)], sites[np.unique(who)]).loc[who]
    findings = findings.reset_index(drop=True).assign(
        id=samples.ids,
        status=np.where(stated.too_old[who], "out_of_range", np.where(dated, "ok", "no_evidence")),
        site=site_labels(samples),
        kind=stated.kinds[who],
        stated_date_bp=samples.numbers("date_bp"),
        same_as=np.where(who == rows, "", ids[who]),
        genome_status=best["status"].to_numpy()[who],
        reference=best["same_as_reference"].to_numpy()[who],
        genome_reason=best["reason"].to_numpy()[who],
    )
    own_dates = DateDistribution(EDGES, own[rows])
    table = chronology_table(findings, distribution, own_dates, ids)
    used = links.assign(id1=ids[links["row1"]], id2=ids[links["row2"]])[list(pairs)].reset_index(drop=True)
    return Chronology(table, distribution, own_dates, samples, site_labels(samples), used)


def _best_genomes(dates: pd.DataFrame, person: pd.Series) -> pd.DataFrame:
    """By person, the entry of their usable genome with most SNPs."""
    in_any_case = person.rename(str.casefold).groupby(level=0).first()
    owners = dates["id"].map(person).fillna(dates["id"].map(str.casefold).map(in_any_case))
    dates = dates.assign(person=owners, refused=dates["status"] != "ok")
    dates = dates.sort_values(["refused", "snps_used", "id"], ascending=[True, False, True])
    return dates.drop_duplicates("person").set_index("person").astype(object)
