"""Writes the performance page from the results."""

import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tools.markdown import markdown_table

from . import plots
from .timing import ROUNDS, mean_ratio

Rows = Mapping[str, dict[str, float]]
LEVELS = {"avx512": "AVX-512", "avx2": "AVX2", "neon": "NEON", "portable": "portable"}
PEERS = ("SciPy", "PyTorch", "JAX")


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[cell if isinstance(cell, str) else _number(cell) for cell in row] for row in rows]
    return markdown_table(header, cells, "--:").rstrip()


def _ratios(rows: Rows, slow: str, fast: str) -> dict[str, float]:
    return {name: row[slow] / row[fast] for name, row in rows.items() if slow in row}


def _levels(rows: Rows) -> list[str]:
    return [level for level in LEVELS if level in next(iter(rows.values()))]


def _machine() -> str:
    cpu = dict(
        re.findall(r"^(model name|cpu family|model)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M)
    )
    name = (
        f"{cpu['model name']} (family {cpu['cpu family']}, model {cpu['model']})"
        if cpu
        else platform.machine()
    )
    peers = ", ".join(f"{package} {version(package)}" for package in ("numpy", "scipy", "torch", "jax"))
    return f"{name}, with Python {platform.python_version()}, {peers}"


def _functions(results: Mapping[str, Rows], images: Path) -> str:
    for rows in results.values():
        for row in rows.values():
            row["peer"] = min(row[peer] for peer in PEERS if peer in row)
    levels = _levels(results["float64"])
    ratios = {dtype: _ratios(rows, "peer", levels[0]) for dtype, rows in reversed(list(results.items()))}
    plots.speed_ups(ratios, "stegun beside the fastest of SciPy, PyTorch and JAX", images / "functions.png")
    summary = []
    for dtype, rows in results.items():
        for level in levels:
            ratio, name = min((ratio, name) for name, ratio in _ratios(rows, "peer", level).items())
            means = [mean_ratio(rows.values(), peer, level) for peer in (*PEERS, "peer")]
            summary.append([f"{dtype}, {LEVELS[level]}", *means, f"`{name}` {_number(ratio)}"])
    header = ["Function", *(LEVELS[level] for level in levels), *PEERS, "Ratio"]
    tables = [
        f"### {dtype}, ns an element\n\n"
        + _table(
            header,
            ([f"`{it}`", *map(row.get, (*levels, *PEERS)), ratios[dtype][it]] for it, row in rows.items()),
        )
        for dtype, rows in results.items()
    ]
    unmeasured = "" if "avx512" in levels else " This machine has no AVX-512."
    return f"""## Functions

65,536 uniform arguments from everyday ranges, which `benchmarks/functions.py` lists; polynomials have degree
12. The peers always use the best instructions that they have. The summary is the geometric mean of the peer's
time over stegun's, and a ratio under 1 is a loss.{unmeasured}

{_table(["", *PEERS, "Fastest peer", "Worst ratio"], summary)}

![Speed-up of each function](images/functions.png)

""" + "\n\n".join(tables)


def _parametric(rows: Rows) -> str:
    levels = _levels(rows)
    columns = (*levels, "SciPy")
    body = (
        [name, *map(row.get, columns), row["SciPy"] / row[levels[0]], row.get("gradient")]
        for name, row in rows.items()
    )
    means = " and ".join(
        f"{_number(mean_ratio(rows.values(), 'SciPy', it))} with {LEVELS[it]}" for it in levels
    )
    return f"""## Functions with parameters

Nanoseconds an element in f64, on 16,384 uniform arguments from the ranges in `benchmarks/parametric.py`.
In f32 they take about as long. The gradient is in every real argument. The geometric mean of SciPy's time
over stegun's is {means}.

{_table(["Function", *(LEVELS[it] for it in levels), "SciPy", "Ratio", "Gradient"], body)}"""


def _formulas(rows: Rows, images: Path) -> str:
    best, *others = _levels(rows)
    rivals = ("NumPy", "JAX", "torch.compile")
    ratios = {f"beside {rival}": _ratios(rows, rival, best) for rival in rivals}
    plots.speed_ups(
        ratios, "stegun.fuse on unchanged code, beside NumPy/SciPy and ports", images / "formulas.png"
    )

    def table(time: str, columns: Mapping[str, tuple[str, str]]) -> str:
        body = [
            [f"`{name}`", row[time] * 1e3, *(_ratios(rows, *pair).get(name) for pair in columns.values())]
            for name, row in rows.items()
        ]
        means = ["Geometric mean", "", *(mean_ratio(rows.values(), *pair) for pair in columns.values())]
        return _table(["Workload", "ms", *columns], [*body, means])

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


def _scaling(results: Mapping[str, Rows], images: Path) -> str:
    sizes = results["sizes"]
    plots.by_size(sizes, images / "sizes.png")
    threads = (
        [f"`{it}`", row["1"] * 1e3, row["2"] * 1e3, row["1"] / row["2"]]
        for it, row in results["threads"].items()
    )
    return f"""## Sizes and threads

Nanoseconds an element on one thread, in f64, each call into a new array. The formula is
`log1p(exp(x)) * erfc(x / 2)`.

{_table(["Elements", *sizes["1"]], ([f"{int(size):,}", *row.values()] for size, row in sizes.items()))}

![Time an element by size](images/sizes.png)

{_table(["2^22 elements", "One thread, ms", "Two threads, ms", "Ratio"], threads)}"""


def _worst_case(results: Mapping[str, Any]) -> str:
    rows = (
        [family.replace("_", " "), *(cell for time, where in row.values() for cell in (time, f"`{where}`"))]
        for family, row in results.items()
    )
    return f"""## The slowest inputs

The worst time found in each family, derivatives included, over a grid of zeros, subnormals, huge values,
infinities, NaN and orders up to 100, and over vectors that mix those with the tests' hard inputs. A routine
gets a sample of that grid. Time grows linearly with a higher degree or order.

{_table(["Family", "f32, ns", "At", "f64, ns", "At"], rows)}"""


def _rust(rows: Rows) -> str:
    columns = ("slice", "scalar", "libm", "statrs")
    body = ([f"`{name}`", *map(row.get, columns)] for name, row in rows.items())
    return f"""## Rust

Nanoseconds an element in f64. A scalar call goes through a whole vector so as to give the same bits, and can
lose to a scalar library: pass slices.

{_table(["Function", "stegun, slice", "stegun, scalar", "`libm`", "`statrs`"], body)}"""


def write(results: Mapping[str, Any], docs: Path) -> None:
    images = docs / "images"
    images.mkdir(exist_ok=True)
    sections = [
        f"""# Performance

<!-- Generated by `make bench`. -->

`make bench` writes this page. It ran on {_machine()}.
Everything runs on one core unless it says otherwise. Rivals take turns for {ROUNDS} rounds in one process,
after a warm-up, and each time is the best seen. Calls allocate their results.""",
        _functions(results["functions"], images),
        _parametric(results["parametric"]),
        _formulas(results["formulas"], images),
        _scaling(results["scaling"], images),
        _worst_case(results["worst_case"]),
        _rust(results["rust"]),
    ]
    (docs / "performance.md").write_text("\n\n".join(sections) + "\n")
