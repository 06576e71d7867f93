import pytest

from stegun import _core


@pytest.fixture(params=_core.simd_levels())
def simd_level(request):
    """A function that moves to each level in turn."""
    before = _core.simd_level()
    yield lambda: _core.set_simd_level(request.param)
    _core.set_simd_level(before)


@pytest.fixture
def each_level(simd_level):
    simd_level()
