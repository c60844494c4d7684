"""Which find spots a panel can use."""

import numpy as np

from tps_galaxy.arrays import Bools, Floats
from tps_galaxy.dating.estimator.neighbours import squared_distances
from tps_galaxy.dating.references import References
from tps_galaxy.dating.wording import Reasons
from tps_galaxy.genotypes.sites import to_cartesian

_LEAST_REACH_KM, _MOST_REACH_KM = 300.0, 1000.0
_SUSPECT_BEYOND_KM, _SUSPECT_RATIO = 150.0, 5.0
_MOST_MEASURED = 1000


def measure_reach(references: References) -> float:
    """Twice the distance within which nineteen references in twenty have another site."""
    placed = references.take(np.flatnonzero(references.placed))
    if len(np.unique(placed.sites)) < 2:
        return _LEAST_REACH_KM
    some = slice(None, None, -(-len(placed) // _MOST_MEASURED))
    squares = squared_distances(to_cartesian(placed.places[some]), to_cartesian(placed.places))
    squares[placed.sites[some, None] == placed.sites] = np.inf
    return float(np.clip(2 * np.quantile(squares.min(axis=1) ** 0.5, 0.95), _LEAST_REACH_KM, _MOST_REACH_KM))


def usable_places(
    places: Floats, wanted: Bools, references: References, reach_km: float, reasons: Reasons
) -> Bools:
    """Those of the `wanted` places that are within reach of a reference, and do not look swapped."""
    km, swapped_km = (
        np.sqrt(squared_distances(to_cartesian(spots), references.distinct_points).min(axis=1))
        for spots in (places, places[:, ::-1])
    )
    swapped = (
        (km > _SUSPECT_BEYOND_KM) & (km > _SUSPECT_RATIO * swapped_km) & (swapped_km < _SUSPECT_BEYOND_KM)
    )
    doubtful = wanted & (swapped | (km > reach_km))
    reasons.add(doubtful, "Its place was not used: it is {:,.0f} km from the nearest reference", km)
    reasons.add(wanted & swapped, "Its latitude and longitude look swapped")
    return wanted & ~doubtful
