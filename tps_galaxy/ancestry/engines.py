"""The choices that fitting and projecting share."""

import numpy as np

from tps_galaxy.arrays import Ints, Strings
from tps_galaxy.errors import InputError, examples, log, require_choice
from tps_galaxy.genotypes.counts import SampleCounts

ENGINES = ("builtin", "admixture")
PLOIDIES = ("auto", "diploid", "haploid")
MOST_COMPONENTS = 50


def require_size(k: int, source: str) -> None:
    if not 1 <= k <= MOST_COMPONENTS:
        raise InputError(f"{source}: the number of components must be 1 to {MOST_COMPONENTS}, not {k:,}")


def alleles_per_call(counts: SampleCounts, ploidy: str, engine: str = "builtin") -> Ints:
    """How much evidence each sample's calls hold. ADMIXTURE cannot weigh one sample against another."""
    require_choice("ploidy", ploidy, PLOIDIES)
    if ploidy == "auto" and engine == "builtin":
        return counts.ploidy
    return np.full(len(counts.called), 1 if ploidy == "haploid" else 2)


def note_ploidy(ids: Strings, counts: SampleCounts) -> None:
    seen = counts.called > 0
    kinds = {
        "pseudo-haploid": ids[seen & (counts.ploidy == 1)],
        "diploid": ids[seen & (counts.ploidy == 2)],
        "without calls, so without shares": ids[~seen],
    }
    commonest = max(kinds, key=lambda kind: len(kinds[kind]))
    parts = [
        f"{len(members):,} {kind}" + ("" if kind == commonest else f" ({examples(members)})")
        for kind, members in kinds.items()
        if len(members)
    ]
    log.info(f"Samples: {'; '.join(parts)}")
