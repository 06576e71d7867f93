"""Random NumPy programs. Every step is exact or uses stegun's own kernels, so fusing may change no value."""

import copy
import fractions
import json
import random
import types

import numpy as np
import scipy.ndimage
from programs import Grammar, templates

from stegun import special

DTYPES = ["bool", "int8", "uint8", "int32", "uint32", "int64", "uint64", "float16", "float32", "float64"]
SHAPES = [(3, 3), (2, 3), (4, 5), (1, 3), (0, 3), (3, 3), (2, 3, 4), (37, 41), (9, 300), (700, 3), (6, 7, 8)]

CHOICES = {
    "S": templates("2; -3; 0; 1; 300; 0.5; -1.25; 4.0; True; np.float32(1.5); np.int8(3); np.nan"),
    "D": [f"np.{it}" for it in DTYPES],
    "X": ["0", "-1", "None", "(0, 1)"],
    "I": ["0", "-1", "1", "1:", ":-1", "::2", "::-1", ":", "None", "...", "1:1"],
    "N": ["0", "-1", "1"],
    "J": templates("[0, -1, 0]; np.array([[1], [0]]); np.array([], int); np.array([1], np.uint8)"),
    "O": ['"C"', '"F"'],
    "K": ['"C"', '"F"', '"K"', '"A"'],
}

