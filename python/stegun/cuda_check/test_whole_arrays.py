"""Gathers, accumulation by index and scans, beside the CPU."""

import math

import pytest
import torch

from stegun import _core
from stegun._core import Expr
from stegun.cuda_check.cases import assert_same_bits, check, compute, sample


def positions(count, length, seed=0):
    """Some are outside the array."""
    return torch.randint(-2, length + 2, (count,), generator=torch.Generator().manual_seed(seed))


def test_gathers(gpu):
    tables = [sample(it, 301, 0) for it in (torch.bool, torch.bfloat16, torch.float32, torch.complex128)]

    def build(at, *tables):
        return [_core.gather(table, at + _core.iota(3)) for table in tables]

    check(gpu, build, positions(1001, 301)[:, None], *tables, tables[2][::2], tables[2][:0])


@pytest.mark.parametrize("length", [3, 5000])
def test_accumulation_of_integers(gpu, length):
    def build(at, counts, flags):
        kinds = [("sum", counts), ("min", counts), ("max", counts.cast("uint64")), ("min", flags)]
        return [_core.accumulate(name, [length], at, values) for name, values in kinds]

    check(gpu, build, positions(4099, length), sample(torch.int64, 4099, 1), sample(torch.bool, 4099, 2))


def sums_at(length):
    return lambda at, terms: compute(lambda *nodes: [_core.accumulate("sum", [length], *nodes)], at, terms)[0]


@pytest.mark.parametrize("length", [2, 3000])
@pytest.mark.parametrize("scale", [1e-310, 1.0, 1e300])
def test_a_sum_by_index_is_correctly_rounded_in_any_order(gpu, length, scale):
    generator = torch.Generator().manual_seed(0)
    at, terms = (
        positions(6000, length),
        scale * torch.randn(6000, generator=generator, dtype=torch.float64) ** 3,
    )
    want = torch.tensor([math.fsum(terms[at == it].tolist()) for it in range(length)], dtype=torch.float64)
    for order in (torch.arange(6000), torch.randperm(6000, generator=generator)):
        assert_same_bits(gpu(sums_at(length), at[order], terms[order]), want)


def test_sums_by_index_at_the_edges(gpu):
    inf, big = math.inf, 1.7e308
    pairs = [(inf, 1), (-inf, -inf), (inf, -inf), (math.nan, 1), (inf, math.nan), (big, big), (big, -big)]
    pairs += [(-0.0, -0.0), (5e-324, 5e-324), (1, -(2.0**-53)), (-1e-300, 1e300)]
    terms = torch.tensor(pairs, dtype=torch.float64)
    at = torch.arange(len(pairs))[:, None].expand(-1, 2)
    assert_same_bits(gpu(sums_at(len(pairs) + 1), at, terms), sums_at(len(pairs) + 1)(at, terms))


@pytest.mark.parametrize(
    ("shape", "axis"), [((70_001,), 0), ((3, 1000, 5), 1), ((66_000, 19), 1), ((1,), 0), ((0, 4), 1)]
)
def test_scans_and_their_derivatives(gpu, shape, axis):
    """Every value is a small integer or a power of two, so that the order of the work does not show."""
    generator = torch.Generator().manual_seed(0)
    counts = torch.randint(-9, 10, shape, generator=generator)
    signs = torch.where(counts < 0, -1.0, 1.0).double()
    signs.view(-1)[60_000::1000] = 0

    def build(counts, signs):
        signs, weights = signs.variable(), counts.cast("float64")
        products = _core.scan("product", signs, axis)
        turns = _core.scan("sum", Expr.apply("from_parts", signs, weights), axis)
        # Adding 0 hides the sign of a zero.
        slope = _core.gradients([products * weights], [signs])[0] + 0.0
        return [
            _core.scan("sum", counts, axis),
            _core.scan("max", weights * signs, axis),
            products,
            turns,
            slope,
        ]

    check(gpu, build, counts, signs)
