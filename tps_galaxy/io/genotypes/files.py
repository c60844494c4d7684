"""Finding the sets of genotypes in the paths that a user gives."""

import os
import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

from tps_galaxy.errors import InputError, examples
from tps_galaxy.io.genotypes.kinds import Kind, kind_of
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.text import File, read_start, zip_members

_PACKAGE_FILE = "POSEIDON.yml"
_LONGEST_PACKAGE_FILE = 1 << 18
_PLINK_CALLS = ("bed", "ped")
_EIGENSOFT_CALLS = ("geno", "tgeno", "packedancestrymapgeno", "eigenstratgeno", "ancestrymapgeno")
_CALLS = ("bed", *_EIGENSOFT_CALLS, "vcf", "ped", "pgen", "bcf", "tped")
_CALLS_BESIDE = {
    **dict.fromkeys(("bim", "fam", "pedsnp", "pedind"), _PLINK_CALLS + _EIGENSOFT_CALLS),
    **dict.fromkeys(("snp", "ind"), _EIGENSOFT_CALLS + _PLINK_CALLS),
    **dict.fromkeys(("janno", "tfam", "pvar", "psam"), _CALLS),
    "map": _PLINK_CALLS[::-1],
}
_EIGENSOFT_LISTS = (("snp", "bim", "pedsnp"), ("ind", "fam", "pedind"))
# The endings of the list of SNPs, and then of samples, that go with each kind of calls.
_LISTS: dict[Kind, tuple[tuple[str, ...], ...]] = {
    Kind.BED: (("bim", "pedsnp", "snp"), ("fam", "pedind", "ind")),
    Kind.PACKED: _EIGENSOFT_LISTS,
    Kind.EIGENSTRAT: _EIGENSOFT_LISTS,
    Kind.PED: (("pedsnp", "map"),),
    Kind.VCF: (),
}
_PARTS = {Kind.SNPS: "list of SNPs (.bim, .snp)", Kind.SAMPLES: "list of samples (.fam, .ind)"}


class FileSet(NamedTuple):
    """`lists` holds the file of SNPs and then that of samples, as far as this kind of calls needs them."""

    kind: Kind
    calls: File
    lists: tuple[File, ...]
    janno: File | None = None


class GenotypeFiles(NamedTuple):
    sets: list[FileSet]

    @property
    def paths(self) -> list[Path]:
        files = (file for one in self.sets for file in (one.calls, *one.lists, one.janno))
        return [file for file in files if isinstance(file, Path)]


def find_files(given: FilePath | Sequence[FilePath]) -> GenotypeFiles:
    """Each path names a set by a file, a prefix, a package or a zip. Failing that, contents decide."""
    paths = [Path(given)] if isinstance(given, str | os.PathLike) else [Path(path) for path in given]
    try:
        return GenotypeFiles(list(dict.fromkeys(one for path in paths for one in _named_by(path))))
    except InputError:
        if len(paths) < 2 or {*map(_kind_if_any, paths)} <= {*_LISTS, None}:
            raise
    return GenotypeFiles(_by_content({path: kind_of(path) for path in paths}, ", ".join(map(str, paths[:3]))))


def _named_by(path: Path) -> list[FileSet]:
    if (path / _PACKAGE_FILE).is_file():
        return [_read_package(path / _PACKAGE_FILE)]
    if path.is_file() and read_start(path).startswith(b"PK\x03\x04"):
        return _in_zip(path)
    prefix, ending = _split_name(path) if path.is_file() else (str(path), None)
    endings = _CALLS_BESIDE.get(ending, ()) if ending is not None else _CALLS
    calls = _beside(prefix, endings) or path
    if not calls.is_file():
        what = f"it is a folder without a {_PACKAGE_FILE}" if path.is_dir() else "no such file"
        raise InputError(f"{path}: {what}, and not the prefix of a .bed, .geno, .ped or .vcf file")
    kind, package = kind_of(calls), calls.with_name(_PACKAGE_FILE)
    if kind is Kind.PACKAGE:
        return [_read_package(calls)]
    if package.is_file() and calls.name.encode() in read_start(package, _LONGEST_PACKAGE_FILE):
        return [found] if (found := _read_package(package)).calls == calls else [_with_lists(kind, calls)]
    return [_with_lists(kind, calls)]


def _split_name(file: File) -> tuple[str, str]:
    """The prefix and the ending, apart from any .gz, and from the .txt that pileupCaller adds."""
    plain = Path(re.sub(r"(\.txt)?(\.b?gz)?$", "", str(file)))
    return str(plain).removesuffix(plain.suffix), plain.suffix[1:].lower()


