"""Climbing the likelihood by turns: a Newton step in the frequencies, then one in the shares."""

from collections.abc import Sequence

import numpy as np

from tps_galaxy.ancestry.fitting.cohort import Cohort, log_likelihood, share_derivatives, step_frequencies
from tps_galaxy.ancestry.newton import frequency_range, on_simplex, share_steps
from tps_galaxy.arrays import Bools, Floats
from tps_galaxy.errors import log
from tps_galaxy.work import track

_GAIN_PER_ALLELE, _LEAST_GAIN = 1e-9, 0.005
_MOST_ROUNDS = 2000
_RACE_ROUNDS, _QUICK_RACE_ROUNDS = 10, 3
_MILESTONES = 20
# Values of `looseness` for fits that are only compared: they settle before the likelihood's last digits do.
ROUGH_FIT, QUICK_FIT = 100, 4000


class Ascent:
    """One run from one start. The shares of `fixed` samples stay as they are.

    Taking turns alone crawls along the ridge where shares spread out as frequencies draw together. Nesterov's
    momentum follows that ridge; it restarts whenever it leads downhill (O'Donoghue and Candès 2015).
    """

    def __init__(
        self,
        cohort: Cohort,
        shares: Floats,
        *,
        frequencies: Floats | None = None,
        fixed: Bools | None = None,
        looseness: float = 1,
    ) -> None:
        if frequencies is None:
            frequencies, _ = step_frequencies(
                cohort, np.repeat(cohort.pooled, shares.shape[1], axis=1), shares
            )
        self.cohort, self.frequencies, self.shares = cohort, frequencies, shares
        self._free = np.ones(len(shares), dtype=bool) if fixed is None else ~fixed
        self._tolerance = max(
            looseness * _GAIN_PER_ALLELE * float(cohort.counts.called @ cohort.ploidy), _LEAST_GAIN
        )
        self._ahead = frequencies, shares
        self._rounds, self._streak, self._gain = 0, 0, np.inf

    def log_likelihood(self) -> float:
        return log_likelihood(self.cohort, self.frequencies, self.shares)

    def advance(self, rounds: int, gain: float = 0) -> "Ascent":
        """Go on until this many rounds are done, or a round gains less than `gain`, or the fit converges."""
        while self._rounds < rounds and self._gain > max(gain, self._tolerance):
            self._round()
        return self

    def finish(self) -> "Ascent":
        label = f"Fitting {self.shares.shape[1]} components"
        first = max(self.advance(1)._gain, self._tolerance)
        # The gain falls about geometrically, which makes it a measure of progress.
        for gain in track(np.geomspace(first, self._tolerance, _MILESTONES), label, _MILESTONES):
            self.advance(_MOST_ROUNDS, gain)
        if self._gain > self._tolerance:
            log.warning(f"{label} had not converged after {_MOST_ROUNDS:,} rounds; try fewer components")
        return self

    def _round(self) -> None:
        frequencies, frequency_gain = step_frequencies(self.cohort, *self._ahead)
        shares, free = self._ahead[1].copy(), self._free
        uphill = share_gain = 0.0
        if free.any():
            gradient, pairs = (part[free] for part in share_derivatives(self.cohort, frequencies, shares))
            steps = share_steps(shares[free], gradient, pairs)
            shares[free] = on_simplex(shares[free] + steps)
            share_gain, uphill = (gradient * steps).sum(), (gradient * (shares - self.shares)[free]).sum()
        self._streak = self._streak + 1 if self._rounds and uphill > 0 else 0
        push = self._streak / (self._streak + 2)
        self._ahead = (
            np.clip(frequencies + push * (frequencies - self.frequencies), *frequency_range(frequencies)),
            on_simplex(shares + push * (shares - self.shares)),
        )
        self.frequencies, self.shares, self._gain = frequencies, shares, frequency_gain + share_gain
        self._rounds += 1


def race(cohort: Cohort, rough: Cohort, starts: Sequence[Floats], looseness: float) -> Ascent:
    """Give each start a few rounds on `rough`, which may have fewer SNPs, and finish the leader on all."""
    rounds = _QUICK_RACE_ROUNDS if looseness >= QUICK_FIT else _RACE_ROUNDS
    leader = max(
        (Ascent(rough, shares, looseness=looseness).advance(rounds) for shares in starts),
        key=Ascent.log_likelihood,
    )
    if rough.n_snps < cohort.n_snps:
        leader = Ascent(cohort, leader.shares, looseness=looseness)
    return leader.finish()
