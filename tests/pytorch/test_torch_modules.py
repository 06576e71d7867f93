"""`fuse` on modules, and stegun under PyTorch's compiler and exporter."""

import copy
import pickle

import pytest
import torch
from torch import nn
from torch.testing import assert_close

import stegun
import stegun.torch as st


class Gate(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.linspace(1, 2, 3))
        self.register_buffer("shift", torch.ones(3))

    def forward(self, x):
        return (x * self.weight + self.shift).erf() * (2 if self.training else 3)


def test_a_fused_module_is_the_same_module():
    plain, x = Gate(), torch.ones(3)
    model = nn.Sequential(stegun.fuse(plain, strict=True))
    assert isinstance(model[0], Gate) and next(model.parameters()) is plain.weight
    assert list(model.state_dict()) == ["0.weight", "0.shift"]
    assert len(model[0].explain(x).stages) == 1 and not model[0].explain(x).breaks
    model.eval().double().load_state_dict({"0.weight": x / 2, "0.shift": x / 4})
    assert not plain.training
    assert_close(model(x), plain(x))
    assert_close(*(torch.autograd.grad(it(x).sum(), plain.weight) for it in (model, plain)))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it)), stegun.fuse])
def test_a_copy_of_a_fused_module_is_fused(duplicate):
    fused, x = stegun.fuse(Gate()), torch.ones(3)
    twin = duplicate(fused)
    assert (twin.weight is fused.weight) == (duplicate is stegun.fuse)
    assert twin.explain(x).stages and torch.equal(twin(x), fused(x))


def test_a_module_with_its_own_forward_is_refused():
    module = Gate()
    module.forward = torch.exp
    with pytest.raises(TypeError, match=r"fuse `module\.forward`"):
        stegun.fuse(module)


class Decorated(Gate):
    @stegun.fuse
    def forward(self, x):
        return st.xlogy(self.weight, st.softmax(x, -1))


@pytest.mark.parametrize("make", [Decorated, lambda: stegun.fuse(Gate())])
@pytest.mark.parametrize("is_strict", [False, True])
def test_export_with_a_dynamic_batch(make, is_strict):
    module, batch = make(), {"x": {0: torch.export.Dim("batch")}}
    exported = torch.export.export(
        module, (torch.rand(8, 3),), dynamic_shapes=batch, strict=is_strict
    ).module()
    for x in (torch.rand(3, 3), torch.rand(5, 3)):
        assert_close(exported(x), module(x))


TRANSFORMS = {
    "jvp": lambda f: lambda x: torch.func.jvp(f, (x,), (torch.ones_like(x),))[1],
    "grad": lambda f: torch.func.grad(lambda x: f(x).sum()),
    "hessian": lambda f: torch.func.hessian(lambda x: f(x).sum()),
}


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_derivatives_under_the_compiler(transform):
    torch.compiler.reset()
    x = torch.tensor([0.25, 1.5])
    compiled = torch.compile(transform(st.erfcx), backend="aot_eager", fullgraph=True)
    assert_close(compiled(x), transform(torch.special.erfcx)(x))


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_the_operator_of_an_exported_program_has_every_derivative(transform):
    x = torch.tensor([0.25, 1.5])
    got = transform(lambda x: torch.ops.stegun.apply("erf", [x], x.dtype, []))(x)
    assert_close(got, transform(torch.erf)(x))
