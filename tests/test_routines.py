"""The derivatives of routines, which come from dual numbers or from identities."""

import itertools

import numpy as np
import pytest
from test_derivatives import derivative

from tools.accuracy import table
from tools.accuracy.judge import judge
from tools.truth import TRUTHS, references

ROUTINES = [
    name for name, op in table.ops().items() if op.is_routine and op.has_real and op.visibility != "internal"
]


@pytest.mark.parametrize("dtype", table.FLOATS)
@pytest.mark.parametrize("name", ROUTINES)
def test_every_real_argument_has_a_gradient_within_bound(name, dtype):
    args, value, slopes = references.committed(name, dtype)
    assert list(slopes) == [index for index, kind in enumerate(table.ops()[name].kinds) if kind != "order"]
    # An identity is built from the rounded value, which must have its digits.
    is_normal = value["shift"] > np.finfo(dtype).minexp
    for index, truth in slopes.items():
        kept = [array[is_normal] for array in args]
        verdict = judge(kept, derivative(name, [index])(*kept), truth[is_normal])
        assert verdict.within(table.gradient_bound(name)), f"in argument {index}: {verdict}"


@pytest.mark.parametrize("name", ROUTINES)
def test_second_derivatives_follow_the_first_or_raise(name):
    args, step = table.everyday(name), 1e-6
    assert len(args[0])
    for first, second in itertools.product(TRUTHS[name].real_arguments, repeat=2):
        try:
            got = derivative(name, [first, second])(*args)
        except NotImplementedError as error:
            assert "cannot be differentiated" in str(error) and name.startswith(table.ONCE_IN_PARAMETERS)
            continue
        up, down = (
            derivative(name, [first])(*args[:second], args[second] + it, *args[second + 1 :])
            for it in (step, -step)
        )
        slack = 1e-5 * abs(got) + 1e-7 * abs(up) + 1e-300
        assert (abs(got - (up - down) / (2 * step)) <= slack).all(), (first, second, args, got)
