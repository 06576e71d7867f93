"""Every whole-array function: its value with no break, its replay, and its derivatives by differences."""

import re

import numpy as np
import pytest
import scipy.fft
import scipy.linalg
import scipy.spatial.distance
import scipy.special
from agreement import agrees, assert_same
from programs import templates

import stegun
from stegun.core.trees import leaves

RNG = np.random.default_rng(1)
# A case is a function of the names that it uses. `s` and `b` are positive definite, and not quite symmetric.
SHAPES = {"k": (), "v": (7,), "w": (7,), "u": (4,), "m": (4, 5), "n": (5, 3), "t": (2, 3, 4)}
ARGUMENTS = {name: RNG.normal(size=shape) for name, shape in SHAPES.items()}
ARGUMENTS |= {"s": 4 * np.eye(4) + RNG.uniform(size=(4, 4)), "b": 4 * np.eye(4) + RNG.uniform(size=(2, 4, 4))}


def assigned(array, key, value):
    array = array * 1
    array[key] = value
    return array


def at(ufunc, array, key, value):
    array = array * 1
    ufunc.at(array, key, value)
    return array


def changed(function, array, *args):
    array = array * 1
    function(array, *args)
    return array


def in_order(array, axis):
    array = array * 1
    array.sort(axis)
    return array


def rebuilt(values, vectors):
    """A function of an eigensystem that the signs of the vectors do not change."""
    return vectors * np.sqrt(values)[..., None, :] @ vectors.mT.conj()


SCOPE = {
    "np": np,
    "la": np.linalg,
    "sl": scipy.linalg,
    "sf": scipy.fft,
    "sd": scipy.spatial.distance,
    "sp": scipy.special,
    "U": ARGUMENTS["u"],
    "__name__": "case",
}
SCOPE |= {"assigned": assigned, "changed": changed, "at": at, "in_order": in_order, "rebuilt": rebuilt}
SCOPE |= {"I": np.array([3, 0, 3, -1, 1]), "J": np.array([[0, 2], [2, -3]]), "GRID": np.linspace(-1, 1, 7)}
SCOPE |= {"BINS": np.array([0, 3, 3, 1, 0, 3, 5]), "ROWS": np.array([True, False, True, True])}
SCOPE |= {"GAPS": np.where(np.arange(20).reshape(4, 5) % 3 == 1, np.nan, 0).astype(np.float32)}

