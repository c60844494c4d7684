"""The joint model run on a whole sample table, a few sites at a time."""

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.chronology.distribution import DateDistribution
from tps_galaxy.chronology.priors import default_prior
from tps_galaxy.chronology.site.burials import CENTRES, EDGES, Burials, scaled
from tps_galaxy.chronology.site.joint import date_burials
from tps_galaxy.chronology.site.phases import PhaseModel
from tps_galaxy.genotypes.sites import connected
from tps_galaxy.site_dating.stated import StatedDates
from tps_galaxy.work import parallel_map

_BATCH_PEOPLE = 128


def infer_dates(
    stated: StatedDates,
    people: Ints,
    sites: Ints,
    links: pd.DataFrame,
    genomes: DateDistribution,
    genome_of: Ints,
    prior: DateDistribution | None,
) -> tuple[Floats, Floats, pd.DataFrame]:
    """For each row, its probabilities over time, those of its stated date, and the model's findings.

    Only the rows in `people` are modelled. `genome_of` gives each one's row in `genomes`, or -1.
    """
    model = PhaseModel(
        (default_prior(EDGES) if prior is None else prior.on(EDGES)).mass[0].astype(np.float32)
    )
    ends = links[["row1", "row2"]].to_numpy(dtype=int)
    groups = connected(sites.max() + 1, [sites[ends]])[sites]
    # A date that several rows share is their phase's, unless each was measured.
    measured = np.where((stated.kinds == "radiocarbon") | (stated.kinds == ""), np.arange(len(sites)), -1)
    keys = pd.MultiIndex.from_arrays([groups, measured, stated.dates, stated.sds])
    statements = keys.factorize()[0]
    mass, own = np.full((2, len(sites), len(CENTRES)), np.nan, np.float32)

    def date_batch(rows: Ints) -> pd.DataFrame:
        curves = stated.curves(rows)
        genome = np.full_like(curves.mass, np.nan)
        sequenced = genome_of[rows] >= 0
        likelihood = genomes[genome_of[rows[sequenced]]].on(EDGES).density
        genome[sequenced] = scaled(likelihood, model.prior).clip(1e-9)
        inside = np.isin(ends[:, 0], rows)
        burials = Burials(
            stated=np.nan_to_num(scaled(curves.density, model.prior)),
            wrong=stated.wrong[rows],
            ranges=stated.kinds[rows] == "range",
            statements=statements[rows],
            genome=genome,
            sites=sites[rows],
            links=np.searchsorted(rows, ends[inside]),
            gaps=links["gap"].to_numpy()[inside],
        )
        posterior, findings = date_burials(burials, model)
        alone = ~sequenced & (findings["mates"] + findings["relatives"] == 0).to_numpy()
        mass[rows], own[rows] = np.where(alone[:, None], curves.mass, posterior), curves.mass
        for column in ("doubted", "opposed"):
            findings[column] = rows[findings[column].to_numpy(dtype=int)]
        return findings.set_index(rows)

    batch_of = (np.bincount(groups[people]).cumsum() // _BATCH_PEOPLE)[groups[people]]
    batches = [people[batch_of == batch] for batch in np.unique(batch_of)]
    findings = pd.concat(parallel_map(date_batch, batches, label="Dating sites"))
    copies = np.setdiff1d(np.arange(len(sites)), people)
    own[copies] = stated.curves(copies).mass
    return mass, own, findings
