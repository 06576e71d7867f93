"""The sections on calls from other libraries and languages."""

from collections.abc import Mapping

from .tables import Rows, contest, table_of


def pytorch(rows: Rows) -> str:
    return f"""## Small tensors

Calls on 16 elements of f32, and training steps on 256 rows, which `benchmarks/pytorch.py` lists.
These show the fixed costs: `fuse` traces in Python at every call, which takes longer than PyTorch's dispatch.

{contest(rows, ["Call", "stegun, µs", "PyTorch eager, µs"], "stegun", "PyTorch", 1e-6)}"""


def neighbours(results: Mapping[str, Rows]) -> str:
    columns = (("numba", "numba"), ("numba", "SciPy"), ("jax", "stegun.jax"), ("jax", "ufunc"))
    body = ([name, *(results[part][name][who] for part, who in columns)] for name in results["numba"])
    return f"""## numba and JAX

Nanoseconds an element in f64, for x from 0 to 20. The numba loop makes 2^14 scalar calls, and
`stegun.jax` takes 10^6 elements. `benchmarks/neighbours.py` has the orders.

{table_of(["Function", "numba loop", "SciPy", "`stegun.jax`", "`stegun.special`"], body)}"""


def rust(rows: Rows) -> str:
    columns = {
        "slice": "Rust, slice",
        "scalar": "Rust, scalar",
        "libm": "`libm`",
        "statrs": "`statrs`",
        "c_scalar": "C, scalar",
        "c_libm": "C's math library",
    }
    body = ([f"`{name}`", *map(row.get, columns)] for name, row in rows.items())
    return f"""## Rust and C

Nanoseconds an element in f64, on the ranges in `crates/stegun-bench`.
The C functions are called through pointers.

{table_of(["Function", *columns.values()], body)}"""
