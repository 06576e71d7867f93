"""Random NumPy programs. Every step is exact or uses stegun's own kernels, so fusing may change no value."""

import contextlib
import random
import warnings
from functools import cache

import numpy as np

from stegun import special

DTYPES = ["bool", "int8", "uint8", "int32", "uint32", "int64", "uint64", "float16", "float32", "float64"]
SCALARS = [
    "2",
    "-3",
    "0",
    "1",
    "300",
    "0.5",
    "-1.25",
    "4.0",
    "True",
    "np.float32(1.5)",
    "np.int8(3)",
    "np.nan",
]

# A, B and C are values, S is a scalar, D a dtype, X an axis and I an index.
EXPRESSIONS = """
A + B; A - B; A * B; A / B; A + S; S - A; A * S; A / S; S / A; A // S; A % B; A ** 2; -A; abs(A); +A
A * B + C; (A - B) / C; C - A * A; S / (A + B); A < B; A >= S; A == B; A != S; A & B; A | B; A ^ B; ~A
A << 1; A >> 2; divmod(A, B)[1]; np.fmod(A, B); np.sqrt(A); np.square(A); np.sign(A); np.fabs(A)
np.floor(A); np.ceil(A); np.trunc(A); np.rint(A); np.round(A); np.isnan(A); np.isfinite(A)
np.copysign(S, A > 1)
np.logical_and(A, B); np.logical_not(A); np.minimum(A, B) + 0; np.fmax(A, S) + 0; np.clip(A, -2, 3) + 0
np.clip(A, B, C) + 0; A.clip(min=1); np.nan_to_num(A); np.polyval([1, -2, 0.5], A); np.where(A, B, C)
np.where(A > 0, B, S); np.where(A < B, S, S); np.select([A > 1, B < 0], [B, C], S)
special.erf(A); special.expit(A * B); special.xlogy(A, B); special.ndtr(A) * S
np.where(A > 1, special.erfcx(B), special.log_ndtr(C)); np.where(A < 0, special.erfc(A + B) * 2, C)
np.where(A > 2, special.ndtr(B), np.where(C > 0, special.expit(B) - special.erf(C), S))
whole(A).astype(D); np.asarray(A); np.asarray(whole(A), dtype=D); np.array(A); A.copy(); np.copy(A)
A[I]; A[I]; A[I]; A[I, I]; A[..., I]; A.T; A.reshape(-1).copy(); A.reshape(-1, 1) + 0
A.flatten(); A[None]; np.array(A, ndmin=2); np.multiply(A, S, dtype=D); whole(A).astype(D, casting="safe")
np.squeeze(A); np.expand_dims(A, -1); np.swapaxes(A, 0, -1); np.atleast_1d(A); A.copy().reshape(A.shape[::-1])
whole(A).sum(); whole(A).sum(axis=X); np.sum(whole(A), X, keepdims=True); whole(A).mean(X); np.mean(whole(A))
A.max() + 0; A.min(axis=X) + 0; np.max(A, axis=X, keepdims=True) + 0; A.any(X); np.all(A)
np.any(A > B, axis=X)
np.dot(whole(A), whole(B)); whole(A) @ whole(B).T; np.zeros_like(A); np.ones_like(A, dtype=D)
np.full_like(A, 3)
np.zeros(A.shape); np.ones(np.shape(A), D); np.full(A.shape, S); A[A > 0]; whole(A)[B > 0].sum(); A[B < 1] * 2
A[m] + B[m]; A[m] - B; np.maximum(A[B > 0], C.max()) + 0; A[B > 0] * A[C > 0]
np.cumsum(whole(A)); np.sort(A + 0, axis=None); np.concatenate([A, B]); A[[0, -1]]; np.flip(A); A.diagonal()
np.broadcast_to(A, B.shape); np.add.reduce(whole(A)); A + len(B); A * (2 if B.any() else 3); A + [1, 2, 3]
A + CAPTURED; CAPTURED * A; A - CAPTURED[1]; np.add(A, B, dtype=D); np.asarray(A.tolist(), A.dtype)
"""
STATEMENTS = """
A += B; A -= S; A *= B; A /= 2; A |= B; A[I] = S; A[I] = B[I]; A[...] = whole(B); A[I] += 1; A[I] = A[I]
A[B > 0] = 2; A[A < 1] = S; m = B > 1; A[m] = whole(C[m]) * 2; A[m] += 1; A[m] = whole(special.erf(A[m]) * 3)
A[A > 0] = 0.5; A[B < 1] = whole(A[B < 1] * C[B < 1] + S); A[m] = np.where(A[m] > B[m], A[m], 1)
A[~m] = whole(B[~m]) + whole(C)[~m]; np.multiply(A, B, out=C); np.square(A, out=A); A.fill(1); A[[0]] = 1
CAPTURED[0] += 1; CAPTURED[:] = whole(A); np.add(A, 1, out=CAPTURED); np.copyto(A, B); A.T[I] = 0; m[I] = True
np.divide(A, B, out=C, where=B != 0); np.add(A, S, out=A, where=m); A.flat = 2; A.shape = (1, *A.shape)
"""
SHAPES = [(3, 3), (2, 3), (4, 5), (1, 3), (0, 3), (3, 3), (37, 41), (9, 300), (700, 3), (1500, 3), (7, 700)]
INDICES = ["0", "-1", "1", "1:", ":-1", "::2", "::-1", ":", "None", "...", "1:1"]
ERRORS = (TypeError, ValueError, IndexError, OverflowError, AttributeError)


