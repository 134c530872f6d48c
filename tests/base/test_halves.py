import numpy as np
import pytest

from corefx._core.base.labels import widen_halves


@pytest.mark.kernel
def test_every_finite_half_float_widens_as_in_numpy():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    floats = np.empty(len(halves), dtype=np.float32)
    widen_halves(floats, halves.view(np.uint16))
    assert floats.tobytes() == halves.astype(np.float32).tobytes()
