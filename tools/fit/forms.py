"""What a recipe can ask for. Each form renders itself as the Rust type of the same name."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import numpy as np
from flint import arb

from .minimax import Function, Width, evaluate, fit, words

Interval = tuple[float, float]
_LAWSON_PASSES = 25


def _type(width: Width) -> str:
    return f"f{np.finfo(width).bits}"


def _array(values: Iterable[float], width: Width = np.float64) -> str:
    return "[" + ", ".join(str(width(value)) for value in values) + "]"


def _report(name: str, width: Width, shape: str, error: float) -> str:
    return f"// {name} in {_type(width)}: {shape}, error {error / float(np.finfo(width).eps):.2g}\n"


def _table(name: str, width: Width, rows: Sequence[Sequence[float]], first: int) -> tuple[str, str]:
    """A static table, and its type's parameters."""
    capacity = 1 << (len(rows) - 1).bit_length()
    parameters = f"{_type(width)}, {capacity}, {len(rows[0])}"
    body = "".join(f"    {_array(row, width)},\n" for row in rows)
    return f"static {name}: Table<{parameters}> = Table::new({first % capacity}, &[\n{body}]);\n", parameters


@dataclass(frozen=True)
class Constant:
    name: str
    value: Callable[[], arb]

    def rust(self) -> str:
        return f"pub const {self.name}: Constant = Constant({_array(words(evaluate(self.value), 3))});\n"


@dataclass(frozen=True)
class Values:
    """A constant f64, or an array of those, or of arrays."""

    name: str
    doc: str
    values: Callable[[], float | Sequence[float] | Sequence[Sequence[float]]]

    def rust(self) -> str:
        values = np.array(self.values(), dtype=np.float64)
        kind = "f64"
        for length in reversed(values.shape):
            kind = f"[{kind}; {length}]"
        return f"/// {self.doc}\npub const {self.name}: {kind} = {values.tolist()};\n"


@dataclass(frozen=True)
class Series:
    """The first `count` coefficients of a power series, of which `head` are kept in two words."""

    name: str
    doc: str
    coefficient: Callable[[int], arb]
    head: int
    count: int

    def rust(self) -> str:
        pairs = [words(evaluate(partial(self.coefficient, k)), 2) for k in range(self.count)]
        kind = f"Series<{self.head}, {self.count - self.head}>"
        fields = f"    head: {pairs[: self.head]},\n    tail: {[hi for hi, _ in pairs[self.head :]]},\n"
        return f"/// {self.doc}\npub const {self.name}: {kind} = Series {{\n{fields}}};\n"


@dataclass(frozen=True)
class Table:
    """Rows for `Lanes::row`."""

    name: str
    doc: str
    width: Width
    rows: Callable[[], Sequence[Sequence[float]]]

    def rust(self) -> str:
        return f"/// {self.doc}\npub " + _table(self.name, self.width, self.rows(), 0)[0]


@dataclass(frozen=True)
class Polynomial:
    """A polynomial of degree `single` for f32 and `double` for f64; with only one, a plain array.

    The error is relative to `size`, which is the function unless the polynomial is only a correction.
    """

    name: str
    doc: str
    function: Function
    interval: Interval
    double: int | None
    single: int | None = None
    size: Function | None = None
    single_interval: Interval | None = None

    def _fit(self, width: Width, degree: int, interval: Interval) -> tuple[str, str]:
        coefficients, error = fit(self.function, interval, degree, width, self.size, passes=_LAWSON_PASSES)
        return _array(coefficients), _report(self.name, width, f"degree {degree}", error)

    def rust(self) -> str:
        head = f"/// {self.doc}\npub const {self.name}"
        if self.single is None or self.double is None:
            degree = self.single or self.double or 0
            only, report = self._fit(np.float32 if self.single else np.float64, degree, self.interval)
            return f"{report}{head}: [f64; {degree + 1}] = {only};\n"
        double, report = self._fit(np.float64, self.double, self.interval)
        single, single_report = self._fit(np.float32, self.single, self.single_interval or self.interval)
        kind = f"Polynomial<{self.single + 1}, {self.double + 1}>"
        return (
            f"{single_report}{report}{head}: {kind} = Polynomial {{\n"
            f"    single: {single},\n    double: {double},\n}};\n"
        )