def whole(value):
    """Small whole numbers that are not negative, whose sums and casts are exact."""
    return abs(np.rint(np.clip(np.nan_to_num(value * np.float32(1)), -5, 5))).astype(
        np.float32 if value.dtype == np.float16 else value.dtype
    )


@cache
def _templates(text):
    return [template.strip() for line in text.split("\n") for template in line.split(";") if template.strip()]


def make_arguments(seed):
    """Arrays that broadcast, in assorted dtypes and layouts. Some share memory."""
    rng, pick = np.random.default_rng(seed), random.Random(seed).choice
    rows, columns = pick(SHAPES)
    arguments = []
    for _ in range(4):
        shape = pick([(rows, columns)] * 4 + [(columns,), (rows, 1), ()])
        values = np.asarray(rng.integers(-16, 32, shape) / 8)
        if pick([False, False, True]):
            values = np.sort(values, axis=None).reshape(shape)
        dtype = np.dtype(pick([*DTYPES, "float64", "float64", "float64", "float32", ">f8"]))
        array = np.array(abs(values) if dtype.kind == "u" else values).astype(dtype)
        layouts = [array, array, np.array(array, order="F"), np.stack([array, array], -1)[..., 0]]
        arguments.append(pick(layouts + [other[::-1] for other in arguments if other.ndim][:1]))
    return arguments


def build(source):
    """The program as a function, and the array that it captures."""
    scope = {"np": np, "special": special, "whole": whole, "CAPTURED": np.arange(3.0), "__name__": "program"}
    exec(source, scope)
    return scope["program"], scope["CAPTURED"]


def generate(seed, length=14):
    """The source of a function that takes `make_arguments(seed)`. Only its last step can raise."""
    rng, names, lines = random.Random(seed), ["a", "b", "c", "d"], []
    scope = build("def program(): ...")[0].__globals__ | dict(zip(names, make_arguments(seed), strict=True))
    choices = {
        "S": SCALARS,
        "D": [f"np.{it}" for it in DTYPES],
        "X": ["0", "-1", "None", "(0, 1)"],
        "I": INDICES,
    }
    while len(lines) < length:
        is_new = rng.random() < 0.75
        values = {letter: rng.choice(names[-3:] if rng.random() < 0.5 else names) for letter in "ABC"}
        template = rng.choice(_templates(EXPRESSIONS if is_new else STATEMENTS)).replace("CAPTURED", "$")
        line = "".join(values.get(it) or rng.choice(choices.get(it, [it])) for it in template).replace(
            "$", "CAPTURED"
        )
        line = f"v{len(lines)} = {line}" if is_new else line
        with contextlib.suppress(NameError, SyntaxError), warnings.catch_warnings():
            # Casting NaN to an integer is not defined.
            warnings.simplefilter("ignore")
            try:
                exec(line, scope)
            except ERRORS:
                if rng.random() > 0.01:
                    continue
                lines.append(line)
                break
            lines.append(line)
            if (
                is_new
                and isinstance(new := scope[line.split()[0]], np.ndarray | np.generic)
                and new.size < 50_000
            ):
                names.append(line.split()[0])
    returned = ", ".join(rng.sample(names, rng.randint(1, 4)) + names[-1:])
    return "def program(a, b, c, d):\n" + "".join(f"    {line}\n" for line in [*lines, f"return {returned}"])
