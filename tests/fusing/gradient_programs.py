"""Random polynomials in `w`, among writes and breaks on other data. A complex step gives their slopes."""

import random
import types

import numpy as np
from programs import Grammar, templates

# P is data, which does not depend on `w`. The dtype of `w` carries the complex step into new arrays.
CHOICES = {
    "P": ["p", "q", "r", "STATE.alias"],
    "I": ["0", "-1", "1:", ":-1", "::2", "::-1", ":", "...", "1, 1", ":, 0"],
    "J": ["[0, -1, 0]", "np.array([[1], [0]])"],
    "N": ["0", "-1"],
    "O": ['"C"', '"F"'],
}
EXPRESSIONS = templates("""
A + B; A * P; A - P; P * w; A * B / 8; A[I]; A.T; A.T * 2; A.copy(O); A.ravel(); A.reshape(-1); A[None].sum(1)
A * np.cumsum(P, 0); A * P.max(); A * (2 if P.sum() > 0 else 3); np.where(P > 0, A, B); A * float(P[0, 0])
np.zeros(P.shape, w.dtype, O); np.ones_like(A); A * np.sort(P, 0); A + P[I]; np.asarray(A); A[P > 0].sum() + B
A[J]; A[..., J]; A[J, J]; A[P > 0]; A[P[:, 0] > 0]; np.take_along_axis(A, np.argsort(P, 0), 0)
np.cumsum(A, N); np.concatenate([A, B], N); np.stack([A, B], N); np.array([A, B]); np.split(A, [1], N)[1]
np.tile(A, 2); np.repeat(A, 2, N); np.roll(A, 1, N); np.flip(A, N); np.pad(A[None], 1)[1]
np.pad(A[:], 1, "reflect"); np.diag(A); np.tril(A); np.trace(A); np.cumprod(A[:3] / 4, 0)
np.prod(A[..., :3] / 4, -1); np.diff(A, axis=N); np.trapezoid(A, axis=N); A @ P.T / 8; P @ A / 8; A @ B / 8
np.outer(A[0], B[0]); np.einsum("ij,kj->k", A, P); np.gradient(A, axis=N); np.convolve(A[0], B[0]) / 8
np.linalg.cross(A, B) / 8; np.linalg.solve(P @ P.T + np.eye(len(P)), A); np.append(A, B)
""")
STATEMENTS = templates("""
x = A + 0 * w; x = np.zeros(w.shape, w.dtype, O); x[I] = A[I]; x += A; x[I] += A[I]; x *= P; x[P > 0] = 1
x.T[I] = 2; x[p > 0] = (A + w)[p > 0] * 2; w = w + x; r = P * 2; r = np.zeros(p.shape); r = np.cumsum(P, 1)
r = P.T.copy().T; P[I] = 1; P[[0]] = 2; P.sort(); P *= -1; np.put(P, 1, 3)
np.random.default_rng(0).shuffle(P); P.flat[2] = 1; np.asarray(memoryview(P))[0] = 1; np.copyto(P, q)
P.fill(1); x[J] = A[J]; x[..., J] += A[..., J]; np.add.at(x, J, A[J]); x[J, J] = w[0, 0]
""")


def setting(seed):
    rng, pick = np.random.default_rng(seed), random.Random(seed).choice
    shape = pick([(2, 3), (3, 3), (13, 13)])
    w, p, q = (np.array(rng.integers(-2, 3, shape), float, order=pick("CF")) for _ in range(3))
    state = types.SimpleNamespace(alias=pick([p, q.copy()]))
    return {"w": w, "p": p, "q": q}, {"np": np, "STATE": state}


ANY = Grammar(EXPRESSIONS, STATEMENTS, CHOICES, setting, lambda value: np.size(value) < 2000, may_raise=False)
