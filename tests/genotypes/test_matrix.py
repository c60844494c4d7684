import numpy as np
import pytest

from tests.genotypes.toy import simulate
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes import matrix

TOY = simulate(50, 11)


def test_views_of_views_read_the_right_calls():
    view = TOY.genotypes.take(snps=slice(None, None, -2), samples=np.array([9, 2, 3, 10, 0]))
    view = view.take(samples=np.array([True, False, True, True, False]), snps=np.array([4, 1]))
    assert np.array_equal(view.load().unpacked(), TOY.calls[[41, 47]][:, [9, 3, 10]])
    assert view.ids.tolist() == [TOY.ids[9], TOY.ids[3], TOY.ids[10]]
    assert view.variants.snp.tolist() == ["rs42", "rs48"]


def test_blocks_cover_the_matrix(monkeypatch):
    monkeypatch.setattr(matrix, "_CALLS_PER_READ", 100)
    runs, blocks = zip(*TOY.genotypes.blocks("Reading"), strict=True)
    assert len(runs) == 6
    assert np.array_equal(np.concatenate(blocks), TOY.genotypes.packed())


def test_empty_selections():
    assert TOY.genotypes.take(snps=slice(0)).unpacked().shape == (0, 11)
    assert TOY.genotypes.take(samples=slice(0)).unpacked().shape == (50, 0)


def test_an_id_may_not_repeat():
    with pytest.raises(InputError, match="more than once: 'S1_2'"):
        TOY.genotypes.take(samples=np.array([2, 2]))
