"""Derivatives of `stegun.torch`, in every mode, for every op of the table."""

import numpy as np
import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.func import grad, hessian, jacfwd, jacrev, jvp, vmap
from torch.testing import assert_close

import stegun.torch as st
from stegun import _core
from tools.accuracy import table
from tools.accuracy.judge import judge
from tools.truth import references

OPS = [op for op in _core.ops() if op.name in st.__all__ and op.name in table.formulas() and op.has_real]
each_op = pytest.mark.parametrize("op", OPS, ids=lambda op: op.name)


def variable(*values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


def in_real_arguments(op):
    """The function of only its real arguments, and values of them that broadcast."""
    if op.is_routine:
        point = [torch.tensor(array[0]) for array in table.everyday(op.name)]
        reals = [at for at, kind in enumerate(op.kinds) if kind != "order"]

        def routine(*args):
            return getattr(st, op.name)(
                *(dict(enumerate(point)) | dict(zip(reals, args, strict=True))).values()
            )

        return routine, [point[at].requires_grad_() for at in reals]
    order = 0 if op.name == "lambertw" else 3

    def function(*args):
        return getattr(st, op.name)(
            *(args if op.order is None else (*args[: op.order], order, *args[op.order :]))
        )

    if op.name == "multigammaln":
        return function, [variable(1.3, 2.8)]
    two = [variable([1.4], [2.7]), variable(0.3, 0.8)]
    return function, two[-(len(op.params) - (op.order is not None)) :]


@each_op
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_derivatives_match_arb(op, dtype):
    args, value, slopes = references.committed(op.name, dtype)
    if op.is_routine:  # An identity is built from the rounded value, which must have its digits.
        is_normal = value["shift"] > np.finfo(dtype).minexp
        args, slopes = [it[is_normal] for it in args], {at: it[is_normal] for at, it in slopes.items()}
    assert len(slopes) == len(op.params) - op.kinds.count("order")
    tensors = [torch.tensor(np.asarray(arg), requires_grad=at in slopes) for at, arg in enumerate(args)]
    getattr(st, op.name)(*tensors).sum().backward()
    for at, truth in slopes.items():
        verdict = judge(args, tensors[at].grad.numpy(), truth)
        assert verdict.within(table.gradient_bound(op.name)), f"{op.params[at]}: {verdict}"


@each_op
def test_gradcheck_and_gradgradcheck(op):
    function, args = in_real_arguments(op)
    gradcheck(function, args, check_forward_ad=True, check_batched_grad=True)
    if op.name.startswith(table.ONCE_IN_PARAMETERS) and len(args) > 1:
        slopes = torch.autograd.grad(function(*args).sum(), args, create_graph=True)
        with pytest.raises(NotImplementedError, match="cannot be differentiated"):
            sum(slope.sum() for slope in slopes).backward()
        args[:-1] = [arg.detach() for arg in args[:-1]]
    gradgradcheck(function, args, check_fwd_over_rev=True)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: st.logit(x, 0.2),
        lambda x: st.clamp(x, 0.2, x.flip(0) + 0.05),
        lambda x: st.clamp(x, max=0.5),
        lambda x: st.round(x, decimals=1),
        lambda x: st.logsumexp(x, 0),
        lambda x: st.softmax(x, 0),
        lambda x: st.log_softmax(x, -1),
    ],
)
def test_the_other_functions(function):
    x = variable(0.1, 0.4, 0.9)
    gradcheck(function, [x], check_forward_ad=True)
    gradgradcheck(function, [x])
    assert_close(vmap(function)(torch.stack([x, x / 2])), torch.stack([function(x), function(x / 2)]))


def test_every_way_to_a_second_derivative_agrees():
    x = torch.tensor([-0.3, 1.2], dtype=torch.float64)

    def function(x):
        return st.erf(x).prod()

    expected = hessian(lambda x: torch.erf(x).prod())(x)
    for outer in (jacfwd, jacrev):
        for inner in (jacfwd, jacrev):
            assert_close(outer(inner(function))(x), expected)


def test_vmap_aligns_axes():
    a, x = torch.rand(2, 5, dtype=torch.float64) + 1, torch.rand(3, 1, dtype=torch.float64)
    assert_close(vmap(st.xlogy, (1, None))(a, x), vmap(torch.xlogy, (1, None))(a, x))
    assert_close(vmap(grad(lambda a: st.xlogy(a, x).sum()))(a), x.log().sum().expand(2, 5))


def test_slopes_in_the_tails_at_ties_and_in_unpicked_branches():
    x = torch.tensor([-1e5])
    assert_close(jvp(st.log_ndtr, (x,), (torch.ones(1),))[1], -x)
    assert grad(st.sinc)(torch.tensor(0.0)) == 0
    assert grad(lambda x: st.clamp(x, 1.0))(torch.tensor(1.0)) == 0.5
    assert grad(lambda x: torch.where(x < 1, st.ndtri(x), x))(torch.tensor(2.0)) == 1


@pytest.mark.parametrize(
    ("name", "pole", "mixed"), [("xlogy", 0, 1), ("xlog1py", -1, 1), ("rel_entr", 0, -1)]
)
def test_slopes_where_the_first_factor_is_zero(name, pole, mixed):
    slope, zero = grad(getattr(st, name), 1), torch.tensor(0.0)
    assert slope(zero, zero + pole) == slope(zero, zero + 3) == 0
    assert grad(slope)(zero, zero + pole + 2) == mixed / 2


def test_a_gradient_has_its_arguments_dtype():
    a, x = (
        torch.ones(2, dtype=torch.bfloat16, requires_grad=True),
        torch.tensor([[2.0], [3.0]], requires_grad=True),
    )
    st.xlogy(a, x).sum().backward()
    assert_close(a.grad, torch.full((2,), 6.0).log().bfloat16())
    assert_close(x.grad, 2 / x.detach())


@pytest.mark.parametrize(
    ("name", "shapes", "path"),
    [("erfcx", [(3, 2)], []), ("xlogy", [(3, 1), ()], []), ("xlogy", [(2,), (1,), (2,)], [1])],
)
def test_opcheck(name, shapes, path):
    tensors = [(torch.rand(shape[::-1]) + 1).t().detach().requires_grad_() for shape in shapes]
    torch.library.opcheck(torch.ops.stegun.apply.default, (name, tensors, torch.float32, path))


def test_compile_takes_a_whole_graph_of_any_size():
    def function(x, n):
        p = st.clamp(st.logit(st.ndtr(x), 1e-3), -2, 2.5)
        return st.logsumexp(
            st.hermite_polynomial_he(p, n) + st.gammainc(x.exp(), 2.0) + st.polygamma(1, x * x), 0
        )

    compiled = torch.compile(function, fullgraph=True, dynamic=True, backend="aot_eager")
    for size in (5, 9):
        x = torch.linspace(0.2, 3, size, requires_grad=True)
        got, expected = compiled(x, 3), function(x, 3)
        assert_close((got, *torch.autograd.grad(got, x)), (expected, *torch.autograd.grad(expected, x)))
