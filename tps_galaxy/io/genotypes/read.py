"""Reading genotypes in any format."""

from collections.abc import Sequence

from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.harmonise.merge import join_parts
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.variants import Variants
from tps_galaxy.io.genotypes.eigensoft import open_eigenstrat, open_packed
from tps_galaxy.io.genotypes.files import FileSet, find_files
from tps_galaxy.io.genotypes.kinds import Kind
from tps_galaxy.io.genotypes.labels import read_labels
from tps_galaxy.io.genotypes.ped import read_ped
from tps_galaxy.io.genotypes.plink import open_bed
from tps_galaxy.io.genotypes.vcf.read import read_vcf
from tps_galaxy.io.output import FilePath


def read_genotypes(path: FilePath | Sequence[FilePath], *, only: Variants | None = None) -> Genotypes:
    """Open PLINK, EIGENSOFT, VCF or Poseidon genotypes, given any one file of the set, its prefix, a zip,
    or a list of its files under any names. Files that hold other SNPs of the same samples are joined.

    The calls stay on disk until they are needed. With `only`, SNPs that share neither an ID nor a position
    with those variants may be passed over, which keeps a whole-genome file out of memory.

    >>> import tempfile
    >>> from tps_galaxy import simulate_transect, write_plink
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_plink(simulate_transect(8, snps=100).genotypes, f"{folder}/set")
    ...     read_genotypes(f"{folder}/set.bim").unpacked().shape
    (100, 8)
    """
    first, *others = join_parts([read_set(files, only) for files in find_files(path).sets])
    if others:
        raise InputError(f"{first.source} and {others[0].source} are two sets; merge them with 'tps prepare'")
    return first


def read_set(files: FileSet, only: Variants | None) -> Genotypes:
    if files.kind is Kind.VCF:
        return read_vcf(files.calls, only)
    if files.kind is Kind.PED:
        return read_ped(files.calls, files.lists[0], only)
    labels = read_labels(files.lists[0], files.lists[1], only)
    open_calls = {Kind.BED: open_bed, Kind.PACKED: open_packed, Kind.EIGENSTRAT: open_eigenstrat}
    calls = open_calls[files.kind](files.calls, labels)
    unread = labels.n_snps - len(labels.rows)
    return Genotypes(labels.ids, labels.variants, calls, str(files.calls), labels.groups, unread)
