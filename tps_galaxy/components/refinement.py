"""From chosen candidates, fitted to a cohort at some SNPs, to frequencies from all samples at all SNPs."""

import numpy as np

from tps_galaxy.ancestry.fitting.frequencies import estimate_frequencies
from tps_galaxy.ancestry.projection import project_matched
from tps_galaxy.arrays import Bools
from tps_galaxy.components.candidates import Candidates
from tps_galaxy.components.selection import Choice
from tps_galaxy.errors import how_many, log
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.profiles import Components, Profiles

# More rounds would lead back to a plain fit, geographic components and all.
_ROUNDS = 2
_CLEARLY_GEOGRAPHIC_R2 = 0.4
_LOCAL_SHARE = 0.75


def of_local_ancestry(thinned: Genotypes, *, swept: Candidates, choice: Choice) -> Bools:
    """The samples, half at most, that belong to geographic candidates in the fit that shows most of those.

    They would draw the nearest temporal component toward their own frequencies.
    """
    geographic = np.array([choice.outcomes[number][0] == "geographic" for number in range(len(swept.ks))])
    geographic &= swept.scores.place >= _CLEARLY_GEOGRAPHIC_R2
    if not geographic.any():
        return np.zeros(thinned.n_samples, dtype=bool)
    k = np.bincount(swept.ks, geographic * swept.scores.place * swept.shares.mean(axis=0)).argmax()
    fit = np.flatnonzero(swept.ks == k)
    profiles = swept.project(thinned, [(number,) for number in fit.tolist()])
    shares = np.nan_to_num(profiles.shares) @ geographic[fit]
    local = shares > max(_LOCAL_SHARE, np.median(shares))
    if local.any():
        log.info(f"Left out {how_many(local.sum(), 'sample')} of mostly geographic ancestry")
    return local


def refine(genotypes: Genotypes, *, profiles: Profiles, left_out: Bools) -> tuple[Components, Profiles]:
    """Estimate frequencies from shares and shares from frequencies, in turn."""
    frequencies = None
    for _ in range(_ROUNDS):
        shares = np.where(left_out[:, None], np.nan, profiles.shares)
        frequencies = estimate_frequencies(genotypes, shares, start=frequencies)
        components = Components(genotypes.variants, profiles.names, frequencies)
        profiles = project_matched(genotypes, components)
    return components, profiles
