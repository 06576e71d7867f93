"""Random programs give the same results, writes and errors fused as plain. STEGUN_PROGRAMS sets how many."""

import os
import warnings

import numpy as np
import pytest
from programs import ERRORS, build, generate, make_arguments

import stegun

COUNT, BATCHES = int(os.environ.get("STEGUN_PROGRAMS", 500)), 10


def outcome(source, seed, wrap):
    function, captured = build(source)
    arguments = make_arguments(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            results = wrap(function)(*arguments)
        except ERRORS as error:
            return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return [*results, *arguments, captured]


def check(seed):
    source = generate(seed)
    got, expected = outcome(source, seed, stegun.fuse), outcome(source, seed, lambda function: function)
    context = f"seed {seed}\n{source}"
    if isinstance(expected, type) or isinstance(got, type):
        assert got is expected, context
        return
    for position, (a, b) in enumerate(zip(got, expected, strict=True)):
        assert type(a) is type(b), f"value {position}, {context}"
        np.testing.assert_array_equal(a, b, f"value {position}, {context}", strict=True)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_random_programs(batch):
    for seed in range(batch, COUNT, BATCHES):
        check(seed)
