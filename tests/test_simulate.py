import numpy as np

from tps_galaxy import simulate_transect
from tps_galaxy.genotypes.packing import MISSING


def test_the_seed_decides_everything():
    first, again, other = (
        simulate_transect(30, snps=100, seed=seed).genotypes.packed() for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_ancient_calls_are_pseudo_haploid_and_modern_ones_complete():
    calls = simulate_transect(30, snps=2000, moderns=5, missing=(0.4, 0.6)).genotypes.unpacked()
    assert set(calls[:, :30].ravel()) == {0, 2, MISSING}
    assert set(calls[:, 30:].ravel()) == {0, 1, 2}
    assert abs((calls[:, :30] == MISSING).mean() - 0.5) < 0.05


def test_kin_are_alike_and_selected_snps_follow_time():
    data = simulate_transect(300, snps=4000, missing=(0, 0), selected_share=0.02)
    calls, families = data.genotypes.unpacked().astype(float), data.samples.text("family")
    calls -= calls.mean(axis=1, keepdims=True)
    likeness = np.diagonal(np.corrcoef(calls.T), 1)
    kin = (families[1:] == families[:-1]) & (families[1:] != "")
    assert likeness[kin].mean() > likeness[~kin].mean() + 0.15
    trend = np.abs(calls @ (data.true_date_bp - data.true_date_bp.mean()))
    assert trend[data.selected].mean() > 2 * trend[~data.selected].mean()
