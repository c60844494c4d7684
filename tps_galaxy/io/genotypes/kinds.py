"""Telling what a file holds by its first bytes, whatever its name."""

import re
from enum import Enum

from tps_galaxy.errors import InputError
from tps_galaxy.io.genotypes.vcf.reference_calls import CALL_ALL_SITES
from tps_galaxy.io.text import File, read_start

BED_MAGIC = b"\x6c\x1b\x01"


class Kind(Enum):
    """Each value matches the start of a file. The first that does counts."""

    BED = re.escape(BED_MAGIC)
    PACKED = rb"T?GENO +\d"
    VCF = rb"\s*(##|#CHROM)"
    EIGENSTRAT = rb"[0129]+[ \t\r]*(\n|\Z)"
    PED = rb"\s*(\S+[ \t]+){6,12}([ABCGTNXDIacgtnx\d.*]+(\s+|\Z)){2}"
    PACKAGE = rb"(?s)(.*\n)?poseidonVersion:"
    JANNO = rb".*\bPoseidon_ID\b"
    # Six columns are SNPs if one has a base where a .fam has the sex, or if none has a founder's "0 0".
    SNPS = (
        rb"(?=\s*(\S+[ \t]+){2}-?[\d.][\d.eE+-]*([ \t]+[\d.eE+-]+)?([ \t]+\S+){0,2}\s*?(\n|\Z))"
        rb"((?s:.*)\d[ \t]+[ACGTacgt][ \t]+\S+\s*?\n|(?!(?s:.*)\s(0\s+0\s+-?\d|[MFU])\s+\S+\s*?(\n|\Z)))"
    )
    SAMPLES = rb"\s*\S.*[ \t]([MFUmfu]|\S+[ \t]+\S+[ \t]+-?\d)[ \t]+\S+\s*?(\n|\Z)"


_UNREAD = {
    rb"\Z": "empty",
    rb"\x6c\x1b\x00": "an old, sample-major .bed; rewrite it with 'plink --make-bed'",
    rb"\x6c\x1b[^\x01]|#[FI]ID\s": "a PLINK 2 .pgen or .psam; convert the set with 'plink2 --make-bed'",
    rb"(##.*\n)*#CHROM\t(?!.*FORMAT)": "a .pvar or a VCF of sites only; use 'plink2 --make-bed'",
    rb"BCF": "BCF; convert it with 'bcftools view -Oz'",
    rb"(?s).{16}bgen|(\S+ ){3,4}[ACGT]+ [ACGT]+( [\d.]+){3}": "Oxford's format; use 'plink2 --make-bed'",
    rb"BAM\x01|CRAM|[@>]": f"sequence, not genotypes. {CALL_ALL_SITES}",
    rb"marker\sallele1": f"Beagle's genotype likelihoods, not calls. {CALL_ALL_SITES}",
    rb"chr\spos\smajor": "ANGSD's .haplo; convert it with haploToPlink, then 'plink --tfile --make-bed'",
    rb"(?i)(#.*\n)*[# ]*rsid\W+chrom": "a consumer array's export; use 'plink --23file --make-bed'",
    rb"(\S+[ \t]){3}[1-9]\d*([ \t][ACGTN0]){4}": "a PLINK .tped; convert it with 'plink --tfile --make-bed'",
    rb"FID\sIID\sPAT|CHR\sSNP\s": "a table that PLINK exported; give the .bed, .bim and .fam instead",
    rb"(?s).{257}ustar|BZh|\xfd7zXZ|7z\xbc|Rar!|\x28\xb5\x2f\xfd": "an archive, but no zip; unpack it",
}


def kind_of(file: File) -> Kind:
    start = read_start(file)
    if advice := next((advice for pattern, advice in _UNREAD.items() if re.match(pattern, start)), None):
        raise InputError(f"{file}: it is {advice}")
    if kind := next((kind for kind in Kind if re.match(kind.value, start)), None):
        return kind
    table = "; if it is a sample table, give it as --samples" if re.match(rb".*[\t,;]", start) else ""
    raise InputError(f"{file}: it is none of PLINK's, EIGENSOFT's and VCF's genotype files{table}")
