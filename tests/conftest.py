import os
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")  # Test processes run side by side.

import numpy as np
import pytest
from hypothesis import settings

from tests.images import ROOT

settings.register_profile("quick", max_examples=20, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real():
    """The folder of real data, which is no part of the project."""
    folder = Path(os.environ.get("HEATPRINT_DATA", ROOT / "../shared/data")).resolve()
    if not folder.is_dir():
        pytest.skip("no real data: set HEATPRINT_DATA")
    return folder


@pytest.fixture
def rng():
    return np.random.default_rng(0)
