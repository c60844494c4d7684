"""Which samples get a date, and why the others do not."""

import numpy as np

from tps_galaxy.arrays import Bools, Strings
from tps_galaxy.dating.features.coverage import PAPER_LEAST_SNPS
from tps_galaxy.dating.panel import Model
from tps_galaxy.dating.queries import Queries
from tps_galaxy.dating.wording import Reasons
from tps_galaxy.genotypes.plausibility import IMPLAUSIBLE

STATUSES = ("ok", "low_coverage", "outside_panel", "unreliable")
_PAPER_LEAST_TIMS = 3_000


def find_statuses(
    queries: Queries, model: Model, *, stated_faults: Strings, method: str, reasons: Reasons
) -> Strings:
    """`stated_faults` are the sample table's reasons to distrust each genome."""
    snps, least = queries.snps, model.least_snps
    faulty = stated_faults != ""
    reasons.add(faulty, "The sample table says that its genome is unreliable: {}", stated_faults)
    reasons.add(queries.implausible, IMPLAUSIBLE.capitalize())
    unreliable, thin = faulty | queries.implausible, (snps < least) | queries.uninformative
    if queries.shared_snps is None:
        reasons.add(snps == 0, "It has no call, or next to none, at the panel's SNPs")
        reasons.add(
            (snps > 0) & (snps < least),
            f"It has too few SNPs to tell its date: this panel needs {least:,.0f}",
        )
    else:
        reasons.add(
            snps < least,
            f"Its SNPs and the panel's hardly overlap: the two sets share {queries.shared_snps:,}, and "
            f"a sample needs calls at {least:,.0f}. Use a panel on the same SNPs",
        )
    reasons.add(thin & (snps >= least), "Too few of its SNPs are among those that tell dates in this panel")
    if method == "published":
        below = _below_papers_floor(queries, model) & ~thin
        reasons.add(
            below, f"The published method asks for {PAPER_LEAST_SNPS:,} SNPs or {_PAPER_LEAST_TIMS:,} TIMs"
        )
        thin |= below
    far, misfit = (found & ~thin & ~unreliable for found in (queries.far_profile, queries.misfit))
    reasons.add(
        far, "Its ancestry is unlike that of every reference: it may be from another region or period"
    )
    reasons.add(
        misfit & ~far,
        "It has more alleles that are rare in the panel than the references have: it may be from another "
        "population or period, or be damaged or contaminated",
    )
    return np.select([unreliable, thin, far | misfit], ["unreliable", "low_coverage", "outside_panel"], "ok")


def _below_papers_floor(queries: Queries, model: Model) -> Bools:
    """Each of the two floors applies where the panel has that many markers, and meeting either will do."""
    genetic = model.genotypes
    panel_snps = model.references.snps.max() if genetic is None else len(genetic.components.variants)
    enough, applies = queries.snps >= PAPER_LEAST_SNPS, panel_snps >= PAPER_LEAST_SNPS
    if genetic is not None and queries.tims is not None and len(genetic.tims) >= _PAPER_LEAST_TIMS:
        return ~enough & (queries.tims < _PAPER_LEAST_TIMS)
    return ~enough & applies
