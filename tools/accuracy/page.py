"""The text of docs/accuracy.md."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from tools.markdown import heading, markdown_table

from . import table
from .judge import Verdict
from .peers import LOWEST_ARGUMENT

# An op and a dtype.
Key = tuple[str, str]

_INTRODUCTION = """\
# Accuracy

`make accuracy` measures every op and writes this page. {summary}

Errors are in units in the last place (ULPs) of the true value, subnormals included; 0.5 is correct rounding.
Where a function oscillates or cancels, they are ULPs of its local amplitude or largest term, for the peers
too. Complex errors are relative to the modulus. True values come from Arb's ball arithmetic.
An op named `f_slope` is the derivative of `f`, `f_slope_x` that in `x`, and `f_curvature` the second.

| Inputs | Method |
|---|---|
| Routines, and complex input | {points[2]:,} points for each op and dtype, and those that the tests keep. \
A function with parameters is sampled over the everyday and hard regions \
that its module of `tools/truth` states. |
| f16, bf16 | All 65,536 values of each real argument, the other arguments being drawn at random. |
| f32, one argument | {f32} |
| The rest | {points[0]:,} points for each op and dtype ({points[1]:,} for a derivative), over the whole \
domain, dense at zeros, poles, seams and the ends of the range. Degrees go to 100. |

A *routine* is an op with no rows for f16: it computes in f64 whatever the dtype, and rounds its result.

The exhaustive runs compare with the f64 kernel, and Arb then judges the worst inputs that they find. Where a
parabola matches that kernel to 2^-13 ULP at 16 of 1,024 consecutive f32 inputs, it stands in for it on the
rest. The peers (NumPy {numpy}, SciPy {scipy}, PyTorch {torch}) are measured on the sampled points whose true
value is finite: a tenth as many where all f32 inputs are swept, and for `zeta` and `polygamma` only those
above {lowest}, as the peers take time in proportion to a negative argument. *Wrong* counts results that are
NaN or infinite when they should not be, the reverse, or zeros of the wrong sign.
"""


@dataclass(frozen=True)
class Measured:
    """What is kept of a verdict."""

    error: float
    wrong: int
    point: tuple[complex, ...]

    @classmethod
    def of(cls, verdict: Verdict) -> "Measured":
        point = tuple(array[verdict.worst].item() for array in verdict.args)
        return cls(float(verdict.envelope.max()), int(verdict.wrong.sum()), point)

    def __str__(self) -> str:
        error = f"{self.error:.3f}" if self.error < 10 else f"{self.error:.3g}"
        return f"{error}, {self.wrong} wrong" if self.wrong else error


@dataclass(frozen=True)
class Row:
    name: str
    dtype: str
    ours: Measured
    peers: Sequence[Measured | None] = (None, None)

    @property
    def holds(self) -> bool:
        return not self.ours.wrong and self.ours.error <= table.bound(self.name, self.dtype)

    def cells(self) -> list[str]:
        digits = 17 if self.dtype in ("float64", "complex128") else 9
        return [
            f"`{self.name}`",
            self.dtype,
            f"{table.bound(self.name, self.dtype):g}",
            str(self.ours) if self.holds else f"**{self.ours}**",
            ", ".join(f"{x:.{digits}g}" for x in self.ours.point),
            *(str(peer or "") for peer in self.peers),
        ]


def parse(text: str) -> dict[Key, list[str]]:
    """The cells of each row of a page."""
    lines = re.findall(r"^\|( `\w+` \|.*)\|$", text, re.MULTILINE)
    rows = [[cell.strip() for cell in line.split("|")] for line in lines]
    return {(row[0].strip("`"), row[1]): row for row in rows}


def render(rows: Mapping[Key, Sequence[str]], points: Sequence[int], unswept: Sequence[str]) -> str:
    skipped = (
        f" Not swept in this run, and sampled like the rest: `{'`, `'.join(unswept)}`." if unswept else ""
    )
    over = dict.fromkeys(cells[0] for cells in rows.values() if cells[3].startswith("**"))
    parts = [
        _INTRODUCTION.format(
            summary=f"Over their bounds: {', '.join(over)}." if over else "Every op is within its bound.",
            f32=f"All 2^32 inputs.{skipped}",
            points=points,
            lowest=LOWEST_ARGUMENT,
            **{package: version(package) for package in ("numpy", "scipy", "torch")},
        )
    ]
    header = ["Op", "Dtype", "Bound", "Largest error", "At", "NumPy or SciPy", "PyTorch"]
    families: dict[str, list[Sequence[str]]] = {}
    for (name, _), cells in rows.items():
        families.setdefault(table.ops()[name].family, []).append(cells)
    for family, group in families.items():
        parts += [f"## {heading(family)}\n", markdown_table(header, group)]
    return "\n".join(parts)
