"""The functions that have a page: what the op table says of each, and what `notes/` adds.

A group of the notes has a `method`, and its `source` under crates/. Each function in it has these keys:

| Key | Meaning |
|---|---|
| `is` | Its definition, in LaTeX |
| `on` | Its real domain, if that is not everything |
| A parameter | The derivative in that, in Python, which a test checks |
| `at` | The example's arguments, if the usual ones tell little |
| `along`, `over` | The parameter and the interval to plot, if not x and its everyday range |
"""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import stegun
from stegun import _core, special
from tools.rust_examples import telling_point

MOST_DERIVATIVES = 3


@dataclass(frozen=True)
class Subject:
    op: _core.Op
    method: str
    source: str
    notes: dict[str, Any]

    @property
    def ufunc(self) -> np.ufunc:
        return _core.ufunc(self.op.name)

    @property
    def point(self) -> list[Any]:
        given = self.notes.get("at") or telling_point(self.op, is_complex=False)[0]
        return [
            it if kind == "order" else float(it.real) for it, kind in zip(given, self.op.kinds, strict=True)
        ]

    @property
    def along(self) -> int:
        """The position of the parameter that is plotted."""
        continuous = [it for it, kind in zip(self.op.params, self.op.kinds, strict=True) if kind != "order"]
        return self.op.params.index(self.notes.get("along", "x" if "x" in continuous else continuous[-1]))

    def of_one(self, position: int) -> Callable[[Any], Any]:
        """The function of one argument, with the others at the example's."""
        point = self.point
        return lambda value: self.ufunc(*point[:position], value, *point[position + 1 :])

    def derivatives(self, position: int) -> int:
        """How many it has in an argument, up to `MOST_DERIVATIVES`."""
        function, value = self.of_one(position), self.point[position]

        def total(value: Any) -> Any:
            return sum(it.real for it in _as_results(function(value)))

        for count in range(MOST_DERIVATIVES):
            total = stegun.grad(total)
            try:
                total(float(value))
            except (NotImplementedError, TypeError, stegun.BreakError):
                return count
        return MOST_DERIVATIVES


def _as_results(value: Any) -> Sequence[Any]:
    return value if isinstance(value, tuple) else [value]


def public_names(op: _core.Op) -> list[str]:
    """Its names in `stegun.special`."""
    own = [op.name, *op.aliases] if op.visibility == "special" else []
    return [name for name in dict.fromkeys([*own, *op.scipy]) if name in special.__all__]


@cache
def subjects() -> list[Subject]:
    """In the order of the table. A result of a function of several is on that one's page."""
    found: dict[str, tuple[str, str, dict[str, Any]]] = {}
    for path in Path(__file__).with_name("notes").glob("*.toml"):
        for group in tomllib.loads(path.read_text(encoding="utf-8"))["group"]:
            method, source = group.pop("method"), group.pop("source")
            found |= {name: (method, source, notes) for name, notes in group.items()}
    ops = [op for op in _core.ops() if op.visibility != "internal" and op.family != "arithmetic"]
    parts = {part for op in ops for part in op.parts}
    return [Subject(op, *found[op.name]) for op in ops if op.visibility == "special" or op.name not in parts]
