"""A simulated cemetery of two phases, with families, one intrusive burial and one wrong radiocarbon age."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats
from tps_galaxy.chronology.radiocarbon import radiocarbon_age
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import MISSING
from tps_galaxy.simulate import Transect, gamete

# When the cemetery was in use, and when the intrusive grave was dug.
PERIODS_BP = (5600, 3800)
INTRUSIVE, WRONGLY_DATED = "Grave_20", "Grave_04"
_PHASES = {"Early": "3900-3600 BCE", "Late": "3600-3300 BCE", "": ""}
_AGE_SD, _WRONG_BY = 30, 700
# For graves 1 to 20: the date BP, the phase, whether there is a radiocarbon age, and the parents' graves.
# Parent 0 was buried elsewhere.
_GRAVES = (
    *((5760, "Early", True, 0, 0), (5750, "Early", False, 0, 0), (5735, "Early", True, 1, 2)),
    *((5725, "Early", True, 1, 2), (5700, "", False, 3, 0), (5820, "Early", True, 0, 0)),
    *((5660, "Early", False, 0, 0), (5610, "Early", False, 0, 0), (5580, "Early", True, 0, 0)),
    *((5480, "Late", True, 0, 0), (5475, "Late", False, 0, 0), (5450, "", False, 10, 11)),
    *((5440, "Late", False, 10, 11), (5400, "Late", False, 0, 0), (5340, "Late", True, 0, 0)),
    *((5310, "", False, 15, 0), (5290, "Late", False, 0, 0), (5630, "", False, 0, 0)),
    *((5420, "", False, 0, 0), (PERIODS_BP[1], "", False, 0, 0)),
)


@dataclass(frozen=True, eq=False)
class Cemetery:
    """`sheet` is the excavator's spreadsheet: an age for some graves, the phase's years for others."""

    genotypes: Genotypes
    sheet: pd.DataFrame
    true_date_bp: Floats


def simulate_cemetery(transect: Transect, *, seed: int = 1) -> Cemetery:
    """Bury people of a transect that was simulated with `northern_bp=PERIODS_BP`."""
    rng, variants = np.random.default_rng(seed), transect.genotypes.variants
    graves = pd.DataFrame(_GRAVES, columns=["date", "phase", "measured", "mother", "father"])
    ids = np.array([f"Grave_{number:02d}" for number in graves.index + 1], dtype=object)
    people: list[np.ndarray] = []
    for name, parents in zip(ids, graves[["mother", "father"]].to_numpy(), strict=True):
        unrelated = rng.random((2, len(variants))) < transect.northern[int(name == INTRUSIVE)]
        halves = [
            gamete(rng, people[parent - 1], variants) if parent else other
            for parent, other in zip(parents, unrelated, strict=True)
        ]
        people.append(np.array(halves, dtype=np.uint8))
    haplotypes = np.stack(people, axis=2)
    calls = 2 * np.where(rng.random(haplotypes.shape[1:]) < 0.5, haplotypes[0], haplotypes[1])
    calls[rng.random(calls.shape) < rng.uniform(0.1, 0.4, len(ids))] = MISSING

    dates = graves["date"].to_numpy(dtype=float)
    ages = rng.normal(radiocarbon_age(dates), _AGE_SD) + _WRONG_BY * (ids == WRONGLY_DATED)
    sheet = {
        **{"id": ids, "site": "Simulated cemetery", "lat": 53.2, "lon": 12.4, "phase": graves["phase"]},
        "dating_method": np.select([graves["measured"], graves["phase"] != ""], ["direct", "context"], ""),
        "date": graves["phase"].map(_PHASES).mask(graves["measured"], ""),
        "c14_age": pd.Series(ages.round(), dtype="Int64").where(graves["measured"]),
        "c14_sd": pd.Series(_AGE_SD, graves.index, dtype="Int64").where(graves["measured"]),
    }
    return Cemetery(Genotypes.from_calls(calls, ids=ids, variants=variants), pd.DataFrame(sheet), dates)
