import pytest

import mvsc_toolbox as mv


@pytest.fixture(autouse=True)
def fresh_stream():
    """Each test starts as MATLAB does."""
    mv.rng("default")
