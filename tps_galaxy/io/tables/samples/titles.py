"""The usual titles of a sample table's columns."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from tps_galaxy.io.tables.cells import PLUS_MINUS

_CONTAMINATION = "contam(ination)?(estimate|rate|percent|pct)?"
_NUCLEAR = "(nuclear|autosomal|x|xchr|chrx|angsd|hapconx?)?"
# For each name, patterns for a title's letters and digits in lower case, the best first.
_PATTERNS = {
    "id": "id (genetic|version|instance)id.* poseidonid sample(id|name|code)? iid ind(ividual)?(id)? "
    "specimen(id)? name",
    "date_bp": "datemeaninbp.* averageof954daterangeincalbp.*",
    "date": "fulldate.* dateoneoftwoformats.*",
    "date_sd": "datestandarddeviation.* aadrdatesd",
    "date_95": "date95 deltat95ci",
    "date_source": "datesource",
    "date_note": "datenote",
    "c14_curve": "(c14|14c|cal|calibration)?curve",
    "reservoir_offset": "(datec14)?reservoir(offset|correction)(years?)? (delta|δ)r",
    "lab_code": "(date)?(c14|14c|radiocarbon)?lab(oratory)?(code|id|no|nr|num[bm]er|ref)",
    "dating_method": "datingmethod methodfordeterminingdate.* dat(e|ing)(type|method)",
    "site": "site (archaeological)?site(name|id)?",
    "locality": "locality location",
    "country": "country politicalentity",
    "lat": "lat lat(itude)?([ny]|decimal|deg|degrees|dd|wgs84)*",
    "lon": "lon (long?|lng|longitude)([ex]|decimal|deg|degrees|dd|wgs84)*",
    "coordinates": "(gps|geographic(al)?)?(coord(inate)?s?)?((lat(itude)?|long?(itude)?){2})?(wgs84)?",
    "family": "family family(id|name)",
    "relatives": "relatives relationto",
    "relation_degree": "relationdegree",
    "kinship": "familyidandposition.* familyrelations.* aadrkinship",
    "population": "population group(id|name|label) pop(ulation)?(id|name|label)? group",
    "person": "person (master|main)id individualid",
    "other_ids": "otherids alternativeids",
    "sex": "(genetic|molecular)sex sex",
    "assay": "assay aadrdatasource capturetype",
    "assessment": "assessment assessment(?!warning).* qc(status|result)?",
    "contamination": f"{_NUCLEAR}{_CONTAMINATION}{_NUCLEAR} (mt(dna)?)?{_CONTAMINATION}(mt(dna)?)?",
    "contamination_sd": "contam(ination)?(err|error|se|sd)",
    "contamination_method": "contaminationme(as|thod)",
    "unreliable": "unreliable",
    "excluded": "excluded",
}
# Titles that have this meaning only beside another: in the TPS authors' tables, a .janno or an .anno.
_BESIDE = {
    "dating_method": ("dataset", "deltat95ci"),
    "assessment": ("note", "poseidonid"),
    "assay": ("data(source|type)", "datemeaninbp"),
}
# The words that the title of a date is made of.
_DATE_WORD = re.compile(
    r"(?P<c14>uncal(?:ibrated)?|conventional|c14|14c|radiocarbon|cra|ams)"
    r"|(?P<cal>(?:ox|int)?cal(?:ibrated|endar|20)?)"
    r"|(?P<ce>bcad|bcece|adbc|ce|ad)|(?P<bce>bce(?!nd|rr|arl)|bc)|(?P<bp>bp|beforepresent)"
    r"|(?P<narrow>68\d?|1(?:σ|sigma))|(?P<date>date(?:s(?![dti]))?|dating)"
    r"|(?P<filler>(?:95\d?|2)(?:σ|sigma|sd|ci)?|mean|median|average|range|interval|probability)"
    r"|(?P<error>sd|stdev|stddev|sigma|σ|error|err|uncertainty|standarddeviation)"
    r"|(?P<oldest>start|from|begin|earliest|oldest)|(?P<youngest>stop|to|end|latest|youngest)"
    r"|(?P<max>max(?:imum)?|upper)|(?P<min>min(?:imum)?|lower)|(?P<age>age|in|(?:year|yr)(?:s(?![dt]))?|y)"
)
UNITS = ("_bp", "_bce", "_ce", "")
DATE_NAMES = tuple(part + unit for part in ("date", "oldest", "youngest") for unit in UNITS)
NAMES = tuple(dict.fromkeys(["id", *DATE_NAMES, "c14_age", "c14_sd", *_PATTERNS]))


def title_key(title: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", PLUS_MINUS.sub("err", title[:200])).lower())


def date_words(title: str) -> set[str]:
    """The kinds of word in a title such as "From (cal BC)". It is empty if the title has any other word."""
    key = title_key(title).removeprefix("aadr")
    words = list(_DATE_WORD.finditer(key))
    return {word.lastgroup or "" for word in words} if "".join(word[0] for word in words) == key else set()


def score_sample_header(cells: Sequence[str]) -> int:
    has_id = any(re.fullmatch(_PATTERNS["id"].replace(" ", "|"), title_key(cell)) for cell in cells)
    return len(find_columns(cells)) if has_id else 0


def find_columns(titles: Sequence[str], given: Mapping[str, int | None] | None = None) -> dict[str, int]:
    """The index of the column for each of `NAMES` that has one. `given` settles some; None is no column."""
    found = dict(given or {})
    for name, column in _candidates(titles, found):
        if name not in found and column not in found.values():
            found[name] = column
    return {name: found[name] or 0 for name in NAMES if found.get(name) is not None}


def _candidates(titles: Sequence[str], found: Mapping[str, int | None]) -> Iterator[tuple[str, int]]:
    """Names with columns that may hold them, the surest first. `found` is what has been taken so far."""
    yield from ((title, column) for column, title in enumerate(titles) if title in NAMES)
    keys = [title_key(title) for title in titles]
    # A .janno keeps the AADR's own columns behind a prefix.
    for spelled in (keys, [key[4:] if key.startswith("aadr") else "" for key in keys]):
        for name, patterns in _PATTERNS.items():
            beside, other = _BESIDE.get(name, ("", "?"))
            patterns += f" {beside}" if any(key.startswith(other) for key in keys) else ""
            for pattern in map(re.compile, patterns.split()):
                yield from ((name, at) for at, key in enumerate(spelled) if key and pattern.fullmatch(key))
    dates = {column: words for column, words in enumerate(map(date_words, titles)) if words}
    for column, words in sorted(dates.items(), key=lambda date: _precedence(date[1])):
        name = _date_name(words)
        words |= {"error"} if words == {"narrow"} else set()
        # "Age BP ± error" heads whole ages, unless they have a column already.
        if "error" in words and (not name or name in found or not re.search(r"\w.*±", titles[column])):
            name = _error_name(words, column, found)
        if name:
            yield name, column
        if "cal" not in words and name == "date_bp" and "cal" in dates.get(found.get(name) or 0, ()):
            yield "c14_age", column


def _precedence(words: set[str]) -> tuple[bool, ...]:
    """Errors come after their dates, 68% ranges after others, and calibrated dates first."""
    return "error" in words, "narrow" in words, "cal" not in words


def _date_name(words: set[str]) -> str:
    unit = next((unit for unit in UNITS if unit[1:] in words), "")
    if "c14" in words and "cal" not in words and unit in ("_bp", ""):
        return "c14_age" if words.isdisjoint(("oldest", "youngest", "min", "max")) else ""
    if not unit and words.isdisjoint(("date", "cal")):
        return ""  # A plain "Age" may be the age at death.
    larger, smaller = ("youngest", "oldest") if unit == "_ce" else ("oldest", "youngest")
    parts = {"oldest": "oldest", "youngest": "youngest", "max": larger, "min": smaller}
    return next((part for word, part in parts.items() if word in words), "date") + unit


def _error_name(words: set[str], column: int, found: Mapping[str, int | None]) -> str:
    """An error that doesn't say what it is of belongs to the column before it."""
    name_at = {at: name for name, at in found.items()}
    labels = ("lab_code", "dating_method", "site", "locality", "country", "population")
    before = next((name_at.get(at) for at in reversed(range(column)) if name_at.get(at) not in labels), "")
    if "cal" not in words and ("c14" in words or before == "c14_age"):
        return "c14_sd"
    if before in DATE_NAMES or not words.isdisjoint(("date", "cal", "bp")):
        return "date_95" if "filler" in words else "date_sd"
    return "contamination_sd" if before == "contamination" else ""
