"""The sections on single functions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import plots
from ..timing import mean_ratio
from .tables import LEVELS, Rows, levels_of, number, ratios_of, table_of

PEERS = ("SciPy", "PyTorch", "JAX")


def functions(results: Mapping[str, Rows], images: Path) -> str:
    for rows in results.values():
        for row in rows.values():
            row["peer"] = min(row[peer] for peer in PEERS if peer in row)
    levels = levels_of(results["float64"])
    ratios = {dtype: ratios_of(rows, "peer", levels[0]) for dtype, rows in reversed(list(results.items()))}
    plots.speed_ups(ratios, "stegun beside the fastest of SciPy, PyTorch and JAX", images / "functions.png")
    summary = []
    for dtype, rows in results.items():
        for level in levels:
            ratio, name = min((ratio, name) for name, ratio in ratios_of(rows, "peer", level).items())
            means = [mean_ratio(rows.values(), peer, level) for peer in (*PEERS, "peer")]
            summary.append([f"{dtype}, {LEVELS[level]}", *means, f"`{name}` {number(ratio)}"])
    header = ["Function", *(LEVELS[level] for level in levels), *PEERS, "Ratio"]
    tables = [
        f"### {dtype}, ns an element\n\n"
        + table_of(
            header,
            ([f"`{it}`", *map(row.get, (*levels, *PEERS)), ratios[dtype][it]] for it, row in rows.items()),
        )
        for dtype, rows in results.items()
    ]
    unmeasured = "" if "avx512" in levels else " This machine has no AVX-512."
    return f"""## Functions

65,536 uniform arguments from everyday ranges, which `benchmarks/functions.py` lists; polynomials have degree
12. The peers always use the best instructions that they have. The summary is the geometric mean of the peer's
time over stegun's.{unmeasured}

{table_of(["", *PEERS, "Fastest peer", "Worst ratio"], summary)}

![Speed-up of each function](images/functions.png)

""" + "\n\n".join(tables)


def parametric(rows: Rows, images: Path) -> str:
    levels = levels_of(rows)
    ratios = {LEVELS[it]: ratios_of(rows, "SciPy", it) for it in levels}
    plots.speed_ups(ratios, "Functions with parameters, beside SciPy", images / "parametric.png")
    columns = (*levels, "SciPy")
    body = (
        [name, *map(row.get, columns), row["SciPy"] / row[levels[0]], row.get("gradient")]
        for name, row in rows.items()
    )
    means = " and ".join(
        f"{number(mean_ratio(rows.values(), 'SciPy', it))} with {LEVELS[it]}" for it in levels
    )
    return f"""## Functions with parameters

Nanoseconds an element in f64, on 16,384 uniform arguments from the ranges in `benchmarks/parametric.py`.
In f32 they take about as long. The gradient is in every real argument. The geometric mean of SciPy's time
over stegun's is {means}.

{table_of(["Function", *(LEVELS[it] for it in levels), "SciPy", "Ratio", "Gradient"], body)}

![Speed-up of each function with parameters](images/parametric.png)"""


def worst_case(results: Mapping[str, Any]) -> str:
    rows = (
        [family.replace("_", " "), *(cell for time, where in row.values() for cell in (time, f"`{where}`"))]
        for family, row in results.items()
    )
    return f"""## The slowest inputs

The worst time found in each family, derivatives included, over a grid of zeros, subnormals, huge values,
infinities, NaN and orders up to 100, and over vectors that mix those with the tests' hard inputs. A routine
gets a sample of that grid. Time grows linearly with a higher degree or order.

{table_of(["Family", "f32, ns", "At", "f64, ns", "At"], rows)}"""
