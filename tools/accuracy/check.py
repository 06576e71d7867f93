"""Measure ops against Arb: python -m tools.accuracy.check erf,erfc

Truths are cached under build/, so a rerun costs no Arb time. Exits 1 if an op is over its bound.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import stegun
from stegun import _core
from tools.truth import COMPLEX_TRUTHS, TRUTHS

from . import cache, table
from .judge import Verdict, judge


def _gradient(ufunc: Callable[..., Any], index: int) -> Callable[..., np.ndarray]:
    return stegun.grad(lambda *args: ufunc(*args), argnums=index)


def verdicts(name: str, dtype: str, options: argparse.Namespace) -> Iterator[tuple[str, Verdict, float]]:
    """(label, verdict, bound) of an op, or of each of its gradients."""
    op, ufunc = table.ops()[name], _core.ufunc(name)
    function, index = table.subject(name, dtype)
    slopes = options.slopes or index is not None
    args, value, slope = cache.reference(function, dtype, options.points, options.seed, options.range, slopes)
    if options.slopes and index is None:
        for argument, truth in slope.items():
            verdict = judge(args, _gradient(ufunc, argument)(*args), truth)
            yield f"d {name}/d {op.params[argument]}", verdict, table.gradient_bound(name)
    else:
        yield (
            name,
            judge(args, ufunc(*args), value if index is None else slope[index]),
            table.bound(name, dtype),
        )


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.accuracy.check", description=__doc__)
    parser._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # argparse takes -1e9 for an option
    parser.add_argument("ops", type=lambda text: text.split(","), help="ops or slope kernels, with commas")
    parser.add_argument("--points", type=int, default=4000)
    parser.add_argument("--dtype", choices=[*table.FLOATS, *table.COMPLEXES])
    parser.add_argument(
        "--range", type=float, nargs=2, metavar=("LO", "HI"), help="of the first real argument"
    )
    parser.add_argument("--slopes", action="store_true", help="judge stegun.grad of each op")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.points < 1 or (options.range and not options.range[0] <= options.range[1]):
        parser.error("--points must be positive, and --range in increasing order")
    for name in options.ops:
        if name not in table.ops():
            parser.error(f"{name} is not in the op table")
        if table.subject(name)[0] not in TRUTHS.keys() | COMPLEX_TRUTHS.keys():
            parser.error(f"{name} has no truth")
        if options.dtype in table.COMPLEXES and not table.ops()[name].has_complex:
            parser.error(f"{name} takes no complex input")
    return options


def main() -> None:
    options, failed = _parse(), False
    for name in options.ops:
        every = table.FLOATS if options.range or options.slopes else table.dtypes(name)
        for dtype in [options.dtype] if options.dtype else every:
            for label, verdict, bound in verdicts(name, dtype, options):
                failed |= not verdict.within(bound)
                print("ok  " if verdict.within(bound) else "FAIL", label, dtype, verdict, flush=True)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