# These fuse with no break, on arrays of floats.
WHOLE = templates("""
A + B; A - B; A * B; A / B; A + S; S - A; A * S; A / S; S / A; A // S; A % B; A ** 2; -A; abs(A); +A
A * B + C; (A - B) / C; C - A * A; S / (A + B); A < B; A >= S; A == B; A != S; A & B; A | B; A ^ B; ~A; A << 1
A >> 2; divmod(A, B)[1]; np.fmod(A, B); np.sqrt(A); np.square(A); np.sign(A); np.fabs(A); np.floor(A)
np.ceil(A); np.trunc(A); np.rint(A); np.round(A * 1.0); np.isnan(A); np.isfinite(A); np.copysign(S, A > 1)
np.round(A * 1.0, 1); (A * 1.0).round(-1); np.logical_and(A, B); np.logical_not(A); np.minimum(A, B) + 0
np.fmax(A, S) + 0; np.clip(A, -2, 3) + 0; np.clip(A, B, C) + 0; A.clip(min=1); np.nan_to_num(A)
np.polyval([1, -2, 0.5], A); np.where(A, B, C); np.where(A > 0, B, S); np.where(A < B, S, S)
np.select([A > 1, B < 0], [B, C], S); special.erf(A); special.expit(A * B); special.xlogy(A, B)
special.ndtr(A) * S; special.airy(A)[2]; np.where(A > 1, special.erfcx(B), special.log_ndtr(C))
np.where(A < 0, special.erfc(A + B) * 2, C)
np.where(A > 2, special.ndtr(B), np.where(C > 0, special.expit(B) - special.erf(C), S)); whole(A).astype(D)
np.asarray(A); np.asarray(whole(A), dtype=D); np.array(A); A.copy(); np.copy(A); np.asarray(A, order=O)
np.array(A, order=O); A.copy(O); whole(A).astype(D, order=O); copy.copy(A); np.ascontiguousarray(A)
np.asfortranarray(A); np.zeros(A.shape, order=O); np.ones_like(A, order=O); A[I]; A[I]; A[I]; A[I, I]
A[..., I]; A.T; A.T * 2; A.reshape(-1); A.reshape(-1, 1); A.ravel(); A.ravel(O); A.flatten(); A.flatten(O)
A[None]; A.reshape(A.shape[::-1], order=O); np.expand_dims(A, -1); np.squeeze(A); np.swapaxes(A[None], 0, -1)
np.moveaxis(A[None], 1, -1); np.atleast_1d(A); np.atleast_2d(A); whole(A).sum(); whole(A)[None].sum(axis=X)
np.sum(whole(A)[None], X, keepdims=True); whole(A)[None].mean(X); A[None].any(X); np.all(A)
np.any((A > B)[None], axis=X); np.mean(whole(A)); A.real; np.zeros_like(A); np.ones_like(A, dtype=D)
np.full_like(A, 3); np.zeros_like(A, subok=False); np.zeros(A.shape); np.ones(np.shape(A), D)
np.full(A.shape, S); whole(A + B)[None][(A - B)[None] > 0].sum(); A + len(B); A * (2 if B.any() else 3)
A + [1, 2, 3]; A + CAPTURED; CAPTURED * A; A - CAPTURED[1]; A + STATE.alias; A * TABLE["alias"][0]
A + isinstance(B, np.ndarray); A + np.isscalar(B); A + (np.asarray(B) is C); A + hasattr(B, "__len__")
A + np.iterable(B); A + (np is XP); A + np.nansum(whole(B)); np.nanmean(whole(A) / (A > 0) * (A > 0))
np.broadcast_to(A, (2, *A.shape)); np.float64(A); np.atleast_3d(A); np.broadcast_arrays(A, B, S)[0] + 0
np.concatenate([A, B]); np.stack([A, A * 2], N); np.array([A, A]); np.hstack([A, B]); np.vstack([B, A]); A[J]
A[..., J]; A[J, I]; A[J, J]; np.tile(A, (2, 1)); np.repeat(A, 2, None); np.roll(A[None], 1, N); np.flip(A)
np.cumsum(whole(A)); whole(A)[None].cumsum(N); np.sort(A + 0, axis=None); np.sort(A[None] + 0, N); np.triu(A)
np.diff(A, axis=N); np.append(A, B); np.outer(A[..., None][:2], [1, 2]); np.diag(A)
np.array_split(A, 2, N)[1]
""")
WHOLE_STATEMENTS = templates("""
A += B; A -= S; A *= B; A /= 2; A |= B; A[I] = S; A[I] = whole(B)[I] * 1.0 if A.dtype.kind == "f" else 1
A[I] += 1; A[I] = A[I]; A[A < 1] = 2; np.asarray(A).fill(1); A.T[I] = 0; A[I, I] = 3; np.square(A, out=A)
np.multiply(A, B, out=C); np.divide(A, B, out=C, where=B != 0); CAPTURED[0] += 1; STATE.alias[...] = 1
TABLE["alias"][0][I] += 1; scribble(); STATE.kept = A; KEPT.append((A, {"b": B}))
""")
# These may break.
OTHERS = templates("""
A.max() + 0; A.min(axis=X) + 0; np.max(A, axis=X, keepdims=True) + 0; (A > 0).max(); whole(A).sum(axis=X)
np.dot(whole(A), whole(B)); whole(A) @ whole(B).T; A[A > 0]; A[B < 1] * 2; A[m] + B[m]; A[m] - B
np.maximum(A[B > 0], C.max()) + 0; A[B > 0] * A[C > 0]; whole(A)[B > 0].mean(); np.round(A)
np.swapaxes(A, 0, -1); np.array(A, ndmin=2); np.multiply(A, S, dtype=D); whole(A).astype(D, casting="safe")
np.add(A, B, dtype=D); np.unique(whole(A)); np.partition(whole(A), 0)[..., 0]; A[whole(B).astype(int) % 2]
A.diagonal(); np.broadcast_to(A, B.shape); np.add.reduce(whole(A))
np.asarray(A.tolist(), A.dtype); A.ravel(K); A.flatten(K); A.copy(K); np.array(A, order=K)
A.reshape(-1, order=K); np.zeros_like(A, order=K); np.array(A, copy=np._CopyMode.IF_NEEDED)
np.asarray(A, copy=False); A.astype(A.dtype, copy=False); A.view(); A.astype(None)
np.zeros(np.array(A.shape, int) + 1); np.full_like(A, S); np.full(A.shape, S, D); np.array([A, A])
A + A.flags.c_contiguous; A + A.flags.f_contiguous; np.lib.stride_tricks.sliding_window_view(A, 2, axis=0)
np.ma.array(A).data; np.ma.masked_less(A, 0).filled(1); np.frombuffer(A.tobytes(), A.dtype)
np.asarray(memoryview(np.asarray(A))); A + len([0] * (B > 100).sum())
A + len(json.dumps(whole(B).mean(dtype=float))); A.imag
A + float(fractions.Fraction(whole(B).sum(dtype=float))); np.vectorize(abs)(A); np.transpose(A)
np.select([A > 0], [A], 1j).real; scipy.ndimage.maximum_filter1d(A, 2); np.array(A, subok=True); next(iter(A))
A.item(0) + B; A[whole(B).astype(int).max() * 0]; A[B]; A[B[..., 0] > 0]; A[I, None, J]; A[J, ..., J]
A[J, B > 0]; np.take(A, J, N); np.take(A, whole(B).astype(int), mode="wrap")
np.take_along_axis(A, np.argsort(B, N, stable=True), N)
np.bincount(whole(A).astype(int).ravel(), whole(B).ravel()); np.concatenate([A, B, C], X); np.delete(A, J, N)
np.concatenate([A, [S]]); np.column_stack([A, B]); np.dstack([A, B]); np.array([A, B])
np.array([A.sum() > 0, S]); np.stack([A, B], N, dtype=D); np.split(A, [1], N)[0]; np.repeat(A, [1, 0, 2], N)
np.roll(A, (1, -2), X); np.pad(A, 1); np.pad(A, (0, 2), "edge"); np.pad(A, 1, constant_values=S)
np.meshgrid(A[0], B[0])[1]; np.tril(A, -1); np.trace(whole(A)); np.diag(A, 1); np.cumprod(whole(A) > 1, N)
np.prod(np.sign(whole(A)), X); A.argmax(N); np.cumsum(whole(A), N, D); np.maximum.accumulate(A + 0, N)
np.diff(A, 2, N); np.diff(A, prepend=S); np.argmin(A); np.gradient(whole(A), axis=N)
np.trapezoid(whole(A), whole(B), axis=N); np.average(whole(A), X, whole(B) + 1)
np.interp(whole(A), [0, 2, 4], whole(B).ravel()[:3]); np.convolve(whole(A).ravel()[:9], whole(B).ravel()[:4])
np.median(A + 0, X); np.quantile(whole(A), [0.25, 0.5], X); np.nanmax(A + 0, X); np.ptp(A, X)
np.nanmedian(A + 0, N); np.searchsorted([0, 1, 2], A); np.inner(whole(A), whole(B))
np.tensordot(whole(A), whole(B), (0, 0)); np.einsum("...j,...j", whole(A), whole(B)); np.einsum("ij->ji", A)
np.einsum("ij,kj->ik", whole(A), whole(B)); np.cross(whole(A), whole(B)); np.linalg.norm(whole(A), 1, N)
np.linalg.norm(whole(A)); np.nonzero(A)[0]; np.linspace(whole(A), S, 5); np.kron(A[:2, :2], B[:2])
np.add.outer(A[0], B[0]); np.vecdot(whole(A), whole(B))
""")
OTHER_STATEMENTS = templates("""
A[I] = B[I]; A[...] = whole(B); A[B > 0] = 2; A[A < 1] = S; m = B > 1; A[m] = whole(C[m]) * 2; A[m] += 1
A[m] = whole(special.erf(A[m]) * 3); A[A > 0] = 0.5; A[B < 1] = whole(A[B < 1] * C[B < 1] + S); m[I] = True
A[m] = np.where(A[m] > B[m], A[m], 1); A[~m] = whole(B[~m]) + whole(C)[~m]; A[[0]] = 1; A[I] = [300, 1, 2]
CAPTURED[:] = whole(A); np.add(A, 1, out=CAPTURED); np.copyto(A, B); np.add(A, S, out=A, where=m); A.flat = 2
A.shape = (1, *A.shape); np.random.default_rng(0).shuffle(A); np.random.RandomState(0).shuffle(A); A.sort()
np.random.default_rng(0).random(out=np.asarray(A))
np.put(A, 0, 1); np.putmask(A, B > 0, 1); np.nan_to_num(A, copy=False)
np.asarray(A)[I] = 2; A.view()[I] = 1; A.reshape(-1)[0] = 3; A.ravel()[-1] = 2; np.ma.array(A)[I] = 1
STATE.alias = np.asarray(memoryview(np.asarray(A))); STATE.alias = A; np.add.at(A, 0, 1)
A[0], A[-1] = A[-1], A[0]; scipy.ndimage.maximum_filter1d(B + 0, 2, output=A); np.clip(A, 0, 1, out=A)
np.sum(whole(A), 0, out=B); A[J] = S; A[J] += 1; A[..., J] = whole(B)[..., J]; np.add.at(A, J, 1); A[J, J] = 2
""")


