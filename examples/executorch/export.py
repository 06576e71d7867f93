"""Writes model.pte, a program that calls stegun's kernels. It needs the `executorch` package."""

from pathlib import Path

import torch
from executorch.exir import to_edge

SCHEMAS = {
    "clamp": "Tensor x, Scalar? min, Scalar? max",
    "logit": "Tensor x, float? eps",
    "ndtri": "Tensor x",
}
library = torch.library.Library("stegun", "FRAGMENT")
for name, parameters in SCHEMAS.items():
    library.define(f"{name}({parameters}) -> Tensor")
    library.define(f"{name}.out({parameters}, *, Tensor(a!) out) -> Tensor(a!)")
    library.impl(name, lambda x, *_: torch.empty_like(x), "Meta")


class Scores(torch.nn.Module):
    """The probit and the logit of up to 64 probabilities, kept away from 0 and 1."""

    def forward(self, p: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        ops = torch.ops.stegun
        return ops.ndtri(ops.clamp(p, 0.025, 0.975)), ops.logit(p, 0.1)


length = torch.export.Dim("length", max=64)
program = torch.export.export(Scores(), (torch.zeros(64),), dynamic_shapes=({0: length},))
Path(__file__).with_name("model.pte").write_bytes(to_edge(program).to_executorch().buffer)
