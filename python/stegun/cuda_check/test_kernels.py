"""Generated kernels give the CPU's bits."""

import pytest
import torch

from stegun import _core
from stegun._core import Expr
from stegun.cuda_check.cases import (
    COMPLEX,
    DTYPES,
    assert_same_bits,
    check,
    compute,
    is_checked,
    operand_dtypes,
    sample,
)
from stegun.fronts.torch.launch import cast

# No multiple of a packet or a block.
COUNT = 4099
FAMILIES = sorted({op.family for op in _core.ops()})


def batch(family, dtype):
    return [
        op
        for op in _core.ops()
        if op.family == family and is_checked(op, dtype) and operand_dtypes(op, dtype)
    ]


# A half type is cast around the f32 formula, so one family stands for all.
BATCHES = [
    (family, dtype) for family in FAMILIES for dtype in (torch.float32, torch.float64, torch.complex128)
]
BATCHES += [("arithmetic", dtype) for dtype in DTYPES]
BATCHES += [("logistic", dtype) for dtype in (torch.float16, torch.bfloat16, *COMPLEX)]
BATCHES = [it for it in dict.fromkeys(BATCHES) if batch(*it)]


@pytest.mark.parametrize(("family", "dtype"), BATCHES, ids=str)
def test_every_op(gpu, family, dtype):
    ops = batch(family, dtype)
    orders = torch.arange(COUNT, dtype=torch.float64) % 23 - 2
    orders[::41] = torch.tensor([0.5, 170, 1000, torch.nan]).repeat(25)

    def build(order, flag, *values):
        def operand(kind, name, value):
            return {"order": order, "condition": flag}.get(kind) or value.cast(name)

        return [Expr.apply(op.name, *map(operand, op.kinds, operand_dtypes(op, dtype), values)) for op in ops]

    values = [sample(dtype, COUNT, seed) for seed in (0, 1, 2, 4)]
    check(gpu, build, orders, sample(torch.bool, COUNT, 3), *values, names=[op.name for op in ops])


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_cast(gpu, dtype):
    check(gpu, lambda x: [cast(x, to) for to in DTYPES], sample(dtype, COUNT, 0), names=DTYPES)


def test_a_nan_keeps_its_sign_in_half_precision(gpu):
    def build(half, single):
        return [
            Expr.apply("signbit", it) for it in (half.cast("float32"), single.cast("float16").cast("float32"))
        ]

    half = torch.tensor([0x7E00, 0xFE00, 0xFC01], dtype=torch.uint16).view(torch.float16)
    check(
        gpu,
        build,
        half,
        torch.tensor([0x7FC00000, 0xFFC00000, 0xFFFFFFFF], dtype=torch.uint32).view(torch.float32),
    )


LAYOUTS = {
    "misaligned": lambda x: (x[1:1000], x[2:1001]),
    "strided": lambda x: (x[:900:3], x[5:305]),
    "transposed": lambda x: (x[:1200].view(30, 40).T, x[:1200].view(40, 30)),
    "outer": lambda x: (x[:37, None], x[:41]),
    "padded rows": lambda x: (x[:1200].view(30, 40)[:, :37], x[:37]),
    "five axes": lambda x: (x[:720].view(2, 3, 4, 5, 6).permute(4, 0, 2, 1, 3), x[:60].view(4, 3, 5)[:, :1]),
    "one element": lambda x: (x[:1], x[1:2]),
    "empty": lambda x: (x[:0].view(3, 0), x[:1]),
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(gpu, layout, dtype):
    check(gpu, lambda a, b: [Expr.apply("subtract", a, b)], *LAYOUTS[layout](sample(dtype, COUNT, 0)))


@pytest.mark.parametrize(
    ("shape", "axes"),
    [((1_000_003,), [0]), ((5, 70_001), [1]), ((70_001, 5), [0]), ((9, 50, 11), [0, 2]), ((0, 4), [0])],
)
def test_reductions(gpu, shape, axes):
    x = torch.randn(shape, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    counts = (1000 * x).long()

    def exact(x, counts):
        extremes = [it.reduce(name, axes, False) for name in ("min", "max") for it in (x, counts) if shape[0]]
        return [counts.reduce("sum", axes, False), *extremes]

    check(gpu, exact, x, counts)
    first, second = (
        gpu(lambda x: compute(lambda x: [x.reduce("sum", axes, False)], x), x.float() + 3)[0] for _ in "12"
    )
    assert_same_bits(first, second)
    torch.testing.assert_close(first, (x.float() + 3).double().sum(axes).float(), rtol=2**-23, atol=0)


def test_sums_along_different_axes_beside_elements(gpu):
    def build(x):
        square = Expr.apply("square", x)
        return [square, square.reduce("sum", [0], False), square.reduce("sum", [1], True)]

    check(gpu, build, torch.arange(301 * 203).view(301, 203))


def test_a_scatter_leaves_zeros(gpu):
    check(gpu, lambda x: [x.scatter([50], 3, [4])], torch.arange(1.0, 11.0))


def test_a_loop_over_elements_and_its_derivatives(gpu):
    count = 600

    def build(x):
        total = x.view([], 0, [])
        for index in range(count):
            near, far = x.view([], index, []), x.view([], index // 2, [])
            total = Expr.apply("add", total, Expr.apply("multiply", near, far))
        (first,) = _core.gradients([total], [x])
        return [total, first, *_core.gradients([Expr.apply("square", first)], [x])]

    check(gpu, build, torch.arange(count, dtype=torch.float64) % 7)


def test_updates_keep_what_is_still_to_be_read(gpu):
    def build(x):
        rows = Expr.apply("negative", x)
        first = rows.view([37], 0, [1])
        for row in range(1, 9):
            old, last = (rows.view([37], 37 * it, [1]) for it in (row, row // 2))
            rows = rows.update(37 * row, [1], Expr.apply("subtract", old, last))
        return [rows.update(0, [1], rows.view([37], 36, [-1])), first, x.update(5, [8], first)]

    check(gpu, build, sample(torch.int64, 9 * 37, 0))


def test_new_sizes_and_scalars_compile_nothing(gpu):
    def run(count, factor):
        scale = Expr.number(factor, "float32")
        check(gpu, lambda x: [Expr.apply("erf", Expr.apply("multiply", x, scale))], torch.rand(count))

    run(100, 0.3)
    before = _core.cuda_kernels_compiled()
    run(70_001, 1.7)
    assert _core.cuda_kernels_compiled() == before > 0


def test_indices_past_two_to_the_31(gpu):
    count = 2**31 + 1000

    def ends(row, column):
        (total,) = compute(lambda a, b: [Expr.apply("add", a, b)], column, row)
        (far,) = compute(lambda x: [Expr.apply("negative", x)], total.flatten()[count - 2000 : count])
        (largest,) = compute(lambda x: [x.reduce("max", [0], False)], total.flatten()[:count])
        return far, largest

    row, column = (torch.arange(2**16) % 7).to(torch.int8), torch.zeros(2**15 + 1, 1, dtype=torch.int8)
    column[-1] = 100
    far, largest = gpu(ends, row, column)
    assert torch.equal(far, -torch.cat([row[-1000:], row[:1000] + 100]))
    assert largest == 106
