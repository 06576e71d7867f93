"""What the op table states about other libraries' names, and about ops of several results."""

import numpy as np
import pytest
import scipy.special
import torch
from test_ops import assert_same_bits, hard_inputs

import stegun.torch
from stegun import _core, special
from stegun.torch._elementwise import from_table
from tools.accuracy import table

OPS = {op.name: op for op in _core.ops()}
JOINT = [op.name for op in OPS.values() if op.parts]


def names_in(library):
    return [(op.name, name) for op in OPS.values() for name in getattr(op, library)]


def arguments(op):
    """Values that tell the parameters apart, in and out of the domain, as floats if the op takes them."""
    rng = np.random.default_rng(0)
    is_float = any(types.startswith("d") for types in _core.ufunc(op.name).types)
    ranges = {"multigammaln": (2, 9), "polygamma": (0.1, 9), "zeta": (1.1, 9)}
    # Past these, SciPy's domain is another.
    ranges |= dict.fromkeys(["ellipeinc", "ellipkinc", "hyp2f1"], (-1, 1)) | {"gdtrix": (0, 1.5)}
    low, high = ranges.get(op.name, (-1, 3))
    draw = (lambda: rng.uniform(low, high, 60)) if is_float else (lambda: rng.integers(0, 9, 60))
    args = [3 if kind == "order" else draw() for kind in op.kinds]
    if op.kinds[:2] in (["real"] * 2, ["complex"] * 2):
        args[1][::7] = args[0][::7]
    return args


def assert_agrees(name, theirs, rtol=1e-9):
    args = arguments(OPS[name])
    with np.errstate(all="ignore"):
        expected = np.asarray(theirs(*args))
    got = np.asarray(_core.ufunc(name)(*args))
    assert np.isfinite(got).any()
    np.testing.assert_allclose(got, expected, rtol=rtol, atol=rtol / 100, strict=True)


@pytest.mark.parametrize(("name", "theirs"), names_in("numpy"))
def test_numpys_names(name, theirs):
    assert_agrees(name, getattr(np._core.umath, theirs, None) or getattr(np, theirs))


@pytest.mark.parametrize(("name", "theirs"), names_in("scipy"))
def test_scipys_names(name, theirs):
    assert_agrees(name, getattr(scipy.special, theirs))
    assert getattr(special, theirs) is _core.ufunc(name) or name == "zeta"


@pytest.mark.parametrize(("name", "theirs"), names_in("torch"))
def test_pytorchs_names(name, theirs):
    # A method takes its tensor first, and a module has operators of its own.
    spaces = [] if theirs.startswith("__") else [torch, torch.special]
    spaces += [] if OPS[name].order == 0 else [torch.Tensor]
    functions = [getattr(space, theirs) for space in spaces if hasattr(space, theirs)]
    assert functions
    for function in functions:
        assert_agrees(
            name,
            lambda *args, f=function: f(*(x if isinstance(x, int) else torch.from_numpy(x) for x in args)),
            rtol=1e-5,
        )


def test_special_exports_what_the_table_says():
    for op in OPS.values():
        for name in (op.name, *op.aliases):
            assert (name in special.__all__) == (op.visibility == "special"), name
        assert op.visibility != "internal" or not (op.numpy or op.scipy or op.torch), op


def test_kinds():
    assert OPS["select"].kinds == ["condition", "complex", "complex"]
    assert OPS["polygamma"].kinds == ["order", "real"]
    assert OPS["expit"].kinds == ["complex"]


@pytest.mark.parametrize("dtype", [*table.FLOATS, "float16"])
@pytest.mark.parametrize("name", JOINT)
def test_several_results_have_the_bits_of_their_parts(name, dtype, simd_level):
    op, source = OPS[name], "float32" if dtype == "float16" else dtype
    # Any formula's points suit arithmetic.
    samples = [hard_inputs(part if part in table.formulas() else "power", source) for part in op.parts]
    with np.errstate(all="ignore"):
        args = [np.concatenate(arrays) for arrays in zip(*samples, strict=True)]
        args = [x if kind == "order" else x.astype(dtype) for x, kind in zip(args, op.kinds, strict=True)]
    expected = [_core.ufunc(part)(*args) for part in op.parts]
    simd_level()
    for got, want in zip(_core.ufunc(name)(*args), expected, strict=True):
        assert_same_bits(got, want, args)
    at = len(args) - 1 - (op.order == len(args) - 1)
    for shared in range(len(expected)):
        outs = tuple(args[at].copy() for _ in expected)
        _core.ufunc(name)(*args[:at], outs[shared], *args[at + 1 :], out=outs)
        for got, want in zip(outs, expected, strict=True):
            assert_same_bits(got, want, args)


def test_a_torch_function_of_several_results():
    x = torch.linspace(-3, 3, 7, dtype=torch.float64, requires_grad=True)
    results = stegun.torch.airy(x)
    np.testing.assert_array_equal(torch.stack(results).detach(), special.airy(x.detach().numpy()))
    assert torch.equal(*torch.autograd.grad(results[2].sum(), x), results[3])
    outs = tuple(x.detach().clone() for _ in results)
    assert all(map(torch.equal, stegun.torch.airy(outs[0], out=outs), results))
    with pytest.raises(TypeError, match="tuple of 4"):
        stegun.torch.airy(x, out=outs[0])


def test_a_torch_function_of_three_arguments():
    kaiser, position = from_table(OPS["kaiser"]), torch.arange(5.0, dtype=torch.float64)
    np.testing.assert_array_equal(kaiser(position, beta=3, last=4), special.kaiser_window(5, False, 3))
    for args, keywords in [((position, 4), {}), ((position, 4), {"last": 3}), ((position, 4, 3, 2), {})]:
        with pytest.raises(TypeError, match=r"kaiser takes the arguments \(position, last, beta\)"):
            kaiser(*args, **keywords)
