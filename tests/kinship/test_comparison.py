from dataclasses import replace

import numpy as np
import pytest

from tests.kinship.pedigrees import Cemetery
from tps_galaxy.kinship import comparison
from tps_galaxy.kinship.mismatch import measure_mismatches
from tps_galaxy.kinship.sketch import recognise_people


def strangers(count, snps, **calling):
    cemetery = Cemetery(snps)
    cemetery.founders(cemetery.ancestral, count)
    return cemetery.genotypes(**calling)


def plain_mismatch(first, second):
    both = (first < 3) & (second < 3)
    one, other = first[both] / 2, second[both] / 2
    return np.mean(one * (1 - other) + other * (1 - one)), both.sum()


@pytest.mark.parametrize(("count", "missing"), [(5, 0.3), (9, 0.6), (21, 0.0)])
def test_mismatch_is_the_plain_rate_in_a_small_file_and_without_gaps(monkeypatch, count, missing):
    monkeypatch.setattr(comparison, "_TILE_SAMPLES", 8)
    monkeypatch.setattr(comparison, "_STRIP_SAMPLES", 4)
    genotypes = strangers(count, 9000, missing=missing, diploid=0.4)
    calls, everyone = genotypes.unpacked(), np.arange(count)
    measured = measure_mismatches(genotypes)
    mismatch, _ = measured.between(everyone, everyone, 0.25)
    for first, second in zip(*np.nonzero(~np.eye(count, dtype=bool)), strict=True):
        rate, shared = plain_mismatch(calls[:, first], calls[:, second])
        assert mismatch[first, second] == pytest.approx(rate, abs=3e-4)
        assert measured.shared[first, second] == shared


@pytest.mark.parametrize(("count", "missing"), [(60, 0.5), (60, 0.9)])
def test_the_stated_variance_is_the_real_one(count, missing):
    everyone, pairs = np.arange(count), np.triu_indices(count, 1)
    measured = measure_mismatches(strangers(count, 30_000, missing=missing))
    mismatch, variance = measured.between(everyone, everyone, 0.27)
    assert np.std(mismatch[pairs]) == pytest.approx(np.sqrt(variance[pairs].mean()), rel=0.2)


def test_people_are_recognised_by_their_calls_and_not_their_ids():
    cemetery = Cemetery(6000)
    cemetery.founders(cemetery.ancestral, 41)
    cemetery.child(0, 1)
    known = cemetery.genotypes(missing=0.2).take(samples=slice(40))
    # Second libraries of P7 and P3, a stranger, and a child of P0.
    queries = cemetery.genotypes(missing=0.2).take(samples=np.array([7, 3, 40, 41]))
    queries = replace(queries, ids=np.array(["new", "P3", "P5", "child"], dtype=object))
    found = recognise_people(queries, known)
    assert found.itself.tolist() == found.held_out.tolist() == [7, 3, -1, -1]
    alone = [recognise_people(queries.take(samples=np.array([row])), known).itself[0] for row in range(4)]
    assert alone == found.itself.tolist()
