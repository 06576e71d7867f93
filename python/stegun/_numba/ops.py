"""A ufunc's call on scalars, compiled to a call of C code.

The code is linked by a symbol's name and not by its address, so that `cache=True` works.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin
from numba.np.numpy_support import as_dtype

from stegun import _core

_RUN_KERNEL = "stegun.run_kernel"
binding.add_symbol(_RUN_KERNEL, _core.RUN_KERNEL)


def dtype_of(name: str, argument: Any) -> np.dtype:
    if not isinstance(argument := types.unliteral(argument), types.Number | types.Boolean):
        raise TypingError(f"inside numba, {name} takes single numbers and not {argument}")
    return as_dtype(argument)


def _signature(ufunc: np.ufunc, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """That of the ufunc's own loop. Its orders are float64."""
    if kwargs or len(args) != ufunc.nin:
        raise TypingError(f"inside numba, {ufunc.__name__} takes {ufunc.nin} positional arguments")
    given = [dtype_of(ufunc.__name__, argument) for argument in args]
    try:
        dtypes = ufunc.resolve_dtypes((*given, *[None] * ufunc.nout))
    except TypeError:
        raise TypingError(f"{ufunc.__name__} does not take ({', '.join(map(str, given))})") from None
    operands: list[Any]
    *operands, result = map(from_dtype, dtypes[: ufunc.nin + 1])
    # A ufunc has a loop for integer orders too, as SciPy's do.
    if isinstance(result, types.Float):
        operands = [types.float64 if isinstance(it, types.Integer) else it for it in operands]
    return (types.UniTuple(result, ufunc.nout) if ufunc.nout > 1 else result)(*operands)


def _symbol(name: str, kind: str, dtype: np.dtype) -> str:
    return f"stegun.{kind}.{name}.{dtype}"


def _call(builder: Any, symbol: str, result: Any, args: Sequence[Any]) -> Any:
    declared = ir.FunctionType(result, [argument.type for argument in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, declared, symbol), args)


def _lower(ufunc: np.ufunc, context: Any, builder: Any, signature: Any, args: Sequence[Any]) -> Any:
    name, result = ufunc.__name__, signature.return_type
    dtype = as_dtype(result.dtype if ufunc.nout > 1 else result)
    is_direct = _core.scalar_function(name, dtype.name) is not None
    if is_direct and ufunc.nout == 1:
        return _call(builder, _symbol(name, "function", dtype), context.get_value_type(result), args)
    out = cgutils.alloca_once(builder, context.get_data_type(result))
    if is_direct:
        _call(builder, _symbol(name, "function", dtype), ir.VoidType(), [*args, out])
    else:
        stored = map(partial(context.get_value_as_data, builder), signature.args, args)
        places = [cgutils.alloca_once_value(builder, value) for value in stored]
        places += [cgutils.gep(builder, out, 0, at) for at in range(ufunc.nout)] if ufunc.nout > 1 else [out]
        packed = cgutils.pack_array(builder, [builder.bitcast(it, cgutils.voidptr_t) for it in places])
        symbol = _symbol(name, "kernel", dtype)
        kernel = builder.module.globals.get(symbol) or ir.GlobalVariable(
            builder.module, ir.IntType(8), symbol
        )
        listed = builder.bitcast(cgutils.alloca_once_value(builder, packed), cgutils.voidptr_t)
        _call(builder, _RUN_KERNEL, ir.VoidType(), [kernel, listed])
    return context.unpack_value(builder, result, out)


def register(name: str) -> None:
    ufunc = _core.ufunc(name)
    # Code from numba's cache is linked with no lowering, so every symbol must be there from the start.
    for dtype in {np.dtype(loop[-1]) for loop in ufunc.types}:
        if address := _core.scalar_function(name, dtype.name):
            binding.add_symbol(_symbol(name, "function", dtype), address)
        else:
            binding.add_symbol(_symbol(name, "kernel", dtype), _core.scalar_kernel(name, dtype.name))

    @infer_global(ufunc)
    class Typing(AbstractTemplate):
        def generic(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
            return _signature(ufunc, args, kwargs)

    @lower_builtin(ufunc, types.VarArg(types.Any))
    def _(context: Any, builder: Any, signature: Any, args: Sequence[Any]) -> Any:
        return _lower(ufunc, context, builder, signature, args)
