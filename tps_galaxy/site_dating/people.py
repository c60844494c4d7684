"""Who is who in a sample table: copies of a person, relatives, and site-mates in a panel."""

import re

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Ints, Strings
from tps_galaxy.chronology.site.pedigree import GAP_YEARS
from tps_galaxy.dating.references import References
from tps_galaxy.errors import examples, how_many, log
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import connected, label_groups, site_groups, to_cartesian
from tps_galaxy.io.tables.samples.kin import id_stem
from tps_galaxy.kinship.families import DEGREES
from tps_galaxy.site_dating.stated import StatedDates

_SAME_NAME_KM = 25.0
_AGREEING_SDS = 3.0
_PAIR_COLUMNS = ["id1", "id2", "degree"]
_RELATIVE = re.compile(rf"([^;]+?)(?::({'|'.join(DEGREES)})?)?(?:;|$)")


def with_references(samples: Samples, references: References, recognised: Strings) -> Samples:
    """The samples, then the panel's references from their sites, unless they are samples themselves."""
    known = {*map(id_stem, [*samples.ids, *samples.text("person"), *recognised])}
    placed = samples.table.dropna(subset=["lat", "lon"]).groupby("site")[["lat", "lon"]].first()
    namesakes = to_cartesian(placed.reindex(references.site_names).to_numpy(dtype=float))
    elsewhere = np.linalg.norm(namesakes - to_cartesian(references.places), axis=1) > _SAME_NAME_KM
    others = pd.DataFrame(
        {
            "id": references.ids,
            "date_bp": references.dates,
            "date_sd": references.sds,
            "dating_method": np.where(references.direct, "direct", "context"),
            "site": np.where(elsewhere, "", references.site_names),
            "lat": references.places[:, 0],
            "lon": references.places[:, 1],
        }
    )[(references.dates > 0) & [id_stem(name) not in known for name in references.ids]]
    everyone = Samples(pd.concat([samples.table, others]), samples.source)
    sites = _neighbourhoods(everyone)
    return everyone.take(np.isin(sites, sites[: len(samples)]))


def burial_sites(samples: Samples, listed: int) -> Ints:
    """Number the sites. The first `listed` rows are the table's own, and the rest a panel's.

    A named site with dates in the table stands by itself. Any other row joins the best-dated one nearby.
    """
    near, names = _neighbourhoods(samples), samples.text("site")
    dated = (names != "") & (samples.numbers("date_bp") > 0) & (np.arange(len(names)) < listed)
    rows = pd.DataFrame({"near": near, "name": names, "dates": dated})
    rows["dates"] = rows.groupby(["near", "name"])["dates"].transform("sum")
    best = rows.sort_values(["dates", "name"]).groupby("near")["name"].transform("last")
    return rows.groupby(["near", rows["name"].where(rows["dates"] > 0, best)]).ngroup().to_numpy()


def _neighbourhoods(samples: Samples) -> Ints:
    """The groups that share a name or place. Relatives may lie in different ones, the living in none."""
    table = samples.table[["site", "lat", "lon"]].mask(samples.table["date_bp"] <= 0, axis=0)
    return site_groups(Samples(table.assign(id=samples.ids)))


def site_labels(samples: Samples) -> Strings:
    """The name of each row's site, or else its place."""
    places = ["" if np.isnan(lat + lon) else f"{lat:.2f}, {lon:.2f}" for lat, lon in samples.places]
    return np.where(samples.text("site") == "", np.array(places, dtype=object), samples.text("site"))


def same_people(stated: StatedDates) -> tuple[Ints, pd.DataFrame]:
    """For each row, the best-dated row of the same person, which stands for it.

    A row whose date disagrees with that one's stands for itself. It is linked to it, in the second result.
    """
    rows = np.arange(len(stated.dates))
    best = _best_dated(stated, label_groups(stated.samples, ["person"]))
    apart = np.abs(stated.dates - stated.dates[best]) > _AGREEING_SDS * np.hypot(stated.sds, stated.sds[best])
    links = pd.DataFrame({"row1": rows[apart], "row2": best[apart], "degree": "identical"})
    return np.where(apart, rows, best), links


def stated_relatives(samples: Samples, relatives: pd.DataFrame | None) -> pd.DataFrame:
    """The pairs of the `relatives` column and of a table of relatives, as `id1`, `id2` and `degree`."""
    pairs = [
        (name, other, degree or "family")
        for name, cell in zip(samples.ids, samples.text("relatives"), strict=True)
        for other, degree in _RELATIVE.findall(cell)
    ]
    if relatives is not None:
        pairs += relatives.loc[relatives["degree"].isin(DEGREES), _PAIR_COLUMNS].to_numpy().tolist()
    return pd.DataFrame(pairs, columns=_PAIR_COLUMNS, dtype=object)


def kin_links(stated: StatedDates, pairs: pd.DataFrame, person: Ints, copies: pd.DataFrame) -> pd.DataFrame:
    """Each pair of people once, as `row1`, `row2` and `degree`. Of two degrees, the more distant holds.

    The members of a `family` whom no pair connects are linked to its best-dated member.
    """
    samples = stated.samples
    ends = np.column_stack([pd.Index(samples.ids).get_indexer(pairs[end]) for end in ("id1", "id2")])
    listed = (ends >= 0).all(axis=1)
    if not listed.all():
        absent = sorted(set(pairs[["id1", "id2"]].to_numpy()[ends < 0]))
        log.info(f"{how_many(len(absent), 'relative')} not in {samples.source}: {examples(absent)}")
    ends, degrees = person[ends[listed]], pairs["degree"].to_numpy()[listed]
    head = person[_best_dated(stated, label_groups(samples, ["family"]))]
    pedigrees = connected(len(person), [ends])
    loose = pedigrees[person] != pedigrees[head]
    ends = np.vstack([ends, np.column_stack([person, head])[loose], copies[["row1", "row2"]]])
    links = pd.DataFrame(np.sort(ends, axis=1), columns=["row1", "row2"])
    links["degree"] = [*degrees, *["family"] * loose.sum(), *copies["degree"]]
    links["gap"] = links["degree"].map(GAP_YEARS).astype(float)
    links = links[links["row1"] != links["row2"]].sort_values(["row1", "row2", "gap"])
    return links.drop_duplicates(["row1", "row2"], keep="last")


def _best_dated(stated: StatedDates, groups: Ints) -> Ints:
    """For each row, the row of its group with the most reliable date, and of those the closest."""
    order = np.lexsort((stated.samples.text("date_source") != "radiocarbon", stated.sds, stated.wrong))
    return order[np.unique(groups[order], return_index=True)[1]][groups]
