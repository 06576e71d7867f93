"""The judge itself: it must see small errors, flushed subnormals and wrong classes."""

import numpy as np
import pytest

from tools.accuracy.judge import as_truth, judge
from tools.truth import references


def verdict(got, want):
    return judge([np.array([want])], np.array([got], np.float32), as_truth(np.array([want])))


@pytest.mark.parametrize(
    ("got", "want", "ulps"),
    [
        (1, 1 + 3 * 2.0**-23, 3),
        (1, 1 - 2.0**-25, 0.5),
        (0, 2.0**-147, 4),
        (np.inf, 1e300, 0),
        (np.nan, np.nan, 0),
    ],
)
def test_errors_are_ulps_of_the_truth(got, want, ulps):
    assert verdict(got, want).envelope[0] == ulps
    assert not verdict(got, want).wrong[0]


@pytest.mark.parametrize(
    ("got", "want"), [(np.nan, 1.0), (1, np.nan), (np.inf, 1e38), (3e38, 1e39), (0, -1e-60)]
)
def test_another_class_or_sign_of_zero_is_wrong(got, want):
    assert not verdict(got, want).within(np.inf)


def test_a_correctly_rounded_function_scores_half_an_ulp():
    (x,), truth, _ = references.committed("sqrt", "float64")
    with np.errstate(invalid="ignore"):
        root = np.sqrt(x)
    assert judge([x], root, truth).within(0.5)
    assert not judge([x], np.nextafter(root, 0), truth).within(1)
