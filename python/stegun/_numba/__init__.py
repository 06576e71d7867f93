"""`stegun.special` on scalars inside numba, which calls `init`, by its entry point, when it first runs."""

from stegun.core.extras import require


def init() -> None:
    require("numba")
    from stegun import special
    from stegun._numba import ops, wrappers

    functions = (getattr(special, name) for name in special.__all__)
    for name in {it.__name__ for it in functions if hasattr(it, "nin")} | wrappers.OPS:
        ops.register(name)
