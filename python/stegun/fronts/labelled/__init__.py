"""pandas, xarray and Dask: a step is fused if it is element-wise and means the same there as in NumPy.

Each of their objects is a thin disguise over a stand-in for its elements. The library itself is asked for the
kind, dtype and name of each result. Any other step breaks, and is the library's own on real objects.
"""

from stegun.fronts.labelled.trace import run

__all__ = ["run"]
