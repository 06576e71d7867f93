"""Fourier transforms along an axis, with the lengths and scalings that NumPy and PyTorch share."""

from stegun import _core
from stegun._core import Expr
from stegun.ops.arranging import like, moved, padded, sliced

# For each `norm`, the power of the length that divides the forward transform.
POWERS = {None: 0.0, "backward": 0.0, "ortho": 0.5, "forward": 1.0}


def transform(name: str, x: Expr, length: int | None, axis: int, norm: str | None) -> Expr:
    """ "fft", "ifft", "rfft" or "irfft" of the entries along an axis, which are cut or padded to fit."""
    given, last = x.shape[axis], len(x.shape) - 1
    length = (2 * (given - 1) if name == "irfft" else given) if length is None else length
    if length < 1:
        raise ValueError(f"Invalid number of FFT data points ({length}) specified.")
    needed = length // 2 + 1 if name == "irfft" else length
    x = (
        sliced(x, axis, 0, needed)
        if needed <= given
        else padded(x, axis, (0, needed - given), [like(x, 0)] * 2)
    )
    result = _core.hosted(name, moved(x, axis, last), option=length)
    power = 1 - POWERS[norm] if name.startswith("i") else POWERS[norm]
    return moved(result * length**-power if power else result, last, axis)
