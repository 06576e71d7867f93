//! What the op table states about one op.

use crate::{DType, Kernel};

/// An element-wise operation. Two ops are equal when their names are.
#[derive(Debug)]
#[non_exhaustive]
pub struct Op {
    /// PyTorch's name where it has one, otherwise NumPy's or SciPy's.
    pub name: &'static str,
    /// Other names, with the same arguments.
    pub aliases: &'static [&'static str],
    /// The section of the table that holds the op.
    pub family: &'static str,
    /// Definition, domain and conventions.
    pub doc: &'static str,
    /// Parameter names.
    pub params: &'static [&'static str],
    /// The parameter that is a degree, order or branch. It takes no part in promotion, has no derivative,
    /// and reaches every kernel as f64.
    pub order: Option<usize>,
    /// The largest error in f32 and in f64, in ULPs.
    pub bounds: [f64; 2],
    /// Arguments and their exact results.
    pub special: &'static [(&'static [f64], f64)],
    /// The kernel for operands of a dtype at the current SIMD level. Half types have none: they compute in
    /// the 32-bit type.
    pub kernel: fn(DType) -> Option<Kernel>,
}

impl Op {
    pub(crate) const DEFAULT: Op = Op {
        name: "",
        aliases: &[],
        family: "",
        doc: "",
        params: &[],
        order: None,
        bounds: [2.0, 2.0],
        special: &[],
        kernel: |_| None,
    };
}

impl PartialEq for Op {
    fn eq(&self, other: &Op) -> bool {
        core::ptr::eq(self, other) || self.name == other.name
    }
}

impl Eq for Op {}

impl core::hash::Hash for Op {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