@dataclass(frozen=True)
class Grid:
    """Pieces over `range`: 2^`bits` to each binade of x + `offset`. A row has `degree` + 2 columns.

    A `taper` adds 2^`taper` to each binade of x itself, for a singularity at 0. It needs `Piecewise.zeros`.
    """

    range: Interval
    offset: float
    bits: int
    degree: int
    taper: int | None = None

    def pieces(self, width: Width) -> Iterator[tuple[int, float, Interval]]:
        """The index, centre and interval of each piece, by the bit arithmetic of the evaluator."""
        unsigned = np.dtype(f"u{np.dtype(width).itemsize}")
        dropped = np.finfo(width).nmant - self.bits
        half = 1 << (dropped - 1)

        def pattern_of(x: float) -> int:
            return int(np.array(x, width).view(unsigned))

        def value_of(pattern: int) -> float:
            return float(np.array(pattern, unsigned).view(width))

        def index_of(x: float) -> int:
            extra = 0 if self.taper is None else pattern_of(x) >> (self.bits - self.taper)
            return (pattern_of(x + self.offset) + half + extra) >> dropped

        def start_of(index: int) -> float:
            patterns = range(pattern_of(self.range[1] * 2))
            return value_of(bisect_left(patterns, index, key=lambda pattern: index_of(value_of(pattern))))

        for index in range(index_of(self.range[0]), index_of(self.range[1]) + 1):
            if self.taper is None:
                steps = (-half - 1, 0, half + 1)
                low, centre, high = (value_of((index << dropped) + step) - self.offset for step in steps)
            else:
                low, high = start_of(index), start_of(index + 1)
                centre = float(width((low + high) / 2))
            yield index, centre, (max(low, self.range[0]), min(high, max(self.range[1], centre)))


class Grids(TypedDict):
    """The grids of a `Piecewise`, to share among several."""

    single: Grid
    double: Grid


@dataclass(frozen=True)
class Piecewise:
    """Piecewise polynomials for both widths; with no `single`, the f64 `Pieces` alone.

    With `zeros`, rows have one more column, and a piece within its own width of a zero is expanded about it.
    The error is relative to `size`, if given, and otherwise to the function.
    """

    name: str
    doc: str
    function: Function
    double: Grid
    single: Grid | None = None
    zeros: Sequence[float] = ()
    size: Function | None = None

    def _about_zero(
        self, anchor: float, interval: Interval, degree: int, width: Width
    ) -> tuple[list[float], float]:
        """A row whose constant is the tiny value at the anchor. As the low word it is rounded only once."""
        value = evaluate(self.function, arb(anchor))

        def slope(x: arb) -> arb:
            return (self.function(x) - value) / (x - anchor)

        def size(x: arb) -> arb:
            return (self.size or self.function)(x) / (x - anchor)

        row, error = fit(slope, interval, degree - 1, width, size, anchor)
        return [0.0, *words(value, 1, width), *row], error

    def _pieces(self, width: Width, grid: Grid) -> tuple[str, str, str]:
        """The table with its report, and the type and value of its `Pieces`."""
        rows, errors = [], []
        pieces = list(grid.pieces(width))
        for _, centre, (low, high) in pieces:
            near = [zero for zero in self.zeros if 2 * low - high <= zero <= 2 * high - low]
            anchor = float(width(near[0])) if near else centre
            if near:
                row, error = self._about_zero(anchor, (low, high), grid.degree, width)
            else:
                row, error = fit(self.function, (low, high), grid.degree, width, self.size, anchor, 2)
            rows.append([anchor, *row] if self.zeros else row)
            errors.append((error, centre))
        error, where = max(errors)
        name = f"{self.name}_{_type(width).upper()}"
        table, parameters = _table(name, width, rows, pieces[0][0])
        shape = f"{len(rows)} pieces of degree {grid.degree}, worst at {where:g}"
        taper = "None" if grid.taper is None else f"Some({grid.taper})"
        layout = f"offset: {float(grid.offset)}, bits: {grid.bits}, taper: {taper}"
        fields = f"{layout}, range: {_array(grid.range)}, table: &{name}"
        kind = f"Pieces<{parameters}, {str(bool(self.zeros)).lower()}>"
        return _report(self.name, width, shape, error) + table, kind, f"Pieces {{ {fields} }}"

    def rust(self) -> str:
        tables, kind, value = self._pieces(np.float64, self.double)
        if self.single:
            table, single_kind, single = self._pieces(np.float32, self.single)
            tables, kind = table + tables, f"Piecewise<{single_kind}, {kind}>"
            value = f"Piecewise {{\n    single: {single},\n    double: {value},\n}}"
        return f"{tables}/// {self.doc}\npub const {self.name}: {kind} = {value};\n"