def _beside(prefix: str, endings: tuple[str, ...]) -> Path | None:
    paths = (Path(f"{prefix}.{end}{more}") for end in endings for more in ("", ".gz", ".txt", ".txt.gz"))
    return next((path for path in paths if path.is_file()), None)


def _with_lists(kind: Kind, calls: Path) -> FileSet:
    prefix, ending = _split_name(calls)
    swapped = "the set's parts are swapped (a pbed upload takes bim, bed, fam); give all three files"
    if kind not in _LISTS:
        cause = swapped if ending in _CALLS else "their file is missing (a sample table goes to --samples)"
        raise InputError(f"{calls}: it holds no calls: {cause}")
    lists = []
    for endings in _LISTS[kind]:
        if not (found := _beside(prefix, endings)):
            usual = "map" if kind is Kind.PED else endings[0]
            raise InputError(f"{calls}: the file {Path(prefix).name}.{usual} that goes with it is missing")
        lists.append(found)
    if len(lists) == 2 and [_kind_if_any(file) for file in lists] == [Kind.SAMPLES, Kind.SNPS]:
        raise InputError(f"{lists[1]}: it lists SNPs, not samples: {swapped}")
    return FileSet(kind, calls, tuple(lists))


def _kind_if_any(file: File) -> Kind | None:
    with suppress(InputError, OSError):
        return kind_of(file)
    return None


def _in_zip(path: Path) -> list[FileSet]:
    """Logs, notes and other files in it are passed over."""
    kinds: dict[File, Kind] = {file: kind for file in zip_members(path) if (kind := _kind_if_any(file))}
    packages = [_read_package(file) for file, kind in kinds.items() if kind is Kind.PACKAGE]
    return packages or _by_content(kinds, str(path))


def _by_content(kinds: dict[File, Kind], source: str) -> list[FileSet]:
    """Names count only where several files could be the same part of a set."""

    def part(calls: File, wanted: Kind) -> list[File]:
        files = [file for file, kind in kinds.items() if kind is wanted]
        namesakes = [file for file in files if _split_name(file)[0] == _split_name(calls)[0]]
        files = [file for file in namesakes if _split_name(file)[1] in _CALLS_BESIDE] or files
        if len(files) > 1 or (not files and wanted is not Kind.JANNO):
            found = f"{examples([file.name for file in files], 2)} may each be" if files else "no file is"
            raise InputError(f"{calls}: {found} its {_PARTS.get(wanted, '.janno')}; give one set's files")
        return files

    sets = []
    for calls in (file for file, kind in kinds.items() if kind in _LISTS):
        lists = tuple(part(calls, wanted)[0] for wanted in [*_PARTS][: len(_LISTS[kinds[calls]])])
        sets.append(FileSet(kinds[calls], calls, lists, *part(calls, Kind.JANNO)))
    if not sets:
        table = "" if kinds else "; if it is a workbook of samples, give it as --samples"
        raise InputError(f"{source}: there is no file of calls (.bed, .geno, .ped or .vcf){table}")
    for file in set(kinds) - set(GenotypeFiles(sets).paths):
        if not isinstance(file, zipfile.Path) and kinds[file] is not Kind.PACKAGE:
            raise InputError(f"{file}: it belongs to none of the files of calls that were given")
    return sets


def _read_package(path: File) -> FileSet:
    import yaml

    try:
        package = yaml.load(read_start(path, _LONGEST_PACKAGE_FILE), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: it is not valid YAML: {' '.join(str(error).split())[:120]}") from error

    def member(section: object, key: str) -> File:
        name = section.get(key) if isinstance(section, dict) else None
        if not isinstance(name, str) or not name.isprintable():
            raise InputError(f"{path}: it does not name a {key}")
        file: File = cast(Path, path.parent) / name[:255]
        if Path(name).is_absolute() or ".." in Path(name).parts or not file.is_file():
            raise InputError(f"{path}: its {key} {name[:80]!r} is not in the package's folder")
        return file

    data = package.get("genotypeData") if isinstance(package, dict) else None
    calls = member(data, "genoFile")
    if (kind := kind_of(calls)) not in _LISTS:
        raise InputError(f"{calls}: it is the package's genoFile, but holds no calls")
    lists = tuple(member(data, key) for key in ("snpFile", "indFile")[: len(_LISTS[kind])])
    return FileSet(kind, calls, lists, member(package, "jannoFile") if package.get("jannoFile") else None)
