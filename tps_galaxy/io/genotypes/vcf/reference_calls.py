"""Telling that a VCF has too few reference calls, as without its invariant sites, or too many."""

import numpy as np

from tps_galaxy.arrays import Bools, Strings
from tps_galaxy.errors import InputError, examples, log

CALL_ALL_SITES = (
    "Call every SNP of the panel with pileupCaller, or with 'bcftools mpileup -BI -q 25 -Q 20 -a AD "
    "-f REF -T SITES BAMS | bcftools call -mA -P 0 -G -'"
)

_MOST_LOST_SHARE = 0.02
_FEWEST_TO_TEST, _FEWEST_TO_TEST_WITHOUT_ANY = 50, 20
_LEAST_REFERENCE_SHARE = 0.05
# In a whole file, sites without a carrier of ALT are about as many as those with one.
_LEAST_INVARIANT_PER_PRIVATE = 0.02
# Keeping only variable sites shifts a date in proportion to the share of calls that are a site's only ALT.
_NOTED_PRIVATE_SHARE, _MOST_PRIVATE_SHARE = 0.005, 0.04


class ReferenceCalls:
    """Counts of calls by sample, and of the sites at which no sample, or just one, carries ALT."""

    def __init__(self, samples: int) -> None:
        self._called, self._reference = np.zeros((2, samples), dtype=np.int64)
        self._invariant = self._private = self._lost = 0

    def add(self, *, called: Bools, reference: Bools, lost: int) -> None:
        """Both have shape (sites, samples). `reference` marks the calls that hold REF alone.

        At `lost` sites every read had another base than REF, yet the caller named no ALT.
        """
        self._lost += lost
        self._called += called.sum(axis=0, dtype=np.int32)
        self._reference += reference.sum(axis=0, dtype=np.int32)
        carriers = (called ^ reference).sum(axis=1, dtype=np.int32)[called.any(axis=1)]
        self._invariant += int((carriers == 0).sum())
        self._private += int((carriers == 1).sum())

    def require(self, ids: Strings, source: str) -> None:
        fewest = _FEWEST_TO_TEST if self._reference.any() else _FEWEST_TO_TEST_WITHOUT_ANY
        lacking = (self._called >= fewest) & (self._reference < _LEAST_REFERENCE_SHARE * self._called)
        if lacking.any():
            raise InputError(
                f"{source}: it holds variants only: {examples(ids[lacking])} have next to no reference "
                f"calls, and would be dated wrongly. {CALL_ALL_SITES}"
            )
        if self._lost >= max(_FEWEST_TO_TEST_WITHOUT_ANY, _MOST_LOST_SHARE * self._called.max()):
            raise InputError(
                f"{source}: at {self._lost:,} sites it calls the reference allele though no read has it, "
                f"which would shift dates. {CALL_ALL_SITES}"
            )
        private = self._private
        if private < _FEWEST_TO_TEST or self._invariant >= _LEAST_INVARIANT_PER_PRIVATE * private:
            return
        share = private / self._called.sum()
        if share > _MOST_PRIVATE_SHARE:
            raise InputError(
                f"{source}: it holds variants only: the sites at which all its samples match the reference "
                f"are absent, and so few samples are called at each that they would be dated wrongly. "
                f"{CALL_ALL_SITES}"
            )
        if share > _NOTED_PRIVATE_SHARE:
            log.info(
                f"{source}: it holds only the sites at which its samples vary. That makes rare alleles seem "
                "commoner, so a sample may pass for one from outside a panel; all sites are better"
            )
