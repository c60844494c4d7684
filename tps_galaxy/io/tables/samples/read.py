"""Sample tables: TSV, CSV, xlsx, AADR .anno and Poseidon .janno, told apart by content."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Floats
from tps_galaxy.errors import InputError, examples, how_many, log, require_unique
from tps_galaxy.genotypes.samples import COLUMNS, Samples
from tps_galaxy.io.genotypes.labels import MOST_SAMPLES
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.cells import is_missing, parse_degrees, plain
from tps_galaxy.io.tables.samples.columns import OWN_TITLES, settle_columns
from tps_galaxy.io.tables.samples.dates import sample_dates
from tps_galaxy.io.tables.samples.fields import Fields
from tps_galaxy.io.tables.samples.kin import sample_kin
from tps_galaxy.io.tables.samples.quality import sample_quality
from tps_galaxy.io.tables.samples.titles import score_sample_header, title_key
from tps_galaxy.io.tables.sheets import parse_table, read_bytes
from tps_galaxy.io.tables.write import write_table


def read_samples(path: FilePath, *, columns: Mapping[str, str] | None = None) -> Samples:
    """Read dates, places and kin. `columns` gives the title or number of a column that has no usual title.

    The names, titles and ways to write a date are in docs/formats/tables.md.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "graves.csv")
    ...     _ = path.write_text("Grave;Date\\nA;2500-2000 BCE\\n")
    ...     read_samples(path, columns={"id": "Grave"}).numbers("date_bp").tolist()
    [4200.0]
    """
    return parse_samples(read_bytes(path), source=str(path), columns=columns)


def parse_samples(data: bytes, *, source: str, columns: Mapping[str, str] | None = None) -> Samples:
    chosen = dict(columns or {})
    needs = "a title such as 'id' or 'Sample', so there is no ID column (name it with --column id=TITLE)"
    table = parse_table(data, source=source, score=partial(_score, chosen=chosen), needs=needs)
    if len(table) > MOST_SAMPLES:
        raise InputError(f"{source}: is too large: a sample table may have {MOST_SAMPLES:,} rows")
    fields = Fields(*settle_columns(table, chosen))
    require_unique(fields.ids, table.source)
    labels = {
        "site": [
            site or other for site, other in zip(*map(fields.labels, ("site", "locality")), strict=True)
        ],
        "country": fields.labels("country"),
        "population": [groups.partition(";")[0].strip() for groups in fields.labels("population")],
    }
    labels = {name: _one_spelling(values, f"{source}: {name}") for name, values in labels.items()}
    dates = sample_dates(fields)
    values = {**labels, **_places(fields), **sample_kin(fields, labels["site"]), **sample_quality(fields)}
    others = pd.DataFrame({"id": fields.ids, **values, **_other_columns(fields)}, dtype=object)
    samples = Samples(dates.join(others), table.source)
    _describe(samples, fields)
    return samples


def read_sample_tables(paths: Sequence[FilePath], *, columns: Mapping[str, str] | None = None) -> Samples:
    """Read several tables as one. `columns` is for the last. Of an ID in several, the first row is kept."""
    parts = [*map(read_samples, paths[:-1]), read_samples(paths[-1], columns=columns)]
    table, source = pd.concat([part.table for part in parts]), " and ".join(map(str, paths))
    if len(again := table["id"][table["id"].duplicated()]):
        log.info(
            f"{source}: the first row is kept of {how_many(len(again), 'repeated ID')}: {examples(again)}"
        )
    return Samples(table.drop_duplicates("id"), source)


def write_samples(samples: Samples, path: FilePath) -> None:
    """Write a sample table that `read_samples` reads back the same."""
    years = samples.table.select_dtypes(float).drop(columns=["lat", "lon"])
    whole = years.map(lambda value: repr(value).removesuffix(".0"), na_action="ignore")
    write_table(samples.table.assign(**whole), path)


def _score(cells: Sequence[str], chosen: Mapping[str, str]) -> int:
    if not chosen.get("id"):
        return score_sample_header(cells)
    title = chosen["id"].strip()
    # A column's number is no title: a row of data may well have a cell that starts with it.
    fits = title.isdecimal() or any(title_key(cell).startswith(title_key(title)) for cell in cells if cell)
    return score_sample_header(["id", *cells]) if fits else 0


def _one_spelling(labels: list[str], where: str) -> list[str]:
    """Labels that differ only in letter case or a final point take their commonest form."""
    commonest: dict[str, str] = {}
    forms = {
        label: commonest.setdefault(plain(label).rstrip("."), label)
        for label, _ in Counter(labels).most_common()
    }
    if changed := [label for label, form in forms.items() if label != form]:
        log.info(f"{where} names taken as other spellings of commoner ones: {examples(changed)}")
    return [forms[label] for label in labels]


def _places(fields: Fields) -> dict[str, Floats]:
    if "lat" in fields.found:
        lat, lon = (
            fields.parse(name, partial(parse_degrees, hemispheres=sides))
            for name, sides in (("lat", "ns"), ("lon", "ew"))
        )
        places = np.column_stack([lat, lon])
    else:
        step = -1 if re.search("lon.*lat", title_key(fields.title("coordinates"))) else 1
        places = np.array(fields.parse("coordinates", partial(_coordinates, step=step)))
    for row, side in np.argwhere(abs(places) > [90, 180])[:1]:
        column = fields.found[("lat", "lon")[side] if "lat" in fields.found else "coordinates"]
        problem = "is impossible: latitudes reach 90 and longitudes 180; are the two swapped?"
        raise fields.table.error(row, column, problem)
    nowhere = (np.isnan(places).sum(axis=1) == 1) | (places == 0).all(axis=1)
    fields.note(np.flatnonzero(nowhere), "a place that is 0,0 or lacks one coordinate is not used")
    places[nowhere] = np.nan
    return {"lat": places[:, 0], "lon": places[:, 1]}


def _coordinates(cell: str, step: int) -> tuple[float, float]:
    """Latitude, then longitude. With a `step` of -1, the cell has them the other way round."""
    text = plain(cell).strip("()[]")
    for between in (r"(?<=[nsew])[ ,;/]+(?=\d)", "[;/]", ", ", " ", r",(?=.*\.)"):
        if len(pair := re.split(between, text)) == 2 and not is_missing(text):
            return parse_degrees(pair[::step][0], "ns"), parse_degrees(pair[::step][1], "ew")
    if not is_missing(text):
        raise ValueError("is not a latitude and a longitude, such as '48.1, 9.2'")
    return np.nan, np.nan


def _other_columns(fields: Fields) -> dict[str, list[str]]:
    """The columns that pass through, each under a title of its own."""
    table, others = fields.table, {}
    replaced = {
        column
        for name, column in fields.found.items()
        if name in OWN_TITLES or table.titles[column] in COLUMNS
    }
    taken = {title_key(name) for name in COLUMNS}
    for column, title in enumerate(table.titles):
        if column not in replaced:
            title = " ".join(title.split())
            is_taken = not title or title_key(title) in taken
            while is_taken or title in others:
                title, is_taken = f"{title} (column {table.numbers[column]})".strip(), False
            others[title] = table.columns[column]
    return others


def _describe(samples: Samples, fields: Fields) -> None:
    titles = {name: " ".join(fields.title(name).split()) for name in fields.found}
    used = [name if title == name else f"{name}={title[:24].rstrip()!r}" for name, title in titles.items()]
    dated = np.isfinite(samples.numbers("date_bp"))
    log.info(
        f"{samples.source}: {how_many(len(samples), 'sample')}, {dated.sum():,} dated; "
        f"columns used: {', '.join(used)}"
    )
    unstated = samples.directly_dated & (samples.text("dating_method") == "")
    fields.note(np.flatnonzero(unstated), "counted as direct, as no dating method is stated")
    fields.report()
