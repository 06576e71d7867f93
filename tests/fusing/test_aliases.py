"""A write under another name never reaches a value that was computed before it."""

import functools
import types
import weakref

import numpy as np
import pytest
from agreement import assert_same

import stegun


class Slotted:
    __slots__ = ("array",)

    def clear(self):
        self.array[...] = 0


def through_slots(array):
    holder = Slotted()
    holder.array = array[::-1]
    return holder.clear


def through_a_class(array):
    kind = type("Kind", (), {"array": array})
    return lambda: kind.array.fill(0)


def through_a_module(array):
    module = types.ModuleType("state")
    exec("def clear(): TABLE['deep'][0].values[:] = 0", vars(module))
    module.TABLE = {"deep": [types.SimpleNamespace(values=array)]}
    return lambda: module.clear()


def through_a_generator(array):
    def steps():
        array[:] = 0
        yield

    return steps().__next__


def through_a_haystack(array):
    haystack = [[[]] for _ in range(10_000)] + [array]
    return lambda: haystack[-1].fill(0)


ROUTES = [
    through_slots,
    through_a_class,
    through_a_module,
    through_a_generator,
    through_a_haystack,
    lambda array: lambda target=array: target.fill(0),
    lambda array: functools.partial(np.copyto, array, 0),
    lambda array: functools.partial(np.ma.array(array).fill, 0),
    lambda array: functools.partial(lambda found: found().fill(0), weakref.ref(array)),
    lambda array: lambda flat=array.flat: flat.__setitem__(slice(None), 0),
    lambda array: functools.partial(lambda memory: np.asarray(memory).fill(0), memoryview(array)),
]


@pytest.mark.parametrize("size", [3, 5000])
@pytest.mark.parametrize("route", ROUTES)
def test_an_argument_is_written_under_another_name(route, size):
    x = np.ones(size)
    clear = route(x)

    def function(x):
        before = x * 2
        clear()
        return before, x + 1

    assert_same(stegun.fuse(function, strict=True)(x), (np.full(size, 2.0), np.ones(size)))


def test_an_argument_with_no_other_name_is_read_in_place():
    fused, x = stegun.fuse(lambda x: x.sum(), strict=True), np.broadcast_to(np.ones(1), 2**26)
    assert fused(x) == 2**26 and "broadcast" not in fused.explain(x)


@pytest.mark.parametrize("size", [3, 5000])
@pytest.mark.parametrize(
    "read_only",
    [
        lambda array: np.lib.stride_tricks.sliding_window_view(array, 1)[:, 0],
        lambda array: np.broadcast_to(array, array.shape),
        lambda array: np.frombuffer(memoryview(array).toreadonly()),
    ],
)
def test_a_read_only_view_of_writable_memory_is_read_when_it_is_used(read_only, size):
    def function(x):
        signal = np.arange(float(size))
        product = x * read_only(signal)
        signal += 10
        return product

    assert_same(stegun.fuse(function)(np.ones(size)), np.arange(float(size)))


@pytest.mark.parametrize("size", [3, 5000])
@pytest.mark.parametrize(
    "overwrite",
    [lambda it: it.fill(7), lambda it: np.put(it, [0], 7), lambda it: np.asarray(memoryview(it)).fill(7)],
)
def test_a_gradient_reads_data_as_it_was(overwrite, size):
    def loss(w, data):
        first = (w * data).sum()
        overwrite(data)
        return first + (w * data).sum()

    after = np.ones(size)
    overwrite(after)
    assert_same(stegun.grad(loss)(np.ones(size), np.ones(size)), 1 + after)
