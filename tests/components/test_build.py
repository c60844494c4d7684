from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.components.worlds import TEMPORAL, simulate_world
from tps_galaxy.components.build import build_components
from tps_galaxy.errors import InputError
from tps_galaxy.genotypes.matrix import Genotypes
from tps_galaxy.genotypes.packing import MISSING
from tps_galaxy.genotypes.samples import Samples
from tps_galaxy.simulate import simulate_transect


@pytest.fixture(scope="module")
def world():
    return simulate_world("cline", sites=50, snps=1200)


def build(data, **settings):
    return build_components(data.genotypes, samples=data.samples, threads=1, **{"k_max": 5} | settings)


@pytest.mark.parametrize("geography", ["cline", "enclaves"])
def test_temporal_components_are_kept_oldest_first_and_geographic_ones_dropped(geography):
    world = simulate_world(geography)
    built = build(world, k=5)
    assert world.sources_of(built.components) == TEMPORAL
    outcomes = dict(zip(world.sources_of(built.swept.components), built.candidates["outcome"], strict=True))
    assert outcomes == dict.fromkeys(TEMPORAL, "kept") | {"west": "geographic", "east": "geographic"}
    peaks = np.array([9000, 5500, 2000])
    assert ((built.periods["oldest_bp"] > peaks) & (built.periods["youngest_bp"] < peaks)).all()


@pytest.mark.parametrize("ks", [{"k_max": 8}, {"k": 8}], ids=str)
def test_surplus_components_are_merged_or_dropped(world, ks):
    built = build(world, **ks)
    assert sorted(set(world.sources_of(built.components))) == sorted(TEMPORAL)
    assert len(built.components.names) <= 4
    assert (built.candidates["reason"] != "").all()


def test_frequencies_cover_all_snps_though_the_sweep_saw_few(world):
    built = build(world, sweep_snps=600, cohort_size=100)
    assert built.swept.components.frequencies.shape[0] == 600
    assert built.swept.shares.shape[0] == 100
    assert list(built.components.variants.snp) == list(world.genotypes.variants.snp)
    assert world.sources_of(built.components) == TEMPORAL


def test_neither_order_nor_threads_matter(world):
    order = np.random.default_rng(1).permutation(world.genotypes.n_samples)
    shuffled = build_components(
        world.genotypes.take(samples=order),
        samples=world.samples.take(order[::-1]),
        k=4,
        cohort_size=90,
        threads=2,
    )
    expected = build(world, k=4, cohort_size=90)
    np.testing.assert_array_equal(shuffled.components.frequencies, expected.components.frequencies)


def test_candidates_can_be_chosen_by_hand_across_fits(world):
    built = build(world, keep=["K4_4", "K3_1"])
    kept = built.candidates.query("outcome == 'kept'")
    assert dict(zip(kept["candidate"], kept["component"], strict=True)) == {"K3_1": "T1", "K4_4": "T2"}
    assert world.sources_of(built.components) == ["old", "young"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 3, "keep": ["K3_1", "K9_1"]}, "no candidate 'K9_1'"),
        ({"k": 3, "keep": ["K3_1"]}, "at least 2"),
        ({"k_min": 6}, "K must rise"),
    ],
)
def test_impossible_settings_are_refused(world, settings, message):
    with pytest.raises(InputError, match=message):
        build(world, **settings)


@pytest.mark.parametrize(("count", "snps", "years"), [(4, 3, 1000), (7, 200, 0), (40, 200, 5000)])
def test_small_placeless_noise_still_gives_two_components(count, snps, years):
    rng = np.random.default_rng(count)
    ids = [f"S{number}" for number in range(count)]
    variants = simulate_transect(1, snps=snps).genotypes.variants
    genotypes = Genotypes.from_calls(rng.integers(3, size=(snps, count)), ids=ids, variants=variants)
    samples = Samples(pd.DataFrame({"id": ids, "date_bp": 2000 + years * rng.random(count), "site": "one"}))
    frequencies = build_components(genotypes, samples=samples, threads=1).components.frequencies
    assert frequencies.shape[1] >= 2
    assert np.isfinite(frequencies).all()


def test_undated_and_empty_samples_shape_nothing(world):
    calls = world.genotypes.unpacked()
    calls[:, 0] = MISSING
    genotypes = Genotypes.from_calls(calls, ids=world.genotypes.ids, variants=world.genotypes.variants)
    samples = replace(world.samples, table=world.samples.table.drop(index=1))
    built = build(replace(world, genotypes=genotypes, samples=samples), k=3)
    rest = build(replace(world, genotypes=world.genotypes.take(samples=slice(2, None))), k=3)
    np.testing.assert_array_equal(built.components.frequencies, rest.components.frequencies)
    with pytest.raises(InputError, match="2 samples have both a sound date"):
        build(replace(world, samples=world.samples.take(slice(2))))