CASES = templates("""
changed(np.putmask, v, w > 0, w); changed(np.putmask, m, m > 0, k); changed(np.place, v, GRID > 0, u[:2])
changed(np.place, m, m < 0, 2); changed(np.copyto, m, v[:5]); changed(np.copyto, v, w, "safe", v > 0)
changed(np.fill_diagonal, m, k); changed(np.fill_diagonal, s, u); np.compress(ROWS, m, 0)
np.extract(GRID > 0, v); np.heaviside(v, 0.5) * w; np.count_nonzero(m > 0, 0) * k; np.isclose(v, w, 0.5) * k
np.isposinf(v) + v; np.piecewise(v, [GRID < 0], [np.sin, 2])
np.cumulative_sum(m, axis=0); np.fix(v) * w
changed(np.put_along_axis, m, J[[0, 1, 0, 0], :1], k, 1); m.view() * k; np.isreal(v) * w
np.asarray(v * w, copy=np._CopyMode.IF_NEEDED); np.broadcast_arrays(v, 2.5, k); np.zeros(7, device="cpu") + v
sd.cdist(m, n.T); sd.cdist(m, m[:2], "sqeuclidean"); sd.pdist(m, metric="cityblock")
sd.squareform(sd.pdist(m)); v[I]; v[J]; v[[1, 1, -2]]; v[I[:0]]; m[I]; m[:, J]; m[I, I]; m[J, 1:]; t[..., I]
t[1, :, I]; t[[0, 1], :, [3, 2]]; t[None, :, J, ::-2]; m[ROWS]; m[ROWS, 2]; t[:, :, ROWS]; v[np.argsort(w)]
v[np.argmax(w)]; m.T[I]; v[v.argmin()]; assigned(v, I, w[:5]); assigned(v, J, k); assigned(m, (I, I), k * 2)
assigned(m, ROWS, v[:5]); assigned(m, (slice(None), [0, 2]), u[:, None]); assigned(v, np.argsort(w), w)
assigned(v, I[:0], k); at(np.add, v, I, w[:5]); at(np.subtract, m, (I, I), k); at(np.add, m, I, v[:5])
np.take(m, J); m.take(J, 1); np.take(v, [9, -9], mode="clip"); np.take(v, [9, -9], mode="wrap"); np.take(v, 2)
np.take_along_axis(m, np.argsort(m, 0), 0); np.take_along_axis(m, I, None); np.take_along_axis(m, I[None], 1)
np.bincount(BINS, v); np.bincount(BINS, v, 9); np.bincount(BINS) * k; np.delete(m, [0, 2], 1)
np.concatenate([v, w, u]); np.concatenate([m, m * k], -1); np.concatenate([m, v], None); np.concatenate(t)
np.concatenate([[1.0], v, v[:0]]); np.stack([v, w], 1); np.stack([k, k * k]); np.hstack([m, u[:, None]])
np.hstack([k, v]); np.vstack([v, w]); np.dstack([v, w]); np.column_stack([u, m]); np.append(v, k)
np.append(m, m, 0); np.split(v * w, [2, 5]); np.array_split(v * w, 3); np.hsplit(m * k, 5)
np.vsplit(m * k, 2); np.dsplit(t * k, 2); np.unstack(m * k); np.tile(v, 2); np.tile(m, (2, 1, 3))
np.repeat(m, 2); np.repeat(m, [1, 0, 3, 2], 0); u.repeat(3); np.roll(v, 2); np.roll(m, -7)
np.roll(m, (1, 2), (0, 1)); np.flip(m * k); np.flip(t * k, 1); np.fliplr(m * k); np.flipud(m * k)
np.pad(v, 2); np.pad(m, ((1, 0), (2, 3)), constant_values=k); np.pad(m, 2, "edge")
np.pad(v, (9, 1), "reflect"); np.pad(m, 1, "wrap"); np.pad(v, 3, "symmetric"); np.broadcast_to(u, (3, 4)) * k
np.meshgrid(u, v); np.meshgrid(u, v, w, indexing="ij"); np.linspace(k, 3, 6)
np.linspace(v, w, 4, endpoint=False, axis=1); np.linspace(0, k, 5, retstep=True); np.diag(u); np.diag(u, -2)
np.diag(m * k, 1); np.diagflat(n); np.tril(m); np.triu(t, 1); np.tril(u, -1); np.trace(m); t.trace(1, 1, 2)
np.diagonal(t * k, 0, 0, 2); np.array([k, k**2, 1.0]); np.array([[k, 1], [v[0], v[1]]]); np.asarray((v, w))
[it * k for it in m]; np.kron(u, v); np.kron(m, n); np.eye(4) * k + s; np.sum([v, w], 0); np.exp([k, v[0]])
np.mean([k, v[1]]); la.norm([k, v[0]]); np.diag([k, 2.0]); np.reshape([k, 1, 2, k], (2, 2))
np.transpose([v, w]); np.ones((3, 2)) @ [k, 1]; la.solve([[k, 1], [1, 9]], [k, 2])
np.interp(GRID, [-1, 0, 1], [k, 0, k * k]); np.polyval([k, 1, v[0]], GRID); sp.expit([k, v[0]])
sp.logsumexp([v, w], axis=0); np.max([v, w], axis=0); np.meshgrid(u, v, w, sparse=True)
np.cumsum(v); m.cumsum(); np.cumsum(t, 1); np.cumprod(v); t.cumprod(-1); np.cumprod(m, 0); np.prod(v)
np.prod(t, (0, 2), keepdims=True); m.prod(0); np.prod(v[:0]) * k; np.add.accumulate(m)
np.multiply.reduce(m, 1); np.maximum.accumulate(v); np.minimum.accumulate(m, 1); np.subtract.outer(u, v)
np.diff(v); np.diff(m, 2, 0); np.diff(v, prepend=k, append=u); np.gradient(v); np.gradient(m, 0.5)
np.gradient(v, GRID**3, edge_order=2); np.gradient(v, k)
np.gradient(m, np.arange(4) + u - U, 2.0, edge_order=2); np.gradient(v, np.cumsum(np.exp(w))); np.trapezoid(v)
np.trapezoid(v, w); np.trapezoid(m, u, axis=0); np.trapezoid(m, dx=k); np.trapezoid(m, m**2); np.average(m)
np.average(v, weights=np.exp(w)); np.average(m, 0, u**2, True); np.ptp(m, axis=1); np.cov(m)
np.corrcoef(v, w); np.interp(v, GRID, w); np.interp(m, np.sort(v), w, k, 2.0); np.interp(k, GRID, w)
np.convolve(v, u); np.convolve(u, v, "same"); np.convolve(v, u, "valid"); np.convolve(v, u[:3], "same")
np.correlate(v, u); np.correlate(v, u, "full"); np.correlate(v, u, "same"); np.correlate(u, v, "full")
np.nansum(m + GAPS); np.nanmean(m + GAPS, 0); np.nanvar(m + GAPS, 1); np.nanstd(m + GAPS)
np.nanmax(m + GAPS, 1); np.nanmin(m + GAPS); np.nanprod(m + GAPS, 0); np.nancumsum(m + GAPS, 1)
np.nancumprod(m + GAPS); np.nanmedian(m + GAPS, 1); np.nanquantile(m + GAPS, 0.3, 0)
np.nanpercentile(m + GAPS, [10, 80])
np.sort(v); np.sort(m, 0); np.sort(t, None); in_order(m, 0); np.median(v); np.median(m, 0)
np.median(t, (0, 2)); np.quantile(v, 0.3); np.quantile(m, [0, 0.45, 1], 1, keepdims=True)
np.percentile(t, 35, 1); np.quantile(v, np.cos(k) ** 2); v[np.searchsorted(GRID[1:], w)]; np.argmin(m, 1) * k

m @ n; u @ m; m.T @ u; v @ w; t @ m; b @ b; b @ u; u @ b; t[:, None] @ b; np.dot(m, n); np.dot(t, b); m.dot(k)
np.outer(u, m); np.inner(t, s); np.inner(v, w); np.vdot(m, m); np.tensordot(t, m, 1); np.tensordot(m, m)
np.tensordot(t, b, ([0, 2], [0, 1])); np.tensordot(u, v, 0); np.einsum("ij,jk", m, n); np.einsum("ii", s)
np.einsum("ii->i", s * k); np.einsum("ij->ji", m * k); np.einsum("...ij,...j->...i", b, t[:, 0])
np.einsum("i,ij,j", u, s, u); np.einsum("ij,ij->j", m, m); np.einsum("aij,jk,kl->la", t, m, n, optimize=True)
np.einsum(m, [0, 1], n, [1, 2], [2, 0]); np.cross(n, n[::-1] ** 2); np.cross(v[:3], n)
np.cross(t, t**2, axis=1); la.multi_dot([s, m, n]); la.matrix_power(s, 3); la.matmul(m, n); la.outer(u, v)
la.trace(b); np.vecdot(m, m[0])
la.norm(v); la.norm(m); la.norm(v, 1); la.norm(v, 3); la.norm(v, np.inf); la.norm(m, axis=1, keepdims=True)
la.norm(m, 1); la.norm(m, -np.inf); la.norm(t, "fro", (0, 2)); la.vector_norm(t, axis=(1, 2))
la.matrix_norm(b); la.solve(s, u); la.solve(s, m); la.solve(b, m); la.solve(b, u); la.solve(s, b); la.inv(s)
la.inv(b); la.det(s); la.det(b); la.slogdet(-s[:3, :3]); la.slogdet(b); la.cholesky(s); la.cholesky(b)
la.cholesky(s, upper=True); la.eigvalsh(s); la.eigvalsh(b, "U"); rebuilt(*la.eigh(s)); rebuilt(*la.eigh(b))
rebuilt(*la.eigh(s, "U")); sl.cholesky(s); sl.cholesky(s, True); sl.cho_solve(sl.cho_factor(s), m)
sl.cho_solve((s, True), u); sl.cho_factor(s, lower=True)[0]; sl.solve_triangular(s, m)
sl.solve_triangular(s, u, lower=True); sl.solve_triangular(s, m, "T", unit_diagonal=True)
sl.solve_triangular(b, b, lower=True); sl.cholesky(b); sl.solve(s, m); sl.solve(s, u, assume_a="pos")
sl.solve(s, u, assume_a="sym", lower=True); sl.solve(b, b); sl.solve(s, u, transposed=True); sl.inv(s)
sl.det(b); sl.norm(v); sl.norm(m, 1); sl.eigvalsh(s); rebuilt(*sl.eigh(s)); sl.cho_solve((b, False), b)
sl.cho_solve(sl.cho_factor(b), b)
np.fft.fft(v); np.fft.ifft(v + 1j * w); np.fft.rfft(v); np.fft.rfft(m, 8, 0); np.fft.irfft(v + 1j * w)
np.fft.irfft(v + 1j * w, 9); np.fft.fft(m, 3, norm="ortho"); np.fft.fft2(m); np.fft.rfftn(t, norm="forward")
np.fft.irfft2(np.fft.rfft2(m) ** 2, m.shape); np.fft.ifftn(t); np.fft.fftshift(m); np.fft.ifftshift(v)
sf.fft(v); sf.irfft(sf.rfft(v) * sf.rfft(w), 7); sf.fft2(m); sf.fftshift(v)

la.solve(s + 1j * s.T, u); la.inv(b * (1 + 1j * k)); la.det(s + 1j * b[0]); la.slogdet(s + 1j * b[0])
la.norm(v + 1j * w); (m + 1j) @ (n * (k + 2j)); np.vdot(v + 1j * w, w + 1j); np.cumprod(v + 1j * w)
(v + 1j * w)[I]; np.concatenate([v + 1j, w]); np.convolve(v + 1j * w, u - 1j)
np.correlate(v + 1j, u * (k + 1j)); la.eigvalsh(s + 0.2j * np.tril(b[0], -1))
rebuilt(*la.eigh(s + 0.2j * np.tril(b[0], -1))); la.cholesky(s + 0.2j * np.tril(b[0], -1))
sl.solve_triangular(s + 1j * b[0], u, "C"); sl.cho_solve(sl.cho_factor(s + 0.2j * np.triu(b[0], 1)), u)
la.cholesky(s + 0.2j * np.triu(b[0], 1), upper=True)
""")


