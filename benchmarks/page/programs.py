"""The sections on traced code."""

from collections.abc import Mapping
from pathlib import Path

from .. import plots
from ..timing import mean_ratio
from .tables import LEVELS, Rows, contest, levels_of, number, ratios_of, table_of


def formulas(rows: Rows, images: Path) -> str:
    best, *others = levels_of(rows)
    rivals = ("NumPy", "JAX", "torch.compile")
    ratios = {f"beside {rival}": ratios_of(rows, rival, best) for rival in rivals}
    plots.speed_ups(
        ratios, "stegun.fuse on unchanged code, beside NumPy/SciPy and ports", images / "formulas.png"
    )

    def table(time: str, columns: Mapping[str, tuple[str, str]]) -> str:
        body = [
            [f"`{name}`", row[time] * 1e3, *(ratios_of(rows, *pair).get(name) for pair in columns.values())]
            for name, row in rows.items()
        ]
        means = ["Geometric mean", "", *(mean_ratio(rows.values(), *pair) for pair in columns.values())]
        return table_of(["Workload", "ms", *columns], [*body, means])

    values = {rival: (rival, best) for rival in rivals}
    values |= {f"NumPy, over stegun on {LEVELS[level]}": ("NumPy", level) for level in others}
    values["Cost of a 16-element call, over NumPy's"] = ("small", "small NumPy")
    slopes = {
        "Cost over the fused value": ("gradient", best),
        "PyTorch eager": ("PyTorch gradient", "gradient"),
    }
    return f"""## Fused formulas

The functions of `benchmarks/workloads.py`, on about 2^20 elements of f64 with {LEVELS[best]}. The time is
the fused call's, tracing included. A rival's column is its time over that; `jax.jit` and `torch.compile` run
ports, and their compilation is left out.

{table(best, values)}

![Speed-up of each workload](images/formulas.png)

### Gradients

`value_and_grad` in every real argument, beside PyTorch's forward and backward passes. A blank is a workload
that PyTorch cannot differentiate.

{table("gradient", slopes)}"""


def scaling(results: Mapping[str, Rows], images: Path) -> str:
    sizes = results["sizes"]
    plots.by_size(sizes, images / "sizes.png")
    threads = (
        [f"`{it}`", row["1"] * 1e3, row["2"] * 1e3, row["1"] / row["2"]]
        for it, row in results["threads"].items()
    )
    return f"""## Sizes and threads

Nanoseconds an element on one thread, in f64, each call into a new array. The formula is
`log1p(exp(x)) * erfc(x / 2)`.

{table_of(["Elements", *sizes["1"]], ([f"{int(size):,}", *row.values()] for size, row in sizes.items()))}

![Time an element by size](images/sizes.png)

{table_of(["2^22 elements", "One thread, ms", "Two threads, ms", "Ratio"], threads)}"""


def published(rows: Rows, images: Path) -> str:
    ratios = {"fused": ratios_of(rows, "undecorated", "fused")}
    plots.speed_ups(ratios, "Published code, fused, beside itself undecorated", images / "published.png")
    return f"""## Published code

The calls of `benchmarks/published.py`, on 2^18 elements of f64, with the packages unchanged.

{contest(rows, ["Call", "Fused, ms", "Undecorated, ms"], "fused", "undecorated", 1e-3)}

![Speed-up of each published function](images/published.png)"""


def models(rows: Rows) -> str:
    firsts = {who: [1e3 * row[f"first {who}"] for row in rows.values()] for who in ("stegun", "JAX")}
    ours, theirs = (f"{number(min(it))} to {number(max(it))} ms" for it in firsts.values())
    return f"""## Models

The value and gradient of each loss in `benchmarks/losses.py`, under `stegun.jit` and, from the same source,
`jax.jit`. The first call, which is left out, takes {ours} in stegun and {theirs} in JAX.

{contest(rows, ["Model", "stegun, ms", "JAX, ms"], "stegun", "JAX", 1e-3)}"""


def arithmetic(sizes: Mapping[str, Rows], images: Path) -> str:
    pairs = [(rival, ours) for ours in ("fuse", "jit") for rival in ("NumPy", "numba")]
    body = (
        [f"{int(size):,}", *(mean_ratio(rows.values(), *pair) for pair in pairs)]
        for size, rows in sizes.items()
    )
    ratios = {f"{int(size):,} elements": ratios_of(sizes[size], "numba", "fuse") for size in list(sizes)[-2:]}
    plots.speed_ups(ratios, "Cheap arithmetic under fuse, beside numba.vectorize", images / "arithmetic.png")
    return f"""## Cheap arithmetic and small calls

The formulas of `benchmarks/arithmetic.py` have only sums, products, quotients and extremes. Each cell is the
geometric mean of the rival's time over stegun's, in f64. numba's compilation is left out.

{table_of(["Elements", *(f"`{ours}` beside {rival}" for rival, ours in pairs)], body)}

![Speed-up of each formula beside numba](images/arithmetic.png)"""


def plain(rows: Rows) -> str:
    return f"""## Lines with little to gain

Ordinary lines, most of them on 10^6 elements, which `benchmarks/plain.py` lists.

{contest(rows, ["Line", "Fused, µs", "NumPy, µs"], "fused", "NumPy", 1e-6)}"""
