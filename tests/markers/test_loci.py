import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tps_galaxy import InputError, Variants
from tps_galaxy.io.tables.genes import Genes
from tps_galaxy.markers.tims.loci import LOCUS_BASES, lead_snps, nearest_genes


def snps_at(chrom, pos):
    names = np.full(len(pos), "snp", dtype=object)
    return Variants(names, np.array(chrom), np.array(pos), names, names)


def genes_at(spans):
    start, length = np.array(spans).T
    return Genes(np.arange(len(spans)).astype(object), np.ones_like(start), start, start + length)


@given(st.lists(st.tuples(st.integers(1, 80), st.integers(0, 40)), min_size=1, max_size=8))
def test_the_named_gene_is_as_near_as_any(spans):
    genes, pos = genes_at(spans), np.arange(1, 130)
    gaps = np.array([[max(start - at, at - start - length, 0) for start, length in spans] for at in pos])
    names, distances = nearest_genes(snps_at(np.ones_like(pos), pos), genes=genes)
    assert distances.tolist() == gaps.min(axis=1).tolist() == gaps[pos - 1, names.astype(int)].tolist()


def test_snps_off_the_annotation_get_no_gene():
    names, distances = nearest_genes(snps_at([1, 2, 1], [0, 5, 3]), genes=genes_at([(5, 1)]))
    assert names.tolist() == ["", "", 0]
    np.testing.assert_array_equal(distances, [np.nan, np.nan, 2])
    with pytest.raises(InputError, match="none of its genes is on a chromosome"):
        nearest_genes(snps_at([2], [5]), genes=genes_at([(5, 1)]))


def test_lead_snps_equal_a_plain_search():
    rng = np.random.default_rng(1)
    chrom, pos = rng.integers(1, 4, 300), rng.integers(0, 200, 300) * (LOCUS_BASES // 2)
    names = np.arange(300).astype(str).astype(object)
    expected = []
    for row in range(300):
        near = (chrom == chrom[row]) & (np.abs(pos - pos[row]) <= LOCUS_BASES) & (pos > 0)
        best = near.argmax() if pos[row] else row
        expected.append(row if best == row else expected[best])
    assert lead_snps(Variants(names, chrom, pos, names, names)).tolist() == expected