def compiled(case):
    """The case as a function, and its arguments."""
    names = sorted(set(re.findall(r"(?<![\w.\"])[a-z](?![\w\"])", re.sub(r'".*?"', "", case))))
    return eval(f"lambda {', '.join(names)}: {case}", SCOPE), [ARGUMENTS[name][()] for name in names]


def numbers(tree):
    return np.concatenate([np.ravel(it) for it in leaves(tree)])


def along(function, arguments, directions, step=1e-6):
    ends = (
        function(*(a + it * d for a, d in zip(arguments, directions, strict=True))) for it in (step, -step)
    )
    return np.subtract(*map(numbers, ends)) / (2 * step)


def assert_near(got, expected):
    np.testing.assert_allclose(
        got, expected, rtol=2e-6, atol=2e-6 * max(np.abs(expected).max(initial=0), 0.1)
    )


@pytest.mark.parametrize("case", CASES)
def test_value(case):
    function, arguments = compiled(case)
    # Fused alone, a routine that may choose another sign for an eigenvector is its own library's.
    is_strict = not any(it in case for it in ("sl.eigh", 'eigh(s, "U")'))
    for convert in (np.float64, np.float32, lambda it: np.array(it, order="F")[()]):
        agrees(function, *map(convert, arguments), strict=is_strict)


