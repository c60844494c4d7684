"""Choosing temporal components from the candidates of a sweep over K."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from tps_galaxy.components.periods import time_curves
from tps_galaxy.components.scores import Scores
from tps_galaxy.errors import InputError, examples
from tps_galaxy.genotypes.arrays import Bools, Floats, Ints

# For each dropped candidate's number: the outcome in a word, and the reason.
Verdicts = dict[int, tuple[str, str]]

_LEAST_KEPT = 2
_LEAST_TIME_R2 = 0.1
_ALIKE_THROUGH_TIME = 0.9
_ALIKE_IN_FREQUENCIES = 0.5
_MOST_FINALISTS = 12
_MIXTURE_R2 = 0.8
# Changes in the dating error that are smaller than this share of it are taken for noise.
_ERROR_NOISE = 0.03


@dataclass(frozen=True, eq=False)
class Candidates:
    """The components of all fits side by side.

    Shapes: `ks` (all), `frequencies` (SNPs, all), `shares` (cohort, all), `periods` (all, 2).
    """

    names: tuple[str, ...]
    ks: Ints
    frequencies: Floats
    shares: Floats
    periods: Floats
    scores: Scores

    @property
    def directions(self) -> Floats:
        """Each candidate's frequencies less the cohort's, scaled to length 1."""
        weights = self.shares.sum(axis=0)
        away = self.frequencies - (self.frequencies @ weights / weights.sum())[:, None]
        return away / np.maximum(np.linalg.norm(away, axis=0), 1e-9)

    def to_table(self, verdicts: Verdicts, *, kept_as: dict[int, str]) -> pd.DataFrame:
        numbers = range(len(self.names))
        outcomes, reasons = zip(*(verdicts.get(number, ("kept", "")) for number in numbers), strict=True)
        return pd.DataFrame(
            {
                "candidate": self.names,
                "k": self.ks,
                "mean_share": self.shares.mean(axis=0).round(3),
                "oldest_bp": self.periods[:, 0].round().astype(int),
                "youngest_bp": self.periods[:, 1].round().astype(int),
                "time_r2": self.scores.time.round(3),
                "place_r2": self.scores.place.round(3),
                "score": self.scores.temporal.round(3),
                "outcome": outcomes,
                "component": [kept_as.get(number, "") for number in numbers],
                "reason": reasons,
            }
        )


def select_by_hand(candidates: Candidates, names: Sequence[str]) -> Verdicts:
    """Drop every candidate that is not named."""
    if unknown := sorted(set(names) - set(candidates.names)):
        raise InputError(
            f"there is no candidate {examples(unknown)}: they run from"
            f" {candidates.names[0]} to {candidates.names[-1]}, as in the candidates' table"
        )
    if len(set(names)) < _LEAST_KEPT:
        raise InputError(f"keep at least {_LEAST_KEPT} candidates, not only {examples(set(names))}")
    return {
        number: ("not_chosen", "not among those chosen by hand")
        for number, name in enumerate(candidates.names)
        if name not in names
    }


def select_temporal(
    candidates: Candidates, *, dates: Floats, min_score: float, error_of: Callable[[Sequence[int]], float]
) -> Verdicts:
    """Drop the candidates that don't follow time, then near-duplicates, then those that dating is better off
    without. At least two are left. `error_of` gives the dating error of a set of candidates.
    """
    verdicts = _not_temporal(candidates.scores, min_score)
    best_first = sorted(
        range(len(candidates.names)), key=lambda n: (n in verdicts, -candidates.scores.time[n])
    )
    alike = _near_duplicates(candidates, dates)
    finalists: list[int] = []
    for number in best_first:
        twin = next((other for other in finalists if alike[number, other]), None)
        if twin is not None:
            verdicts.setdefault(number, ("duplicate", f"a near-duplicate of {candidates.names[twin]}"))
        elif len(finalists) == _MOST_FINALISTS:
            verdicts.setdefault(number, ("eliminated", f"{_MOST_FINALISTS} others follow time more closely"))
        elif number not in verdicts or len(finalists) < _LEAST_KEPT:
            finalists.append(number)
    finalists += [number for number in best_first if number not in finalists][
        : max(0, _LEAST_KEPT - len(finalists))
    ]
    dropped = {number: verdict for number, verdict in verdicts.items() if number not in finalists}
    return dropped | _eliminate(candidates, finalists, error_of)


def _not_temporal(scores: Scores, min_score: float) -> Verdicts:
    verdicts = {}
    for number, (time, place, score) in enumerate(
        zip(scores.time, scores.place, scores.temporal, strict=True)
    ):
        if score < min_score and place >= _LEAST_TIME_R2:
            verdicts[number] = ("geographic", "it follows place rather than time")
        elif score < min_score or time < _LEAST_TIME_R2:
            verdicts[number] = ("unstructured", "date predicts little of its share")
    return verdicts


def _near_duplicates(candidates: Candidates, dates: Floats) -> Bools:
    """Which pairs rise and fall together and are genetically alike. Regional variants of one people are."""
    curves = time_curves(candidates.shares, dates)[1]
    curves -= curves.mean(axis=0)
    curves /= np.maximum(np.linalg.norm(curves, axis=0), 1e-9)
    directions = candidates.directions
    return (curves.T @ curves >= _ALIKE_THROUGH_TIME) & (directions.T @ directions >= _ALIKE_IN_FREQUENCIES)


def _eliminate(
    candidates: Candidates, finalists: list[int], error_of: Callable[[Sequence[int]], float]
) -> Verdicts:
    """Backward elimination. A mixture of the others goes unless it helps; any other, only if it harms."""
    from scipy.optimize import nnls

    directions, error, verdicts = candidates.directions, cache(error_of), {}
    kept = tuple(finalists)
    while len(kept) > _LEAST_KEPT:
        trials = []
        for number in kept:
            rest = tuple(other for other in kept if other != number)
            mixture = 1 - nnls(directions[:, rest], directions[:, number])[1] ** 2 >= _MIXTURE_R2
            if error(rest) < error(kept) * (1 + _ERROR_NOISE if mixture else 1 - _ERROR_NOISE):
                trials.append((error(rest), number, rest, mixture))
        if not trials:
            break
        _, number, rest, mixture = min(trials)
        change = f"dating errs by {error(kept):,.0f} years with it and {error(rest):,.0f} without"
        verdicts[number] = ("eliminated", f"a mixture of others; {change}" if mixture else change)
        kept = rest
    return verdicts
