//! Kernels for exact operations, as plain loops that the compiler vectorises.
