"""Comparing a fused function with the function itself."""

import copy

import numpy as np

import stegun

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(2, 6, 5))
P = RNG.uniform(0.05, 0.95, (6, 5))


def assert_same(got, expected, width=8):
    """Equal in structure, type, dtype and shape, and in value up to rounding to `width` bytes."""
    assert type(got) is type(expected)
    if isinstance(expected, dict):
        assert_same(list(got.items()), list(expected.items()), width)
    elif isinstance(expected, tuple | list):
        for a, b in zip(got, expected, strict=True):
            assert_same(a, b, width)
    elif isinstance(expected, np.ndarray | np.generic | float) and np.result_type(expected).kind in "fc":
        expected = np.asarray(expected)
        tolerance = {2: 4e-3, 4: 1e-4}.get(min(expected.real.dtype.itemsize, width), 1e-11)
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance * scale / 10, strict=True)
    else:
        np.testing.assert_array_equal(got, expected, strict=True)


def agrees(function, *args, strict=True):
    """Checks the results, and what the call leaves in its arguments."""
    ours, theirs = copy.deepcopy(args), copy.deepcopy(args)
    width = min((it.itemsize for it in map(np.asarray, args) if it.dtype.kind == "f"), default=8)
    with np.errstate(all="ignore"):
        assert_same(stegun.fuse(function, strict=strict)(*ours), function(*theirs), width)
    assert_same(ours, theirs)