def whole(value):
    """Small whole numbers that are not negative, whose sums and casts are exact."""
    return abs(np.rint(np.clip(np.nan_to_num(value * np.float32(1)), -5, 5))).astype(
        np.float32 if value.dtype == np.float16 else value.dtype.newbyteorder("=")
    )


def make_arguments(seed, dtypes):
    """Arrays that broadcast, in assorted dtypes and layouts. Some share memory, or are one object."""
    rng, pick = np.random.default_rng(seed), random.Random(seed).choice
    full, arguments = pick(SHAPES), []
    for _ in range(4):
        shape = pick([full] * 4 + [full[1:], (*full[:-1], 1), ()])
        values = np.asarray(rng.integers(-16, 32, shape) / 8)
        if pick([False, False, True]):
            values = np.sort(values, axis=None).reshape(shape)
        dtype = np.dtype(pick(dtypes))
        array = np.array(abs(values) if dtype.kind == "u" else values).astype(dtype)
        layouts = [array, array, np.array(array, order="F"), np.stack([array, array], -1)[..., 0]]
        if array.ndim == 3:
            layouts.append(array.transpose(1, 0, 2).copy().transpose(1, 0, 2))
        others = [other for other in arguments if other.ndim][:1]
        arguments.append(pick(layouts + [other[::-1] for other in others] + others))
    return arguments


