"""The references' profiles as new samples would get them: on components fitted without their sites."""

from collections.abc import Iterable

import numpy as np

from tps_galaxy.ancestry.misfit import Misfits
from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Floats, Ints
from tps_galaxy.dating.features.coverage import THINNING, ThinnedFeatures, coverage_levels
from tps_galaxy.dating.references import References
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components
from tps_galaxy.work import parallel_map


def profile_features(shares: Floats) -> Floats:
    """Square roots even out the noise of large and small shares."""
    return np.sqrt(np.nan_to_num(shares))


def out_of_fold_profiles(
    fits: Iterable[tuple[Genotypes, Components]],
    *,
    references: References,
    folds: Ints,
    seed: int,
) -> tuple[ThinnedFeatures, Misfits]:
    """`fits` gives, fold by fold, the references' genotypes and the components fitted without that fold."""
    thinnings = THINNING ** np.arange(1, len(coverage_levels(references.snps)))

    def project_fold(task: tuple[int, tuple[Genotypes, Components]]) -> tuple[Floats, ...]:
        fold, (genotypes, without) = task
        tested = genotypes.take(samples=folds == fold).load()
        shuffled = np.random.default_rng(seed).permutation(tested.n_snps)
        versions = [whole := project_matched(tested, without, checks=True)]
        for subset in (np.sort(shuffled[: len(shuffled) // thinning]) for thinning in thinnings):
            versions.append(project_matched(tested, without, subset))
        assert whole.misfit is not None and whole.misfit_variance is not None
        shares = np.stack([version.shares for version in versions], axis=1)
        return (
            shares,
            np.column_stack([each.snp_counts for each in versions]),
            whole.misfit,
            whole.misfit_variance,
        )

    parts = parallel_map(project_fold, list(enumerate(fits)), label="Holding out sites")
    in_order = np.argsort(np.argsort(folds, kind="stable"))
    shares, snps, values, variances = (np.concatenate(part)[in_order] for part in zip(*parts, strict=True))
    return ThinnedFeatures(np.nan_to_num(shares).swapaxes(0, 1), snps.T), Misfits(values, variances)
