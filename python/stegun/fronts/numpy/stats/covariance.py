"""The factor of a covariance matrix that SciPy's multivariate distributions work with."""

from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.core.trace import Handler, is_held
from stegun.fronts.numpy.handlers import arranging, whole
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import linalg
from stegun.ops.arranging import entry

op = Expr.apply

_FIELDS = {"_M", "eps", "V", "rank", "U", "log_pdet", "_pinv"}
# SciPy takes an eigenvalue under about 2e-10 of the largest for 0.
_LEAST_SHARE = 1e-9


@whole
@arranging
def _factor(trace: NumpyTrace, self: Any, M: Any, allow_singular: bool = True) -> None:
    """SciPy's is made of eigenvectors, which have no slope where eigenvalues repeat. A triangle serves."""
    kind = type(self)
    if not is_held(M):
        kind.__init__(self, trace.check(M, "needs a covariance matrix").copy(), allow_singular=allow_singular)
        return
    if M.dtype != float or M.ndim != 2 or len(M) != M.shape[1] or not M.size:
        raise Unsupported
    kind.__init__(self, np.eye(len(M)))
    if vars(self).keys() != _FIELDS:
        raise Unsupported

    def object_to(matrix: np.ndarray) -> None:
        if kind(matrix, allow_singular=allow_singular).rank < len(matrix):
            raise Unsupported

    node = trace.expr(M)
    is_finite = op("isfinite", node)
    values = linalg.unpack_eigh(_core.hosted("eigh", op("select", is_finite, node.detached(), 0.0)))[0]
    is_singular = op("less_equal", entry(values, 0, 0), _LEAST_SHARE * entry(values, 0, -1))
    is_faulty = op("logical_or", op("logical_not", is_finite).reduce("max", [0, 1], False), is_singular)
    trace.require(is_faulty, "checks a covariance", object_to, node)
    # A replay makes that check after it has computed.
    root = np.linalg.cholesky(np.where(trace.lazy(is_faulty), np.eye(len(M)), M))
    self._M, self.U, self.log_pdet = M, np.linalg.inv(root).T, 2 * np.log(root.diagonal()).sum()


HANDLERS: dict[tuple[str, ...], Handler] = {("scipy.stats._multivariate", "_PSD", "__init__"): _factor}
