import numpy as np
import pytest

from tests.ancestry.reference import simulate_admixed
from tps_galaxy import project, synthetic_genomes


def test_each_genome_is_a_diploid_of_its_own_component():
    components = simulate_admixed(1, snps=4000, k=3).components
    drawn = synthetic_genomes(components)
    assert drawn.groups.tolist() == [name for name in components.names for _ in range(15)]
    shares = project(drawn, components=components).shares
    assert shares == pytest.approx(np.repeat(np.eye(3), 15, axis=0), abs=0.12)
    expected = (2 * components.frequencies * (1 - components.frequencies)).mean()
    assert (drawn.unpacked() == 1).mean() == pytest.approx(expected, abs=0.005)
