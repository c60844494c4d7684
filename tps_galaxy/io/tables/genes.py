"""Gene annotations in (GTF, GFF3 or BED, plain or gzipped, told by content), and SNP positions out as BED."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tps_galaxy.arrays import Ints, Strings
from tps_galaxy.errors import InputError, examples, how_many, log
from tps_galaxy.genotypes.variants import Variants, chromosome_codes
from tps_galaxy.io.output import FilePath
from tps_galaxy.io.tables.write import write_table
from tps_galaxy.io.text import BAD_BYTE, as_text, open_bytes

_NOT_DATA = re.compile(r'\s*$|"?#|(track|browser)\s')
_ATTRIBUTE = re.compile(r"(?:^|;)\s*(\w+)[ =]([^;]*)")
# R writes a round position as 1e+05.
_POSITION = re.compile(r" *\d{1,12}((\.\d+)?[eE]\+?0?\d)? *")
_NAME_KEYS = ("gene_name", "Name", "gene", "gene_id", "ID")
_LAST_BASE = 2**31 - 1

# For each chromosome, name and transcript (empty for a gene's own line): the first and last base.
_Spans = dict[tuple[str, str, object], tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Genes:
    """One entry per gene. `chrom` is as in `Variants`; `start` and `end` count from 1, inclusive."""

    name: Strings
    chrom: Ints
    start: Ints
    end: Ints
    source: str = "the genes"


def read_genes(path: FilePath) -> Genes:
    """Read a BED's intervals, or the genes of a GTF or GFF3 file (its transcripts, if it has no genes)."""
    genes: _Spans = {}
    transcripts: _Spans = {}
    for number, cells in _rows(path):
        if len(cells) >= 9 and not _POSITION.fullmatch(cells[1]):
            is_gene = cells[2].endswith("gene")
            if genes and not is_gene:
                continue
            start, end = _span(cells[3:5], 0, f"{path}, line {number}")
            attributes = dict(_ATTRIBUTE.findall(cells[8]))
            name = next((attributes[key] for key in _NAME_KEYS if attributes.get(key)), "")
            if is_gene:
                genes[cells[0], name, number] = start, end
            elif "transcript_id" in attributes:
                key = cells[0], name, attributes["transcript_id"]
                first, last = transcripts.get(key, (start, end))
                transcripts[key] = min(first, start), max(last, end)
        elif genes or not _is_title(cells):
            start, end = _span(cells[1:3], 1, f"{path}, line {number}")
            genes[cells[0], "".join(cells[3:4]).strip(), number] = start, end
    return _as_genes(genes or transcripts, str(path))


def write_bed(variants: Variants, path: FilePath) -> None:
    """Write SNPs as four-column BED, in order of position, with UCSC's chromosome names."""
    placed = np.flatnonzero(variants.pos > 0)
    if len(placed) < len(variants):
        log.info(f"{path}: left out {how_many(len(variants) - len(placed), 'SNP')} without a position")
    snps = variants.take(placed[np.lexsort((variants.pos[placed], variants.chrom[placed]))])
    columns = {"chrom": [f"chr{code}" for code in snps.chrom], "start": snps.pos - 1, "end": snps.pos}
    write_table(pd.DataFrame(columns | {"name": snps.snp}), path, header=False)


def _rows(path: FilePath) -> Iterator[tuple[int, list[str]]]:
    with open_bytes(Path(path)) as file:
        for number, line in enumerate(as_text(file), start=1):
            if line.startswith("##FASTA"):
                return
            if number == 1 and BAD_BYTE.search(line):
                raise InputError(f"{path}: not UTF-8 text, as GTF, GFF3 and BED files are")
            if not _NOT_DATA.match(line):
                yield number, line.replace('"', "").strip().split("\t" if "\t" in line else None, maxsplit=8)


def _is_title(cells: list[str]) -> bool:
    return len(cells) >= 3 and "start" in cells[1].lower() and "end" in cells[2].lower()


def _span(cells: list[str], offset: int, where: str) -> tuple[int, int]:
    """BED counts its start from 0, and so has the offset 1."""
    if len(cells) < 2 or not all(map(_POSITION.fullmatch, cells)):
        raise InputError(
            f"{where}: not GTF, GFF3 or BED, which have tabs between cells and whole numbers for start and "
            f"end{f', not {examples(cells)}' if cells else ''}"
        )
    start, end = (round(float(cell)) for cell in cells)
    if not 0 <= start <= end <= _LAST_BASE:
        raise InputError(f"{where}: a gene cannot start at {start:,} and end at {end:,}")
    return start + offset, max(start + offset, end)


def _as_genes(spans: _Spans, source: str) -> Genes:
    if not spans:
        raise InputError(f"{source}: there are no genes in it")
    chrom = chromosome_codes([chrom.strip() for chrom, _, _ in spans])
    names = [name or f"{on}:{start}-{end}" for (on, name, _), (start, end) in spans.items()]
    start, end = np.array(list(spans.values())).T
    if not chrom.all():
        log.info(
            f"{source}: {(chrom == 0).sum():,} genes are on scaffolds or unknown chromosomes, and unused"
        )
    log.info(f"{source}: {len(set(names)):,} genes; they must be in the genome build of the genotypes")
    return Genes(np.array(names, dtype=object), chrom, start, end, source)
