"""What makes CuPy's functions recognise a stand-in."""

import sys
from typing import Any

import cupy
import cupyx.scipy.special

from stegun.fronts.cupy.ufuncs import handler_of
from stegun.fronts.numpy.standin import subclasses


class _Methods:
    _trace: Any

    def _real_class(self) -> type:
        return cupy.ndarray

    _apparent_class = _real_class

    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **kwargs: Any) -> Any:
        """CuPy answers a ufunc of SciPy's with its own of that name."""
        name = ufunc.__name__
        is_scipys = getattr(sys.modules.get("scipy.special._ufuncs"), name, None) is ufunc
        if is_scipys and method == "__call__" and not kwargs and hasattr(cupyx.scipy.special, name):
            return getattr(cupyx.scipy.special, name)(*inputs)
        return super().__array_ufunc__(ufunc, method, *inputs, **kwargs)  # type: ignore[misc]

    def __cupy_override_elementwise_kernel__(self, kernel: Any, /, *args: Any, **kwargs: Any) -> Any:
        handler = handler_of(kernel) if isinstance(kernel, cupy.ufunc) else None
        given = {name: value for name, value in kwargs.items() if value is not None}
        return self._trace.dispatch(kernel, handler, args, given, kernel.name)

    def __pow__(self: Any, exponent: Any) -> Any:
        """NumPy's operator squares bools as int8."""
        return cupy.power(self, exponent) if self.dtype == bool else super().__pow__(exponent)  # type: ignore[misc]

    def __cupy_get_ndarray__(self) -> Any:
        self._trace.note_break(None, [self], "needs a real array")
        return self._trace.lend(self)

    @property
    def __cuda_array_interface__(self) -> Any:
        return self.__cupy_get_ndarray__().__cuda_array_interface__

    @property
    def device(self) -> Any:
        return self._trace.device


KINDS = subclasses(_Methods)
