"""Random programs give the same results, layouts, aliases, writes and errors fused as plain.

STEGUN_PROGRAMS sets how many there are of each kind, and STEGUN_SEED the first seed.
"""

import os
from itertools import combinations

import gradient_programs
import labelled_programs
import numpy as np
import numpy_programs
import pandas as pd
import pytest
import xarray as xr

import stegun
from stegun.core.trees import leaves
from stegun.core.views import order_of

COUNT, FIRST = int(os.environ.get("STEGUN_PROGRAMS", 400)), int(os.environ.get("STEGUN_SEED", 0))
BATCHES = 4


def observed(grammar, source, seed, wrap):
    result, arguments, scope = grammar.run(source, seed, wrap)
    return list(leaves([result, arguments, vars(scope["STATE"]), scope.get("CAPTURED"), scope.get("KEPT")]))


def assert_same(got, expected):
    assert type(got) is type(expected)
    if isinstance(expected, pd.Series):
        pd.testing.assert_series_equal(got, expected, check_exact=True)
    elif isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(got, expected, check_exact=True)
    elif isinstance(expected, xr.DataArray):
        xr.testing.assert_identical(got, expected)
        assert got.dtype == expected.dtype
    elif isinstance(expected, np.ndarray | np.generic):
        np.testing.assert_array_equal(got, expected, strict=True)
    else:
        assert got == expected
    assert getattr(got, "attrs", None) == getattr(expected, "attrs", None)


def layout(array):
    order = order_of(array.shape, array.strides) if array.size else None
    return order, array.flags.c_contiguous, array.flags.f_contiguous, array.flags.writeable


def aliases(values):
    arrays = [(at, it) for at, it in enumerate(values) if hasattr(it, "shape") and not np.isscalar(it)]
    return [
        (first, second, a is b)
        for (first, a), (second, b) in combinations(arrays, 2)
        if a is b or (type(a) is type(b) is np.ndarray and np.shares_memory(a, b))
    ]


def compare(grammar, source, seed, is_strict):
    got = observed(grammar, source, seed, stegun.fuse(strict=is_strict))
    expected = observed(grammar, source, seed, lambda function: function)
    assert len(got) == len(expected), (got[0], expected[0])
    for position, (a, b) in enumerate(zip(got, expected, strict=True)):
        try:
            assert_same(a, b)
            assert type(b) is not np.ndarray or layout(a) == layout(b)
        except AssertionError as error:
            error.add_note(f"value {position}")
            raise
    assert aliases(got) == aliases(expected)


def compare_gradient(grammar, source, seed, is_strict):
    source = source.replace("):\n", "):\n    w = w * 1\n", 1)
    direction = np.random.default_rng(seed).integers(-2, 3, grammar.setting(seed)[0]["w"].shape)

    def stepped(function):
        return lambda w, *data: function(
            w + 2.0**-300 * 1j * np.array(direction, order="F" if np.isfortran(w) else "C"), *data
        )

    (values, slope), data, _ = grammar.run(source, seed, stegun.value_and_grad)
    expected, expected_data, _ = grammar.run(source, seed, stepped)
    for a, b in zip([*values, *data], [*expected, *expected_data], strict=True):
        np.testing.assert_allclose(a, np.real(b), rtol=1e-12, atol=1e-12)
    along = sum(np.sum(np.imag(it)) for it in expected) * 2.0**300
    np.testing.assert_allclose((slope * direction).sum(), along, atol=1e-12 * np.abs(slope).sum())


KINDS = {
    "numpy": (numpy_programs.ANY, compare, False),
    "numpy, strict": (numpy_programs.FUSIBLE, compare, True),
    "labelled": (labelled_programs.ANY, compare, False),
    "labelled, strict": (labelled_programs.FUSIBLE, compare, True),
    "gradient": (gradient_programs.ANY, compare_gradient, False),
}


@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize("kind", KINDS)
def test_random_programs(kind, batch):
    grammar, check, is_strict = KINDS[kind]
    for seed in range(FIRST + batch, FIRST + COUNT, BATCHES):
        source = grammar.generate(seed)
        try:
            check(grammar, source, seed, is_strict)
        except Exception as error:
            error.add_note(f"seed {seed}\n{source}")
            raise
