"""VCF files. The GT field is parsed once, a piece at a time, into a temporary file of packed calls."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations, repeat

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Bytes, Ints, Strings
from tps_galaxy.errors import InputError, how_many, log, require_unique
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import pack, row_bytes
from tps_galaxy.genotypes.variants import UNKNOWN_ALLELE, UNKNOWN_ID, Variants, allele_name, chromosome_codes
from tps_galaxy.io.genotypes.call_files import OpenFile, Rows, SnpRows, calls_of_alleles
from tps_galaxy.io.genotypes.labels import MOST_SAMPLES, Wanted, positions, require_size
from tps_galaxy.io.genotypes.vcf.read_support import MOST_ALLELES, NO_CALL, READ_FIELDS, supported
from tps_galaxy.io.genotypes.vcf.reference_calls import CALL_ALL_SITES, ReferenceCalls
from tps_galaxy.io.text import File, decoded, quoted, read_columns, read_pieces

_CHROM, _POS, _ID, _REF, _ALT, _FORMAT, _FIRST_SAMPLE = 0, 1, 2, 3, 4, 8, 9
_TEXT_COLUMNS = dict.fromkeys((_CHROM, _ID, _REF, _ALT, _FORMAT), object)
_REFERENCE = 1
_GENOTYPE = re.compile(r"[/|]?(?:\d{1,4}|\.)(?:[/|](?:\d{1,4}|\.)){0,7}", re.ASCII)
_ANY_OTHER_ALLELE = (".", "<NON_REF>", "<*>", "<X>")
_BLOCK = re.compile(rb"\n\S*\t(\d{1,12})\t\S*\t\S*\t(?:\.|<NON_REF>|<\*>|<X>)\t.*[\t;]END=(\d{1,12})")
_LOST_ALT = re.compile(rb"(?:[^\t]*\t){4}\.\t.*DP4=0,0,(?!0,0)")


def read_vcf(path: File, only: Variants | None) -> Genotypes:
    """The counted allele is ALT. A record with several bases gives one SNP for each pair of them."""
    ids, pieces = _read_header(path)
    wanted, spool, parts = None if only is None else Wanted(only), OpenFile(), []
    evidence, notes = ReferenceCalls(len(ids)), Counter[str]()
    records = kept = n_snps = 0
    for piece in filter(bytes.strip, pieces):
        lines = _record_lines(piece, len(ids), path)
        columns = [_POS, *_TEXT_COLUMNS]
        table = read_columns(b"\n".join(lines), sep="\t", header=None, usecols=columns, dtype=_TEXT_COLUMNS)
        _refuse_reference_blocks(table, piece, path)
        table[_CHROM], table[_POS] = chromosome_codes(table[_CHROM]), positions(table[_POS].to_numpy(), path)
        if wanted:
            table = table[wanted.among(*(table[column].to_numpy() for column in (_ID, _CHROM, _POS)))]
        records, kept = records + len(lines), kept + len(table)
        if table.empty:
            continue
        lines = [lines[row] for row in table.index.tolist()]
        seen = _alleles_seen(table, lines, len(ids), notes, path)
        lost = sum(map(bool, map(_LOST_ALT.match, lines))) if b"=" in piece else 0
        at_known_base = seen[np.isin(table[_REF].to_numpy().astype("U1"), list("ACGTacgt"))]
        evidence.add(called=at_known_base < NO_CALL, reference=at_known_base == _REFERENCE, lost=lost)
        variants, calls = _as_snps(table, seen, notes, path)
        parts.append(variants)
        spool.append(pack(calls).tobytes())
        n_snps += len(variants)
        require_size(path, snps=n_snps)

    if not records or (kept and notes["without a GT field"] == kept):
        raise InputError(f"{path}: it has no records with a GT field; genotypes must be called first")
    evidence.require(ids, str(path))
    if +notes:
        log.info(f"{path}: " + "; ".join(f"{how_many(n, 'record')} {what}" for what, n in (+notes).items()))
    nothing = Variants(ids[:0], np.arange(0), np.arange(0), ids[:0], ids[:0])
    width = row_bytes(len(ids))
    source = SnpRows(Rows(spool, 0, width, width), np.arange(n_snps))
    return Genotypes(ids, Variants.concatenate([nothing, *parts]), source, str(path), None, records - kept)


def _read_header(path: File) -> tuple[Strings, Iterator[bytes]]:
    """The sample IDs, and the pieces of text that hold the records."""
    pieces = read_pieces(path)
    for piece in pieces:
        if start := re.search(rb"^(?!##)[^\n]", piece, re.MULTILINE):
            line, _, rest = piece[start.start() :].partition(b"\n")
            names = decoded(line).rstrip("\t").split("\t", _FIRST_SAMPLE + MOST_SAMPLES)
            if names[0] != "#CHROM":
                break
            ids = np.array(names[_FIRST_SAMPLE:], dtype=object)
            if not len(ids) or not all(ids):
                raise InputError(f"{path}: its #CHROM line does not name samples in tab-separated columns")
            require_size(path, samples=len(ids))
            require_unique(ids, str(path))
            return ids, chain([rest], pieces)
    raise InputError(f"{path}: the VCF has no #CHROM line before its records")


def _record_lines(piece: bytes, samples: int, path: File) -> list[bytes]:
    lines, tabs = [*filter(None, map(bytes.rstrip, piece.split(b"\n")))], _FORMAT + samples
    if b"\0" in piece or set(map(bytes.count, lines, repeat(b"\t"))) != {tabs}:
        wrong = next(line for line in lines if b"\0" in line or line.count(b"\t") != tabs)
        raise InputError(
            f"{path}: the record {quoted(wrong)} does not have the {tabs + 1:,} tab-separated columns of the "
            "header: the file is truncated or damaged"
        )
    return lines


def _refuse_reference_blocks(table: pd.DataFrame, piece: bytes, path: File) -> None:
    ends = _BLOCK.findall(b"\n" + piece) if b"=" in piece and b"END=" in piece else ()  # The first is faster.
    has_lengths = any("LEN" in keys.split(":") for keys in table[_FORMAT].unique())
    if has_lengths or any(int(end) > int(start) for start, end in ends):
        raise InputError(f"{path}: it is a gVCF, whose blocks hide the bases seen. {CALL_ALL_SITES}")


def _alleles_seen(
    table: pd.DataFrame, lines: list[bytes], samples: int, notes: Counter[str], path: File
) -> Bytes:
    """The bits of each genotype's alleles, shape (records, samples)."""
    seen = np.full((len(lines), samples), NO_CALL, dtype=np.uint8)
    kind, alts = pd.factorize(table[_ALT].to_numpy())
    alleles = np.array([alt.count(",") + 1 + (alt != ".") for alt in alts])[kind]
    layout, formats = pd.factorize(table[_FORMAT].to_numpy())
    for number, keys in enumerate(formats):
        rows = np.flatnonzero(layout == number)
        if keys.split(":")[0] != "GT":
            notes["without a GT field"] += len(rows)
            continue
        fields = _sample_fields(keys, [lines[row] for row in rows.tolist()], samples)
        index, texts = fields.pop("GT")
        bits = np.array([_read_genotype(text, path) for text in texts], np.uint8)
        stated = calls = bits.take(index).reshape(-1, samples)
        for key, (index, texts) in fields.items():
            calls = supported(calls, key=key, texts=texts, index=index, alleles=alleles[rows])
        mended = (calls != stated).any(axis=1).sum()
        notes["with calls that the reads do not support, so mended or missing"] += mended
        seen[rows] = calls
    return seen