def setting(dtypes):
    def make(seed):
        a, b, c, d = make_arguments(seed, dtypes)
        hidden = [{"view": c[...]}]

        def scribble():
            hidden[0]["view"][...] = 2

        scope = {"np": np, "XP": np, "special": special, "whole": whole, "scribble": scribble}
        scope |= {"copy": copy, "fractions": fractions, "json": json, "scipy": scipy, "__name__": "program"}
        scope |= {"CAPTURED": np.arange(3.0), "STATE": types.SimpleNamespace(alias=a, kept=None)}
        return {"a": a, "b": b, "c": c, "d": d}, scope | {"TABLE": {"alias": [b[...]]}, "KEPT": []}

    return make


def is_value(value):
    return (type(value) is np.ndarray and value.size < 20_000) or isinstance(value, np.generic)


ANY = Grammar(
    WHOLE + OTHERS,
    WHOLE_STATEMENTS + OTHER_STATEMENTS,
    CHOICES,
    setting([*DTYPES, "float64", "float64", "float64", "float32", ">f8"]),
    is_value,
)
# An integer that does not fit the other operand's dtype is left to NumPy, whose releases differ on it.
FITTING = {"S": [it for it in CHOICES["S"] if it not in ("-3", "300")] + ["3", "100"]}
FUSIBLE = Grammar(
    WHOLE, WHOLE_STATEMENTS, CHOICES | FITTING, setting(["float32", "float64"]), is_value, may_raise=False
)
