"""Which rows of a sample table are one person, relatives, or one family."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from tps_galaxy.errors import InputError, examples, log
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.genotypes.sites import group_labels, linked_groups
from tps_galaxy.io.tables.samples.fields import Fields

# What the AADR and Poseidon add to an ID for a way of sequencing or processing.
_SUFFIX = re.compile(
    r"(?<=.)(?:\.(?:SG|DG|SDG|AG|TW|BY|AA|EC|WGC|HO|IM)|[_.](?:published|d|all|merged?|enhanced|final"
    r"|provisional|original|noUDG|UDG|snpAD|ss|ds|v\d\d(?:\.\d)?))$"
)
_LONGEST_SUFFIX = 12
_AADR_FAMILY = re.compile(r"^.*?[Ff]amily ?[A-Z0-9]{1,3}\b|^[^(]+?(?= ?\(\d+ members)")
_NO_FAMILY = ("0", "no", "unrelated", "no relatives", "no relatives detected")
_TOO_DISTANT = ("unrelated", "sixthtotenth")
DEGREES = {"identical": "identical", "first": "first", "second": "second", "third": "third"}
DEGREES |= {"1": "first", "2": "second", "3": "third", "1st": "first", "2nd": "second", "3rd": "third"}
# A pair as the AADR writes it from v66 on: "1.0d daughter-mother:AV1:AV2".
_AADR_PAIR = re.compile(r"\b(\d(?:\.[1-9])?)(?:\.0)?d[^:]{0,80}:([^:,; ]+):([^:,; ]+)")


def id_stem(name: str) -> str:
    """An ID without its technical suffixes.

    >>> id_stem("I0626_all_published.SG")
    'I0626'
    """
    while suffix := _SUFFIX.search(name, len(name) - _LONGEST_SUFFIX):
        name = name[: suffix.start()]
    return name


def sample_kin(fields: Fields, sites: Sequence[str]) -> dict[str, list[str]]:
    """`person` and `family`, which are labels that rows share, and each row's `relatives`."""
    stems, stated = [id_stem(name) for name in fields.ids], fields.labels("person")
    # An ID means its own row. Any other name of a person means the first of their IDs.
    id_of = {
        name: own
        for names in (stems, stated)
        for own, name in sorted(zip(fields.ids, names, strict=True), reverse=True)
        if name
    }
    id_of |= {own: own for own in fields.ids}
    texts = [fields.labels(name) for name in ("relatives", "relation_degree", "kinship")]
    relatives = [
        _relatives(named, degrees, prose, {stem, person}, id_of) if named or prose else {}
        for stem, person, named, degrees, prose in zip(stems, stated, *texts, strict=True)
    ]
    keys: list[list[Hashable]] = [[stem, person] for stem, person in zip(stems, stated, strict=True)]
    for own, kin, others, site in zip(keys, relatives, fields.labels("other_ids"), sites, strict=True):
        own += [id_stem(name) for name, degree in kin.items() if degree == "identical"]
        # Another ID may be a mere "Grave 1", which names a person only within its site.
        own += [name if name in id_of else (name, site) for name in map(id_stem, _items(others)) if name]
    groups = linked_groups(keys)
    shared = np.bincount(groups)[groups] > 1
    derived = [
        stem * (many or stem != own)
        for stem, own, many in zip(stems, fields.ids, shared.tolist(), strict=True)
    ]
    persons = group_labels(groups, stated, derived)
    labels = [
        "" if label.lower() in _NO_FAMILY else label or "".join(_AADR_FAMILY.findall((prose or named)[:300]))
        for label, named, prose in zip(fields.labels("family"), texts[0], texts[2], strict=True)
    ]
    return {
        "person": persons,
        "family": _families(labels, stems, persons, relatives),
        "relatives": [";".join(map(":".join, kin.items())) for kin in relatives],
    }


def with_origins(samples: Samples, annotation: Samples) -> Samples:
    """Take each sample's site, place and kin from an annotation, which may list it under another ID."""
    row_of: dict[str, int] = {}
    for names in (annotation.ids, annotation.text("person"), map(id_stem, annotation.ids)):
        for row, name in enumerate(names):
            row_of.setdefault(name, row)
    rows = np.array([row_of.get(name, row_of.get(id_stem(name), -1)) for name in samples.ids])
    if (rows < 0).all():
        raise InputError(
            f"{annotation.source}: has none of the panel's samples, such as {examples(samples.ids)}"
        )
    log.info(f"{annotation.source}: has {(rows >= 0).sum():,} of the panel's {len(samples):,} samples")
    table = samples.table.copy()
    for column in ("site", "lat", "lon", "family", "person"):
        table.loc[rows >= 0, column] = annotation.table[column].to_numpy()[rows[rows >= 0]]
    return replace(samples, table=table)


def _items(cell: str) -> list[str]:
    return [item.strip() for item in cell.split(";")] if cell else []


def _relatives(
    named: str, degrees: str, prose: str, own: set[str], id_of: Mapping[str, str]
) -> dict[str, str]:
    """Each relative's ID and degree, from lists, from "ID:first", from the AADR's pairs, or from any text."""
    found = []
    for item, degree in zip_longest(_items(named), _items(degrees.lower()), fillvalue=""):
        name, colon, word = item.rpartition(":")
        if colon and word.strip().lower() in ("", *DEGREES):
            found.append((name.strip(), word.strip().lower()))
        elif degree or id_stem(item) in id_of:
            found += [(item, degree)] * (degree not in _TOO_DISTANT)
        else:
            prose += f" {item}"
    pairs = _AADR_PAIR.findall(prose)
    found += [(name, degree) for degree, *pair in pairs if own & {*map(id_stem, pair)} for name in pair]
    words = {word.rstrip(".") for pattern in (r"[\w.]+", r"[\w.-]+") for word in re.findall(pattern, prose)}
    names = sorted(word for word in words if not (pairs or word.isdigit() or word.isalpha()))
    found += [(name, "") for name in names if id_stem(name) in id_of]
    return {
        id_of.get(name) or id_of.get(id_stem(name), name): DEGREES.get(degree, "")
        for name, degree in found
        if name and (degree == "identical" or id_stem(name) not in own)
    }


def _families(
    labels: list[str], stems: list[str], persons: list[str], relatives: list[dict[str, str]]
) -> list[str]:
    kin = [{id_stem(name) for name, degree in own.items() if degree != "identical"} for own in relatives]
    named = set().union(*kin)
    keys: list[list[Hashable]] = []
    derived = []
    for label, stem, person, others in zip(labels, stems, persons, kin, strict=True):
        is_related = bool(others) or stem in named or person in named
        keys.append([label and ("family", label), *[stem, person, *others] * is_related])
        derived.append(f"Family of {stem}" * is_related)
    return group_labels(linked_groups(keys), labels, derived)
