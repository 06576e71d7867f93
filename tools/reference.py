"""Write docs/reference.md from the op table: python -m tools.reference"""

import inspect
from itertools import groupby
from pathlib import Path
from typing import Any

from stegun import _core, special

from .markdown import heading

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

_INTRODUCTION = """\
# Function reference

`python -m tools.reference` writes this page from the op table.

Unless an entry says otherwise, a NaN argument gives NaN, and so does an argument outside the domain. A limit
that exists is returned, overflow gives a signed infinity, and signs of zero are kept. Bounds are in ULPs;
[Accuracy](accuracy.md) defines them and gives the measured errors. f16 and bf16 are within 0.51.
An entry marked *in graphs* is not in `stegun.special`: call NumPy's or PyTorch's function inside
`stegun.fuse`.
"""


def _number(x: float) -> str:
    return repr(x).removesuffix(".0")


def _entry(op: Any) -> str:
    facts = []
    if op.aliases:
        facts.append(f"Also named {', '.join(f'`{alias}`' for alias in op.aliases)}.")
    if op.parts:
        facts.append(f"Its results are {', '.join(f'`{part}`' for part in op.parts)}.")
    elif op.family != "arithmetic":
        facts.append("Within {:g} ULP in f32 and {:g} in f64.".format(*op.bounds))
    if op.has_complex:
        complexes = " and ".join(
            f"`{name}`" for name, kind in zip(op.params, op.kinds, strict=True) if kind == "complex"
        )
        facts += [f"Takes a complex {complexes}."] * bool(complexes) + ["Its result is complex."] * (
            not op.has_real
        )
    if op.declines:
        facts.append("Where it gives NaN and SciPy a number, `fuse` leaves the call to SciPy.")
    if op.special:
        values = (f"`({', '.join(map(_number, args))})` gives {_number(value)}" for args, value in op.special)
        facts.append(f"Special values: {'; '.join(values)}.")
    title = f"### `{op.name}({', '.join(op.params)})`{'' if op.visibility == 'special' else ', in graphs'}"
    return (
        "\n\n".join(filter(None, [title, inspect.cleandoc(op.doc), "\n".join(f"- {f}" for f in facts)]))
        + "\n"
    )


def render() -> str:
    ops = [op for op in _core.ops() if op.visibility != "internal"]
    parts = [_INTRODUCTION]
    for family, group in groupby(sorted(ops, key=lambda op: op.family == "arithmetic"), lambda op: op.family):
        parts += [f"## {heading(family)}\n", *map(_entry, group)]
    parts.append("## Functions built from several ops\n")
    for name in special.__all__:
        if inspect.isfunction(function := inspect.unwrap(getattr(special, name))):
            parameters = inspect.signature(function).parameters.values()
            bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
            parts.append(f"### `{name}{bare}`\n\n{inspect.getdoc(function)}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
