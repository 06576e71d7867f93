import subprocess
import sys
from importlib import import_module

import numba
import numpy as np
import pytest
from catalogue import FUNCTIONS, arguments, assert_same
from numba.core.errors import TypingError
from numba.np.numpy_support import as_dtype
from numpy.testing import assert_allclose

from stegun import special

X = np.array([0.5, 1.0, 7.0])


def assert_compiles_alike(calls, numbers):
    """The calls, in one compiled function, give what they give in Python. Each result has its own dtype."""
    names = {"s": special, **numbers}
    function = eval(f"lambda: ({', '.join(calls)},)", names)
    compiled = numba.njit(function)
    results, dtypes = compiled(), map(as_dtype, compiled.nopython_signatures[0].return_type)
    for call, got, dtype, want in zip(calls, results, dtypes, function(), strict=True):
        assert_same(dtype.type(got), want, call)


def test_every_function_has_the_bits_of_its_ufunc():
    """Each has a dtype of its own in turn, since every call is slow to compile."""
    dtypes, calls, numbers = [np.float64, np.complex128, np.float32, np.complex64], [], {}
    for at, (name, op) in enumerate(FUNCTIONS.items()):
        own = {f"{name}_{index}": it[1] for index, it in enumerate(arguments(op, dtypes[at % 4]))}
        numbers |= own
        call = f"s.{name}({', '.join(own)})"
        calls += [f"{call}[{part}]" for part in range(len(op.parts))] or [call]
    for start in range(0, len(calls), 25):
        assert_compiles_alike(calls[start : start + 25], numbers)


def test_wrappers_and_integers():
    calls = "zeta(x) lambertw(x) lambertw(z,k=-1) spherical_jn(2,x,derivative=True) kvp(x,x) jvp(1,z,2)"
    calls += " comb(5,2) comb(x,x,repetition=True) perm(5,2) factorial(x) gamma(5) erf(True) clamp(7,1,5)"
    assert_compiles_alike([f"s.{it}" for it in calls.split()], {"x": np.float32(1.7), "z": 1 + 2j})
    assert_allclose(
        numba.njit(lambda z: special.spherical_kn(2, z, True))(1j), special.spherical_kn(2, 1j, True)
    )


def test_vectorize_and_threads():
    @numba.njit(parallel=True)
    def in_parallel(x):
        out = np.empty_like(x)
        for i in numba.prange(len(x)):
            out[i] = special.kv(1.5, x[i]) + special.sici(x[i])[1]
        return out

    assert_same(in_parallel(X), special.kv(1.5, X) + special.sici(X)[1])
    assert_same(numba.vectorize(lambda n, x: special.expn(n, x))(2, X), special.expn(2, X))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: special.erf(x), "erf takes single numbers and not array"),
        (lambda x: special.kv(1j, x[0]), r"kv does not take \(complex128, float64\)"),
        (lambda x: special.kvp(1, 2, len(x)), "`n` of kvp must be a constant"),
        (lambda x: special.factorial(3, exact=True), "factorial cannot be exact"),
    ],
)
def test_a_refusal_says_why(call, message):
    with pytest.raises(TypingError, match=message):
        numba.njit(call)(X)


CACHED = """
import numba
from stegun import special

@numba.njit(cache=True)
def f(x):
    return special.kv(1.5, x) * special.wofz(x).real

assert f(0.5) == f.py_func(0.5)
"""


def test_the_cache_serves_another_process(tmp_path, monkeypatch):
    (tmp_path / "cached.py").write_text(CACHED)
    monkeypatch.syspath_prepend(tmp_path)
    assert not import_module("cached").f.stats.cache_hits
    program = (
        f"import sys; sys.path.append({str(tmp_path)!r}); import cached; assert cached.f.stats.cache_hits"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
