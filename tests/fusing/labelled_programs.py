"""Random programs on pandas and xarray objects, whose steps are exact or use stegun's own kernels."""

import random
import types

import numpy as np
import pandas as pd
import xarray as xr
from programs import Grammar, templates

from stegun import special

CHOICES = {
    "S": templates("2; -3; 1; 0.5; -1.25; np.float64(1.5); np.float32(2)"),
    "Z": templates("0; 0.0; 300; True; np.nan; np.int64(7); None"),
    "D": templates('float; np.float32; "float64"; bool'),
    "N": templates('int; np.int8; np.uint8; "Int64"; "category"; str'),
}

WHOLE = templates("""
A + B; A - B; A * B; A / B; A + S; S - A; A * S; S / A; A ** 2; -A; abs(A); A // 2; A % 3; A * B + C
np.sqrt(A); np.floor(A); np.maximum(A, B) + 0; np.fmin(A, B) + 0; special.erf(A); special.xlogy(A, B)
(A > B) * C; ((A > 0) & (B < 1) | ~(C == 1)) * A; A.astype(D) * 1.0; A.round(1); A * len(B) / B.shape[0]
np.where(A > 0, B, S) * C; A + np.asarray(B); np.array(A) - B; A + np.zeros_like(B); np.nan_to_num(A) + B
A + STATE.alias; A + isinstance(B, KIND); A.astype(float).clip(-1, 2) + 0
""")
WHOLE_STATEMENTS = templates("t = A * 2.0; t += 2; t *= t; STATE.kept = A")
OTHERS = templates("""
A // B; A % B; A // Z; Z % A; divmod(A, B)[0]; A + Z; A * Z; A & B; A | 1; ~A; A ** B // 1 * 0; A == Z
(A if hasattr(A, "iloc") else A > 0).astype(N); A.clip(Z, B) + 0; A.clip(3, 1) + 0; A.clip(Z, 2.5) + 0
np.clip(A, 0, 1) + 0; np.round(A); A.round(-1); A - A.max(); A.fillna(0); A.where(B > 0); A.cumsum() * 0
A[::-1]; A[1:] + B; A.copy(); A.T; np.sum(A > 0); A.values + B; A.to_numpy(); np.asarray(A)
np.asarray(A, float); np.where(A, B, C); A.rename("other"); A["u"]; A.isnull(); np.add(A, B, dtype=float)
A + [1, 2, 3, 4]; A + np.arange(4); t; np.isnan(A); np.select([A > 0], [B]); pd.concat([A, B])
pd.DataFrame({"p": A, "q": B}); pd.Series(np.asarray(A) * 2); type(A)(A); A.apply(abs); t * 2
""")
OTHER_STATEMENTS = templates("""
A += B; A -= S; A *= 2; A //= B; t += B; t += S; t //= B; t = A + B; A[A > 1] = 0; A.iloc[0] = 1; A[0] = 1
A["u"] = 2; A.name = "renamed"; A.attrs["unit"] = "m"; A.columns = list("pq"); A.index = list("wxyz")
A.values[0] = 1; STATE.alias.iloc[1] = 3; STATE.alias *= 2; np.add(A, 1, out=B); A.fillna(0, inplace=True)
np.asarray(A)[0] = 2
""")

KINDS = [
    lambda values, name, index: pd.Series(values[:, 0], index, name=name),
    lambda values, name, index: pd.Series(values[:, 0], index, name=name),
    lambda values, name, index: pd.DataFrame(values, index, ["u", "v"]),
    lambda values, name, index: xr.DataArray(values, {"t": index}, ("t", "s"), name),
]


def setting(dtypes, is_aligned):
    def make(seed):
        rng, pick = np.random.default_rng(seed), random.Random(seed).choice
        kind, rows, arguments = pick(KINDS), pick([4, 4, 300]), {}
        for name in "abc":
            values = (rng.integers(-8, 12, (rows, 2)) / pick([1, 4])).astype(pick(dtypes))
            if values.dtype.kind == "f" and pick([False, True]):
                values[1, 0] = np.nan
            index = np.arange(rows) + (0 if is_aligned else pick([0, 0, 0, 0, 1]))
            arguments[name] = kind(values, pick(["x", "x", "y", None]), index)
            arguments[name].attrs = pick([{}, {}, {"unit": "s"}])
        state = types.SimpleNamespace(alias=pick([arguments["a"], arguments["a"].copy()]), kept=None)
        return arguments, {
            "np": np,
            "pd": pd,
            "special": special,
            "STATE": state,
            "KIND": type(arguments["a"]),
        }

    return make


def is_value(value):
    is_array = isinstance(value, pd.Series | pd.DataFrame | xr.DataArray | np.ndarray)
    return is_array and value.size < 5000 and np.asarray(value).dtype.kind in "biuf"


ANY = Grammar(
    WHOLE + OTHERS,
    WHOLE_STATEMENTS + OTHER_STATEMENTS,
    CHOICES,
    setting(["float64", "float64", "float32", "int64", "int8", "bool"], False),
    is_value,
)
FUSIBLE = Grammar(
    WHOLE, WHOLE_STATEMENTS, CHOICES, setting(["float64", "float32"], True), is_value, may_raise=False
)