@pytest.mark.parametrize("case", CASES)
def test_replay(case):
    function, arguments = compiled(case)
    jitted = stegun.jit(function)
    for given in (arguments, [it * 1.01 + 0.01 for it in arguments]):
        got = jitted(*given)
        assert_same(got, function(*given))
        # LAPACK rounds by an operand's layout, which a check may change. Distances are SciPy's own.
        if not any(it in case for it in ("eigh", '"C"', "sd.")):
            np.testing.assert_array_equal(numbers(got), numbers(stegun.fuse(function)(*given)))


@pytest.mark.parametrize("case", CASES)
def test_derivatives(case):
    function, arguments = compiled(case)
    rng, every = np.random.default_rng(2), tuple(range(len(arguments)))
    directions = [rng.normal(size=np.shape(it)) for it in arguments]

    def loss(*given):
        return sum(np.sin(np.real(it) / 7 + np.imag(it) / 5 + 1).sum() for it in leaves(function(*given)))

    tangents = numbers(stegun.jvp(function, arguments, directions)[1])
    assert_near(tangents, along(function, arguments, directions))

    gradient = stegun.grad(loss, every)
    assert_near(numbers(gradient(*arguments)) @ numbers(directions), along(loss, arguments, directions)[0])

    rows = stegun.hessian(loss, every)(*arguments)
    products = [
        sum(np.tensordot(it, d, d.ndim) for it, d in zip(row, directions, strict=True)) for row in rows
    ]
    assert_near(numbers(products), along(gradient, arguments, directions))
