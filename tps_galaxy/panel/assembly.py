"""From the references' out-of-fold features to a whole panel: the estimators, limits and accuracy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.dating.checks.novelty import DistanceLimits, MisfitLimit
from tps_galaxy.dating.checks.places import measure_reach
from tps_galaxy.dating.estimator.date_estimator import DateEstimator
from tps_galaxy.dating.features.coverage import THINNING, ThinnedFeatures, least_snps, thin_scores
from tps_galaxy.dating.features.profiles import profile_features
from tps_galaxy.dating.features.scores import FittedScores
from tps_galaxy.dating.panel import GenotypeModel, Model, Panel, ProfileModel
from tps_galaxy.dating.published.intervals import PublishedMethod
from tps_galaxy.dating.references import References
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.kinship.sketch import Sketch
from tps_galaxy.panel.manifest import checksum_of, describe_model
from tps_galaxy.panel.schema import FORMAT, FORMAT_VERSION, MODEL
from tps_galaxy.work import chunks, parallel_map


@dataclass(frozen=True, eq=False)
class GenotypeTraining:
    """All of a `GenotypeModel` but its estimator."""

    components: Components
    scores: FittedScores
    sketch: Sketch
    misfit_limit: MisfitLimit
    tims: Ints


@dataclass(frozen=True, eq=False)
class Training:
    """`projected` are the references' shares of the panel's components; `profiles` those out of fold."""

    references: References
    names: tuple[str, ...]
    components_id: str | None
    projected: Floats
    profiles: ThinnedFeatures
    genotypes: GenotypeTraining | None


def assemble_panel(training: Training, published: PublishedMethod | None, origin: dict[str, Any]) -> Panel:
    """`origin` is the part of the manifest that says how the panel was made."""
    references, shares, seed = training.references, training.profiles, origin["seed"]
    limits = DistanceLimits.fit(shares, references)
    least = least_snps(references.snps)

    def fit(versions: ThinnedFeatures) -> DateEstimator:
        versions = versions.above(least / 2)
        whole, *thinned = zip(versions.features, versions.snps, strict=True)
        return DateEstimator.fit(
            whole[0],
            references.dates,
            sites=references.sites,
            date_sds=references.sds,
            places=references.places,
            snps=whole[1],
            thinned=thinned,
            weights=references.weights,
            seed=seed,
        )

    routes = [ThinnedFeatures(profile_features(shares.features), shares.snps)]
    if training.genotypes is None:
        # Profiles cannot be thinned, so only as thin a sample is dated as the references come near.
        least = max(least, limits.snps[-1] / THINNING)
    else:
        routes.append(thin_scores(training.genotypes.scores, seed))
    estimators = list(parallel_map(fit, routes))
    profiles = ProfileModel(
        training.names, training.components_id, shares.features[0], training.projected, limits, estimators[0]
    )
    genetic = (
        GenotypeModel(**vars(training.genotypes), estimator=estimators[-1]) if training.genotypes else None
    )
    genome_only, with_place = _held_out_dates(estimators[-1], routes[-1], references)
    model = Model(references, least, measure_reach(references), with_place, profiles, genetic, published)
    manifest = {
        **origin,
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "checksum": origin.get("checksum") or checksum_of(dict(MODEL.write("", model))),
        **describe_model(model, genome_only=genome_only),
    }
    return Panel(model, manifest)


def _held_out_dates(estimator: DateEstimator, versions: ThinnedFeatures, references: References) -> Floats:
    """Each one's 95% interval about its median, without and with its place: shape (2, references, 3)."""

    def date(rows: slice) -> Floats:
        found = estimator.likelihoods(
            versions.features[0, rows],
            places=references.places[rows],
            snps=versions.snps[0, rows],
            without_sites=references.sites[rows],
        )
        return np.array([(estimator.prior() * each).quantiles([0.025, 0.5, 0.975]) for each in found])

    parts = parallel_map(date, chunks(len(references), 256), label="Dating the references")
    return np.concatenate(list(parts), axis=1)
