import numpy as np

from tests.genotypes.toy import text
from tps_galaxy.genotypes.variants import Variants, allele_name, chromosome_codes


def test_chromosome_names():
    codes = {
        "1": 1,
        "chr1": 1,
        "Chr01": 1,
        "NC_000022.10": 22,
        "X": 23,
        "23": 23,
        "chrY": 24,
        "MT": 26,
        "90": 26,
    }
    codes |= dict.fromkeys(["0", "", "GL000207.1", "chr1_gl000191_random", "chrUn", "27"], 0)
    assert chromosome_codes(list(codes)).tolist() == list(codes.values())


def test_allele_names():
    assert [allele_name(name) for name in ("a", "at", ".", "X", "0", "n")] == ["A", "AT", "0", "0", "0", "0"]


def test_kinds_of_snp():
    variants = Variants(
        text(["a", "b", "a", ".", ".", "c"]),
        np.array([1, 1, 2, 0, 0, 1]),
        np.array([5, 6, 5, 7, 7, 6]),
        text(["A", "T", "A", "0", "AT", "G"]),
        text(["G", "C", "T", "C", "A", "G"]),
    )
    assert np.flatnonzero(variants.two_bases).tolist() == [0, 1, 2]
    assert np.flatnonzero(variants.transition).tolist() == [0, 1]
    assert np.flatnonzero(variants.repeated).tolist() == [2, 5]
