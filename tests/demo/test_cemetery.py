from tps_galaxy import simulate_transect
from tps_galaxy.demo.cemetery import PERIODS_BP, simulate_cemetery
from tps_galaxy.kinship.relatives import find_relatives


def test_its_families_are_in_its_genotypes():
    cemetery = simulate_cemetery(simulate_transect(60, snps=20_000, northern_bp=PERIODS_BP))
    pairs = find_relatives(cemetery.genotypes, threads=1).table.query("degree == 'first'")
    found = {(int(pair.id1[-2:]), int(pair.id2[-2:])) for pair in pairs.itertuples()}
    early, late = {(1, 3), (2, 3), (1, 4), (2, 4), (3, 4), (3, 5)}, {(10, 12), (10, 13), (11, 12), (11, 13)}
    assert found == early | late | {(12, 13), (15, 16)}
