"""What a batch of samples to be dated looks like to a panel."""

from dataclasses import dataclass, replace

import numpy as np

from tps_galaxy.ancestry.misfit import Misfits
from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Bools, Floats, Ints
from tps_galaxy.dating.checks.novelty import nearest_references, profile_distances
from tps_galaxy.dating.estimator.date_estimator import DateEstimator
from tps_galaxy.dating.features.profiles import profile_features
from tps_galaxy.dating.panel import GenotypeModel, Model
from tps_galaxy.genotypes.counts import count_calls
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Profiles
from tps_galaxy.kinship.sketch import Recognition, recognise_profiles

# Among this many calls, so small a share of the usual information is no chance: the SNPs were picked for it.
_CALLS_TO_TELL, _LEAST_FOR_COMPONENTS, _LEAST_FOR_DATE = 500, 0.62, 0.45
# SNPs picked for telling the date cover its score's weights more than the other scores'. That skews the
# scores, so the sample gets the interval of a thinner one.
_MOST_FOR_DATE, _PICKED_DISCOUNT = 1.5, 0.1


@dataclass(frozen=True, eq=False)
class Queries:
    """One entry per sample. A sample that is the reference `itself` has that reference's held-out values.

    `snps` counts its calls, which are `uninformative` if they avoid the SNPs that tell dates.
    `effective_snps` is the count that the noise of its `features` goes by. The references of `without_sites`
    do not count for it, and `neighbours` are the others with the nearest profiles. `tims` counts its calls at
    TIMs. `shared_snps` is given if the batch's file has hardly any of the panel's SNPs.
    """

    estimator: DateEstimator
    features: Floats
    shares: Floats
    snps: Floats
    uninformative: Bools
    effective_snps: Floats
    ploidy: Ints
    itself: Ints
    without_sites: Ints
    neighbours: Ints
    far_profile: Bools
    misfit: Bools
    implausible: Bools
    tims: Ints | None = None
    shared_snps: int | None = None


def queries_from_genotypes(
    batch: Genotypes, model: Model, genetic: GenotypeModel, namesakes: Ints
) -> Queries:
    """`batch` is harmonised to the panel's SNPs. Its profiles decide whether a sample can be dated."""
    batch, scores = batch.load(), genetic.scores
    profiles = project_matched(batch, genetic.components, checks=True)
    who = genetic.sketch.recognise(batch.take(snps=genetic.sketch.snps).packed(), namesakes=namesakes)
    queries = _from_profiles(profiles, model, who)
    features, covered = scores.scorer.score(batch)
    effective = np.minimum(queries.snps, scores.all_snps * covered.mean(axis=1))
    for_date = covered[:, 0] * batch.n_snps / queries.snps.clip(1)
    uninformative = queries.uninformative | (queries.snps >= _CALLS_TO_TELL) & (for_date < _LEAST_FOR_DATE)
    picked = covered[:, 0] > _MOST_FOR_DATE * np.median(covered[:, 1:], axis=1)
    effective[picked & (queries.snps >= _CALLS_TO_TELL)] *= _PICKED_DISCOUNT
    known, itself = who.itself >= 0, who.itself[who.itself >= 0]
    features[known] = scores.held_out[itself]
    effective[known] = np.minimum(queries.snps[known], scores.effective_snps[itself])
    tims = count_calls(batch.take(snps=genetic.tims)).called
    return replace(
        queries,
        estimator=genetic.estimator,
        features=features,
        uninformative=uninformative,
        effective_snps=effective,
        tims=tims,
    )


def queries_from_profiles(batch: Profiles, model: Model, namesakes: Ints) -> Queries:
    """`batch` has the panel's components, in the panel's order."""
    known = model.profiles.projected
    distances = profile_distances(batch.shares, known)
    who = recognise_profiles(batch.shares, known=known, distances=distances, namesakes=namesakes)
    return _from_profiles(batch, model, who)


def _from_profiles(batch: Profiles, model: Model, who: Recognition) -> Queries:
    references, known, snps = model.references, who.itself >= 0, batch.snp_counts
    information = snps if batch.effective_snps is None else batch.effective_snps
    # A profile of unstated depth is given the intervals of a thin reference.
    effective = np.where(np.isinf(snps), np.quantile(references.snps, 0.1, method="lower"), snps)
    effective = np.where(known, np.minimum(snps, references.snps[who.itself]), effective)
    shares = np.where(known[:, None], model.profiles.held_out[who.itself], batch.shares)
    without_sites = np.where(who.held_out < 0, -1, references.sites[who.held_out])
    neighbours, distances = nearest_references(
        shares, model.profiles.held_out, references.sites, without_sites
    )
    misfit = nobody = np.zeros(len(snps), dtype=bool)
    if model.genotypes is not None and batch.misfit is not None and batch.misfit_variance is not None:
        limit = model.genotypes.misfit_limit
        values = np.where(known, limit.references.values[who.itself], batch.misfit)
        misfit = limit.exceeded(Misfits(values, batch.misfit_variance), neighbours)
    return Queries(
        estimator=model.profiles.estimator,
        features=profile_features(shares),
        shares=shares,
        snps=snps,
        uninformative=(snps >= _CALLS_TO_TELL) & (information < _LEAST_FOR_COMPONENTS * snps),
        effective_snps=effective,
        ploidy=np.zeros(len(snps), dtype=int) if batch.ploidy is None else batch.ploidy,
        itself=who.itself,
        without_sites=without_sites,
        neighbours=neighbours,
        far_profile=model.profiles.distance_limits.exceeded(distances, effective),
        misfit=misfit,
        implausible=nobody if batch.implausible is None else batch.implausible,
    )
