"""Checks against real data, oracles and large simulations. See docs/validation/README.md."""

import os
from pathlib import Path

import pytest

from tests.conftest import tps  # noqa: F401


@pytest.fixture(scope="session")
def data():
    """The folder of real data."""
    folder = os.environ.get("TPS_VALIDATION_DATA")
    if not folder:
        pytest.skip("TPS_VALIDATION_DATA does not name the folder of real data")
    return Path(folder).resolve()
