"""Choosing temporal components from the candidates of a sweep over K."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from tps_galaxy.components.candidates import Candidates, Group
from tps_galaxy.errors import InputError, examples

_LEAST_R2 = 0.05
# A candidate whose carriers are this close in date marks a period, however few sites they come from.
_ONE_PERIOD = 0.4
_LEAST_KEPT = 2
_ALIKE_THROUGH_TIME = 0.9
_ALIKE_GENETICALLY = 0.5
_MIXTURE_R2 = 0.8
# Changes in the dating error that are smaller than this share of it are taken for noise.
_ERROR_NOISE = 0.03

Groups = tuple[Group, ...]


@dataclass(frozen=True, eq=False)
class Choice:
    """`groups` become the components. `verdicts` has an outcome and a reason for each candidate's number."""

    groups: Groups
    verdicts: dict[int, tuple[str, str]]


def select_by_hand(candidates: Candidates, names: Sequence[str]) -> Choice:
    """Keep the named candidates, whichever fits they come from."""
    if unknown := sorted(set(names) - set(candidates.names)):
        raise InputError(
            f"there is no candidate {examples(unknown)}: they run from"
            f" {candidates.names[0]} to {candidates.names[-1]}, as in the candidates' table"
        )
    if len(set(names)) < _LEAST_KEPT:
        raise InputError(f"keep at least {_LEAST_KEPT} candidates, not only {examples(set(names))}")
    return Choice(
        tuple((number,) for number, name in enumerate(candidates.names) if name in names),
        {
            number: ("kept", "chosen by hand") if name in names else ("not_chosen", "not chosen by hand")
            for number, name in enumerate(candidates.names)
        },
    )


def select_temporal(
    candidates: Candidates, *, min_score: float, error_of: Callable[[Groups], float]
) -> Choice:
    """In each fit, drop what doesn't follow time and merge near-duplicates. Take the fit that then dates best,
    and prune it by backward elimination. `error_of` gives the dating error of a set of components.
    """
    error = cache(error_of)
    unfit = _not_temporal(candidates, min_score)
    fits = {int(k): _groups_of_fit(candidates, k, set(unfit)) for k in np.unique(candidates.ks)}
    sound = {
        k: groups for k, groups in fits.items() if not any(group[0] in unfit for group in groups)
    } or fits
    least = min(map(error, sound.values()))
    best = next(k for k, groups in sound.items() if error(groups) <= least * (1 + _ERROR_NOISE))
    kept, verdicts = _eliminate(candidates, fits[best], error)
    for first, *others in kept:
        why = "it marks one period" if candidates.scores.spread[first] <= _ONE_PERIOD else "it follows time"
        verdicts[first] = ("kept", "too few follow time, and it comes closest" if first in unfit else why)
        verdicts |= dict.fromkeys(others, ("merged", f"a near-duplicate of {candidates.names[first]}"))
    for number, k in enumerate(candidates.ks):
        twin = next((group[0] for group in kept if _alike(candidates, number, group[0])), None)
        beaten = f"K = {k} dates to {error(fits[k]):,.0f} years, K = {best} to {error(fits[best]):,.0f}"
        outcome = (
            ("other_fit", beaten if k in sound else f"too few components of K = {k} follow time")
            if twin is None
            else ("duplicate", f"a near-duplicate of {candidates.names[twin]}")
        )
        verdicts.setdefault(number, unfit.get(number, outcome))
    return Choice(kept, verdicts)


def _not_temporal(candidates: Candidates, min_score: float) -> dict[int, tuple[str, str]]:
    scores = candidates.scores
    geographic = (scores.temporal < min_score) & (scores.place >= _LEAST_R2)
    dateless = (scores.temporal < min_score) | (scores.time < _LEAST_R2)
    return {
        int(number): ("geographic", "it follows place rather than time")
        if geographic[number]
        else ("unstructured", "date predicts little of its share")
        for number in np.flatnonzero(geographic | (dateless & (scores.spread > _ONE_PERIOD)))
    }


def _alike(candidates: Candidates, first: int, second: int) -> bool:
    """Whether two candidates rise and fall together and are genetically close, as halves of one people are."""
    return bool(
        candidates.likeness_through_time[first, second] >= _ALIKE_THROUGH_TIME
        and candidates.genetic_likeness[first, second] >= _ALIKE_GENETICALLY
    )


def _groups_of_fit(candidates: Candidates, k: int, unfit: set[int]) -> Groups:
    """One fit's temporal components, near-duplicates together; or, where those are too few, its best two."""
    members = np.flatnonzero(candidates.ks == k).tolist()
    members.sort(key=lambda number: (number in unfit, -candidates.scores.time[number]))
    groups: dict[int, Group] = {}
    for number in (member for member in members if member not in unfit):
        first = next((other for other in groups if _alike(candidates, number, other)), number)
        groups[first] = (*groups.get(first, ()), number)
    if len(groups) < _LEAST_KEPT:
        return tuple((number,) for number in members[:_LEAST_KEPT])
    return tuple(groups.values())


def _eliminate(
    candidates: Candidates, kept: Groups, error: Callable[[Groups], float]
) -> tuple[Groups, dict[int, tuple[str, str]]]:
    """A component that is a mixture of the others goes unless it helps; any other, only if it harms."""
    from scipy.optimize import nnls

    verdicts: dict[int, tuple[str, str]] = {}
    while len(kept) > _LEAST_KEPT:
        trials = []
        for group in kept:
            rest = tuple(other for other in kept if other != group)
            unexplained = nnls(candidates.directions(rest), candidates.directions([group])[:, 0])[1] ** 2
            mixture = 1 - unexplained >= _MIXTURE_R2
            if error(rest) < error(kept) * (1 + _ERROR_NOISE if mixture else 1 - _ERROR_NOISE):
                trials.append((error(rest), group, rest, mixture))
        if not trials:
            break
        _, group, rest, mixture = min(trials)
        change = f"dates err by {error(kept):,.0f} years with it, {error(rest):,.0f} without"
        verdicts |= dict.fromkeys(
            group, ("eliminated", f"a mixture of others; {change}" if mixture else change)
        )
        kept = rest
    return kept, verdicts
