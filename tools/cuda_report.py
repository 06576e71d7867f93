"""Compiles every op with the real NVRTC, which needs no GPU, and reports registers and spills.

python -m tools.cuda_report [name ...] compiles only the kernels whose names start with one of those.
"""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import torch

from stegun import _core
from stegun._core import Expr
from stegun.core import cuda
from stegun.core.views import dense_strides
from stegun.cuda_check.cases import COMPLEX, DTYPES, is_checked, operand_dtypes
from stegun.fronts.torch.launch import NAMES

ARCHITECTURES = (80, 90)
SHAPE = (1000,)
DISTINCT = (torch.bool, torch.int64, torch.float32, torch.float64, *COMPLEX)


@dataclass(frozen=True)
class Usage:
    registers: int
    spilled_bytes: int


def placeholder(dtype: str, shape: tuple[int, ...]) -> Expr:
    return Expr.reading_at(None, 0, dtype, shape, dense_strides(shape))


def applied(op: _core.Op, dtypes: list[str]) -> Expr:
    return Expr.apply(op.name, *(placeholder(dtype, SHAPE) for dtype in dtypes))


def kernels() -> dict[str, list[Expr]]:
    """Each op at each dtype with code of its own, and one op for the dtypes that only convert or resize."""
    found: dict[str, list[Expr]] = {}
    for dtype in DTYPES:
        for op in _core.ops():
            is_distinct = dtype in DISTINCT or op.name in ("add", "erf", "spacing")
            if is_distinct and is_checked(op, dtype) and (dtypes := operand_dtypes(op, dtype)):
                found[f"{op.name} {NAMES[dtype]}"] = [applied(op, dtypes)]
    for dtype in (torch.bool, torch.int64, torch.float32):
        x = placeholder(NAMES[dtype], (300, 200))
        found[f"reductions {NAMES[dtype]}"] = [
            x.reduce(name, [axis], False) for name in ("sum", "min", "max") for axis in (0, 1)
        ]
    x, at = placeholder("float64", SHAPE).variable(), placeholder("int64", SHAPE)
    scans = [_core.scan(name, x, 0) for name in ("sum", "product", "max")]
    found["gathers, scans and their gradients"] = _core.gradients([*scans, _core.gather(x, at)], [x])
    found["accumulation"] = [_core.accumulate(name, [9], at, _core.iota(*SHAPE)) for name in ("sum", "min")]
    return found


def usage(nodes: list[Expr], architecture: int) -> Usage:
    report = "".join(_core.cuda_compile(nodes, architecture))
    registers = max(map(int, re.findall(r"Used (\d+) registers", report)))
    return Usage(registers, max(map(int, re.findall(r"(\d+) bytes spill stores", report))))


def main() -> None:
    cuda.offer_compilers()
    named = {name: it for name, it in kernels().items() if name.startswith(tuple(sys.argv[1:]) or "")}
    must_fit = {f"{op.name} float32" for op in _core.ops() if len(op.params) == 1}
    print(f"{'registers / bytes spilled':44}" + "".join(f"{f'sm_{it}':>12}" for it in ARCHITECTURES))
    spilling = []
    with ThreadPoolExecutor(_core.get_num_threads()) as pool:
        rows = pool.map(lambda nodes: [usage(nodes, it) for it in ARCHITECTURES], named.values())
        for name, row in zip(named, rows, strict=True):
            print(f"{name:44}" + "".join(f"{it.registers:8} /{it.spilled_bytes:2}" for it in row), flush=True)
            if any(it.spilled_bytes for it in row):
                spilling.append(name)
    print(
        f"{len(named)} kernels compiled for each architecture. These spill: {', '.join(spilling) or 'none'}."
    )
    if must_fit.intersection(spilling):
        sys.exit("A one-argument f32 kernel spills.")


if __name__ == "__main__":
    main()