def _sample_fields(keys: str, lines: list[bytes], samples: int) -> dict[str, tuple[Ints, Strings]]:
    """For GT and the fields about reads: each genotype's place among the field's texts, and those texts."""
    cells = b"\t".join([line.split(b"\t", _FIRST_SAMPLE)[-1] for line in lines]) + b"\t"
    if keys == "GT" and cells[3::4] == b"\t" * (len(lines) * samples):  # Each is one word, such as "0/1\t".
        index, words = pd.factorize(np.frombuffer(cells, np.uint32))
        return {"GT": (index, np.array(decoded(words.tobytes()).split("\t")[:-1]))}
    titles = keys.replace("RD:AD", ":")  # VarScan's AD counts ALT alone.
    wanted = [key for key in ("GT", *READ_FIELDS) if key in titles.split(":")]
    data = titles.encode() + b"\n" + cells.replace(b"\t", b"\n")
    table = read_columns(data, sep=":", usecols=wanted, dtype=object, index_col=False, skip_blank_lines=False)
    return {key: pd.factorize(table[key].to_numpy()) for key in wanted}


def _read_genotype(text: str, path: File) -> int:
    if not _GENOTYPE.fullmatch(text.strip()):
        raise InputError(f"{path}: {text[:20]!r} is not a genotype such as 0, 0/1 or ./.")
    alleles = re.findall(r"\d+|\.", text)
    return sum({NO_CALL if allele == "." else 1 << min(int(allele), MOST_ALLELES) for allele in alleles})


def _as_snps(table: pd.DataFrame, seen: Bytes, notes: Counter[str], path: File) -> tuple[Variants, Bytes]:
    chrom, pos, names, ref, alt = (table[column].to_numpy() for column in (_CHROM, _POS, _ID, _REF, _ALT))
    kind, texts = pd.factorize(ref + "," + alt)
    alleles = [text.split(",", MOST_ALLELES)[:MOST_ALLELES] for text in texts]
    listed = np.array([len(some) for some in alleles])[kind]
    if (unlisted := (np.bitwise_or.reduce(seen, axis=1) & (NO_CALL - 1)) >> listed).any():
        raise InputError(
            f"{path}: at position {pos[unlisted.argmax()]:,} a genotype names an allele that ALT lacks"
        )

    pairs = [_allele_pairs(some) for some in alleles]
    sizes = np.array([len(some) for some in pairs])
    notes["with several ALT alleles"] += (sizes[kind] > 1).sum()
    lines, nth = np.nonzero(np.arange(sizes.max()) < sizes[kind, None])
    pair = (sizes.cumsum() - sizes)[kind[lines]] + nth
    parts = np.array(list(chain.from_iterable(pairs)), dtype=object).T
    names = np.where(names == "", UNKNOWN_ID, names)
    variants = Variants(names[lines], chrom[lines], pos[lines], *parts[:2, pair])
    return variants, calls_of_alleles(seen[lines], *parts[2:].astype(np.uint8)[:, pair])


def _allele_pairs(alleles: list[str]) -> list[tuple[str, str, int, int]]:
    """The counted and the other allele of each SNP in a record, and their bits."""
    names = [UNKNOWN_ALLELE if name in _ANY_OTHER_ALLELE else allele_name(name) for name in alleles]
    # Beside an indel, a SNP's alleles are padded with the bases that follow it.
    bases = {
        name[0]: index for index, name in enumerate(names) if name[0] in "ACGT" and name[1:] == names[0][1:]
    }
    pairs = combinations(bases.items(), 2)
    snps = [(counted, other, 1 << second, 1 << first) for (other, first), (counted, second) in pairs]
    return snps or [(names[1], names[0], 2, 1)]
