"""The Allen Ancient DNA Resource (AADR): a release's 1240K files, from Harvard Dataverse or from disk."""

import re
from collections.abc import Sequence
from pathlib import Path

from tps_galaxy.errors import InputError, examples, log
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.io.dataverse import DataFile, list_files
from tps_galaxy.io.download import download, file_hash, require_space
from tps_galaxy.io.genotypes.files import find_files
from tps_galaxy.io.genotypes.read import read_genotypes
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.samples.read import read_samples
from tps_galaxy.panel.fetch.sources import Sources
from tps_galaxy.preparation.prepare import prepare

_SERVER, _DOI = "https://dataverse.harvard.edu", "10.7910/DVN/FFIDCW"
_TITLE = "The Allen Ancient DNA Resource (AADR): a curated compendium of ancient human genomes"
_PAPER = (
    f"Mallick S, et al. (2024). {_TITLE}. Scientific Data 11, 182. https://doi.org/10.1038/s41597-024-03031-7"
)
_BY_HAND = f"get the 1240K files from https://doi.org/{_DOI} and give --genotypes and --annotation"
_RELEASE = re.compile(r"v(\d+)(?:\.(\d+))?(?:\.p(\d+))?")
_OTHER_SNP_SETS = re.compile(r"(?i)[._+]ho[._]|compatibility")


def download_aadr(
    folder: Path,
    mirror: str | None,
    version: str | None,
    annotation: Samples | None,
    region: Sequence[float] | None,
) -> Sources:
    number, listed = list_files(mirror or _SERVER, f"doi:{_DOI}", version)
    anno, *genotype_files = files = _newest_1240k(listed, f"Version {number} of the AADR's Dataverse dataset")
    release = f"{_release(anno.name)} (Dataverse version {number})"
    log.info(f"The AADR's release is {release}. Its files are kept in {folder}")
    require_space(folder, {file.name: file.size for file in files})

    def fetch(file: DataFile) -> Path:
        try:
            download(file.url, folder / file.name, size=file.size, **{file.hash_kind: file.hash_value})
        except InputError as error:
            # Short enough for the 255 characters that Galaxy's history keeps.
            cause = str(error).replace(f"{file.url}: ", "")
            raise InputError(
                f"{cause}. Or download by hand, and give --genotypes and --annotation"
            ) from error
        return folder / file.name

    # A table or a region that cannot be used is refused before the gigabytes are fetched.
    samples = prepare(samples=annotation or read_samples(fetch(anno)), region=region).samples
    *_, calls = map(fetch, genotype_files)
    used = genotype_files if annotation else files
    checksums = {file.name: f"{file.hash_kind}:{file.hash_value}" for file in used}
    return Sources(samples, read_genotypes(calls), release, checksums, _citation(release))


def read_aadr(genotypes: FilePath, annotation: Samples, region: Sequence[float] | None) -> Sources:
    """The checksums are MD5s, so that they can be compared with those that Dataverse shows."""
    samples, paths = prepare(samples=annotation, region=region).samples, find_files(genotypes).paths
    checksums = {path.name: f"md5:{file_hash(path, 'md5')}" for path in paths}
    release = _release(paths[0].name) or "unknown"
    return Sources(samples, read_genotypes(genotypes), release, checksums, _citation(release))


def _newest_1240k(listed: list[DataFile], source: str) -> list[DataFile]:
    """The .anno, .ind, .snp and .geno of one release. A version also holds other SNP sets, and notes."""
    files = [
        file
        for file in listed
        if "1240k" in file.name.lower() and _release(file.name) and not _OTHER_SNP_SETS.search(file.name)
    ]
    newest = max((_release_order(file.name) for file in files), default=None)
    chosen = []
    for endings in ((".anno",), (".ind",), (".snp",), (".geno", ".tgeno")):
        found = [
            file for file in files if file.name.endswith(endings) and _release_order(file.name) == newest
        ]
        if len(found) != 1:
            raise InputError(
                f"{source} has {'more than one' if found else 'no'} 1240K {endings[0]} file; choose another "
                f"with --dataverse-version, or {_BY_HAND}. "
                f"It lists {examples([file.name for file in files or listed], 4) or 'no files'}"
            )
        chosen += found
    return chosen


def _release(name: str) -> str:
    return found[0] if (found := _RELEASE.search(name)) else ""


def _release_order(name: str) -> list[int]:
    return [int(number or 0) for number in _RELEASE.findall(name)[0]]


def _citation(release: str) -> list[str]:
    return [
        _PAPER,
        f"Mallick S, Reich D. {_TITLE}, release {release}. Harvard Dataverse. https://doi.org/{_DOI}",
    ]
