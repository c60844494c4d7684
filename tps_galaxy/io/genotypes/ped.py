"""PLINK's text files: a .ped with one line per sample, and its .map."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np

from tps_galaxy.arrays import Bytes, Ints
from tps_galaxy.errors import InputError, log
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.variants import LETTERS, UNKNOWN_LETTER, Variants
from tps_galaxy.io.genotypes.call_files import OpenFile, Rows, UnpackedCalls, calls_of_alleles
from tps_galaxy.io.genotypes.labels import NO_BASES, populations, read_snp_list, require_size
from tps_galaxy.io.text import File, decoded, quoted, read_lines

_LEADING_COLUMNS = 6
_NO_CALL, _NO_BASE = 16, 32
_SPELLINGS = {1: b"Aa1", 2: b"Cc2", 4: b"Gg3", 8: b"Tt4", _NO_CALL: b"0.NnXx"}
_BIT_OF_LETTER = bytes(
    next((bit for bit, letters in _SPELLINGS.items() if byte in letters), _NO_BASE) for byte in range(256)
)
_BASE_BITS = np.array([1, 2, 4, 8], dtype=np.uint8)


def read_ped(path: File, map_file: File, only: Variants | None) -> Genotypes:
    """A SNP's alleles are known only after the last line, so the letters wait in a temporary file."""
    variants, columns, n_snps = read_snp_list(map_file, only, alleles=False)
    spool, people = OpenFile(), []
    carriers = np.zeros((len(_BASE_BITS), len(columns)), dtype=np.int32)
    not_bases, spelled = 0, False
    for line in read_lines(path):
        family, name, letters = _split(line, n_snps, path, map_file)
        people.append((decoded(name), decoded(family)))
        require_size(path, samples=len(people))
        spelled = spelled or bool(re.search(rb"[CGTcgt4]", letters))
        bits = np.frombuffer(letters.translate(_BIT_OF_LETTER), dtype="<u2")[columns]
        seen = (bits | (bits >> 8)).astype(np.uint8)
        not_bases += int(np.count_nonzero(seen >= _NO_BASE))
        seen *= seen < _NO_CALL
        carriers += (seen & _BASE_BITS[:, None]) > 0
        spool.append(seen.tobytes())
    if not people:
        raise InputError(f"{path}: it lists no samples")
    if not spelled and carriers.any():
        raise InputError(f"{path}: {NO_BASES}")
    if not_bases:
        log.info(f"{path}: {not_bases:,} calls of alleles other than A, C, G and T are read as missing")

    # Alleles that the list of SNPs names, if it does, come first and in its order.
    for rank, letters in enumerate(variants.letters, start=1):
        carriers += (letters == np.arange(len(carriers))[:, None]) * np.int32(rank * (len(people) + 1))
    sites, counted, other = _allele_pairs(carriers)
    names = np.array(LETTERS, dtype=object)
    counted_allele, other_allele = (
        names[np.where(carriers[letter, sites] > 0, letter, UNKNOWN_LETTER)] for letter in (counted, other)
    )
    variants = replace(variants.take(sites), counted_allele=counted_allele, other_allele=other_allele)
    rows = Rows(spool, 0, len(columns), len(columns))

    def fetch(snps: Ints, samples: Ints) -> Bytes:
        seen = np.ascontiguousarray(rows.gather(samples, sites[snps]).T)
        return calls_of_alleles(seen, _BASE_BITS[counted[snps]], _BASE_BITS[other[snps]])

    ids, groups = np.array(people, dtype=object).T
    calls = UnpackedCalls(fetch, len(ids))
    return Genotypes(ids, variants, calls, str(path), populations(groups), n_snps - len(columns))


def _split(line: bytes, n_snps: int, path: File, map_file: File) -> tuple[bytes, bytes, bytes]:
    """The family, the ID, and two letters for each SNP."""
    tabbed = line.split(b"\t", _LEADING_COLUMNS)
    # An ID can hold spaces only where tabs part the columns.
    by_tabs = len(tabbed) > _LEADING_COLUMNS and all(len(field.split()) == 1 for field in tabbed[2:-1])
    *leading, rest = tabbed if by_tabs else line.split(None, _LEADING_COLUMNS)
    letters = rest.translate(None, b" \t")
    if len(letters) > 2 * n_snps:
        letters = b"".join(allele if len(allele) == 1 else b"?" for allele in rest.split(None, 2 * n_snps))
    if len(leading) != _LEADING_COLUMNS or len(letters) != 2 * n_snps:
        raise InputError(
            f"{path}: the line {quoted(line)} does not have 6 columns and then two alleles for each of the "
            f"{n_snps:,} SNPs of {map_file.name}"
        )
    return leading[0].strip(), leading[1].strip(), letters


def _allele_pairs(carriers: Ints) -> tuple[Ints, Ints, Ints]:
    """Sites, counted and other letters: each site's two commonest, then any other pair that it has."""
    ranked = np.argsort(-carriers, axis=0, kind="stable")
    ranks = np.array(list(combinations(range(len(carriers)), 2)))
    alleles = np.maximum(np.count_nonzero(carriers, axis=0), 2)
    sites, pairs = np.nonzero(ranks[:, 1] < alleles[:, None])
    return sites, ranked[ranks[pairs, 1], sites], ranked[ranks[pairs, 0], sites]
