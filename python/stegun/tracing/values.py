"""Declared types. They compare by value; the rules that combine them are in Rust."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from stegun._core import format_type

# A type as Rust takes it: bits, whether it is signed (None for a float), shape and label.
Declaration = tuple[int, bool | None, Sequence[int], bool]


def _element_text(bits: int, is_signed: bool | None) -> str:
    """The printed form of an element type, which must be one that exists."""
    if not 0 <= operator.index(bits) < 2**32:
        raise ValueError(f"a type cannot have {bits} bits")
    return format_type((bits, is_signed, (), False))[0]


@dataclass(frozen=True)
class Integer:
    """An integer of any width. It is stored in 32 bits if it fits, and otherwise in 64."""

    bits: int
    is_signed: bool

    def __post_init__(self) -> None:
        str(self)

    def __str__(self) -> str:
        return _element_text(self.bits, bool(self.is_signed))


@dataclass(frozen=True)
class Float:
    """A float of 16, 32 or 64 bits."""

    bits: int

    def __post_init__(self) -> None:
        str(self)

    def __str__(self) -> str:
        return _element_text(self.bits, None)


class Value:
    """The type of a node: its `dtype`, its `shape`, and whether it has the label `encrypted`."""

    encrypted: ClassVar[bool]

    def __init__(self, dtype: Integer | Float, shape: Sequence[int]) -> None:
        if not isinstance(dtype, Integer | Float):
            raise TypeError(f"dtype must be an Integer or a Float, not {dtype!r}")
        self._dtype, self._shape = dtype, tuple(map(operator.index, shape))
        if not all(0 <= extent < 2**63 for extent in self._shape):
            raise ValueError(f"{self._shape} is not a shape")

    @property
    def dtype(self) -> Integer | Float:
        return self._dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    def __eq__(self, other: object) -> bool:
        return to_declaration(self) == to_declaration(other) if isinstance(other, Value) else NotImplemented

    def __hash__(self) -> int:
        return hash(to_declaration(self))

    def __repr__(self) -> str:
        return format_type(to_declaration(self))[1]


class _Scalar(Value):
    def __init__(self, dtype: Integer | Float) -> None:
        super().__init__(dtype, ())


class EncryptedScalar(_Scalar):
    """One number, with the label."""

    encrypted = True


class ClearScalar(_Scalar):
    """One number, without the label."""

    encrypted = False


class EncryptedTensor(Value):
    """An array, with the label."""

    encrypted = True


class ClearTensor(Value):
    """An array, without the label."""

    encrypted = False


def to_declaration(value: Value) -> Declaration:
    is_signed = bool(value.dtype.is_signed) if isinstance(value.dtype, Integer) else None
    return value.dtype.bits, is_signed, value.shape, value.encrypted


def from_declaration(declaration: Declaration) -> Value:
    bits, is_signed, shape, encrypted = declaration
    dtype = Float(bits) if is_signed is None else Integer(bits, is_signed)
    if shape:
        return EncryptedTensor(dtype, shape) if encrypted else ClearTensor(dtype, shape)
    return EncryptedScalar(dtype) if encrypted else ClearScalar(dtype)
