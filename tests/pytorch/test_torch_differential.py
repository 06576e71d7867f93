"""Random programs give the same tensors and gradients fused as plain. STEGUN_PROGRAMS sets how many."""

import os
from functools import partial

import pytest
import torch
from torch_programs import generate

import stegun

COUNT, BATCHES = int(os.environ.get("STEGUN_PROGRAMS", 300)), 10


def facts(tensor, others):
    """All but the values. The stride of an axis with one element leads nowhere."""
    strides = [stride for length, stride in zip(tensor.shape, tensor.stride(), strict=True) if length > 1]
    return {
        "type": (type(tensor), tensor.dtype, tensor.shape, tensor.is_inference()),
        "strides": strides if tensor.numel() else None,
        "history": (tensor.requires_grad, tensor.is_leaf),
        "identity": [it is tensor for it in others],
        "aliases": [torch._C._is_alias_of(it, tensor) for it in others],
    }


def outcome(program, wrap):
    leaves, arguments, buffer = program.inputs()
    scope = program.scope(buffer, wrap)
    exec(program.source, scope)
    results = wrap(scope["program"])(*arguments) + scope["kept"]
    tensors = [*results, *leaves, buffer]
    described, values = (
        [facts(it, tensors) for it in tensors],
        {"values": [it.detach().clone() for it in tensors]},
    )
    buffer.data.add_(5)

    # Each result goes backward alone, to the leaves and to the other results.
    varying, generator = [it for it in tensors if it.requires_grad], torch.Generator().manual_seed(0)
    for at, result in enumerate(results):
        if result.requires_grad:
            weights = torch.randint(1, 4, result.shape, generator=generator).to(result.dtype)
            # Which second derivatives pass a hook depends on whether a node saves its input or its result.
            is_last = result is results[-1] and "register_hook" not in program.source
            slopes = torch.autograd.grad(result, varying, weights, True, is_last, allow_unused=True)
            values[f"gradients of {at}"] = slopes
            if is_last:
                total = sum((it * it).sum() for it in (result, *slopes) if it is not None)
                roots = [it for it in leaves if it.requires_grad]
                values["second gradients"] = torch.autograd.grad(
                    total, roots, None, True, materialize_grads=True
                )
    return described, values


def check(seed):
    program = generate(seed)
    try:
        expected = outcome(program, lambda function: function)
        got = outcome(program, partial(stegun.fuse, strict=program.is_whole))
        for at, (ours, theirs) in enumerate(zip(got[0], expected[0], strict=True)):
            for name in theirs:
                assert ours[name] == theirs[name], f"{name} of tensor {at}: {ours[name]} for {theirs[name]}"
        tolerance = 1e-5 if program.is_exact else 1e-8
        torch.testing.assert_close(got[1], expected[1], rtol=tolerance, atol=tolerance)
    except Exception as error:
        error.add_note(f"seed {seed}\n{program.source}")
        raise


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("batch", range(BATCHES))
def test_random_programs(batch):
    for seed in range(batch, COUNT, BATCHES):
        check(seed)
