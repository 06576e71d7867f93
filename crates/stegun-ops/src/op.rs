//! What the op table states about one op.

use crate::{DType, Kernel};

/// How the dtypes of an op's operands and result follow from the one dtype that it is applied at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signature {
    /// Operands and result share a float or complex dtype, to which integers and bool are first cast.
    Float,
    /// Operands and result share a dtype.
    Same,
    /// The operands share a dtype, and the result is bool.
    Predicate,
    /// The first operand is bool. The others and the result share a dtype.
    Select,
}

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
    /// The dtypes of the operands and the result.
    pub signature: Signature,
    /// The largest error in f32 and in f64, in ULPs.
    pub bounds: [f64; 2],
    /// Arguments and their exact results.
    pub special: &'static [(&'static [f64], f64)],
    /// The kernel for operands of a dtype at the current SIMD level. Half types have none unless the
    /// result depends on their format: see [`Op::compute_dtype`].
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
        signature: Signature::Float,
        bounds: [2.0, 2.0],
        special: &[],
        kernel: |_| None,
    };

    /// Whether a parameter takes the dtype that the op is applied at. An order or a condition does not.
    pub fn promotes(&self, param: usize) -> bool {
        self.order != Some(param) && (self.signature, param) != (Signature::Select, 0)
    }

    /// The dtype of a parameter when the op is applied at `dtype`.
    pub fn operand_dtype(&self, param: usize, dtype: DType) -> DType {
        match self.order {
            _ if self.promotes(param) => dtype,
            Some(order) if order == param => DType::F64,
            _ => DType::Bool,
        }
    }

    /// The dtype of the result when the op is applied at `dtype`.
    pub fn result_dtype(&self, dtype: DType) -> DType {
        if self.signature == Signature::Predicate { DType::Bool } else { dtype }
    }

    /// The dtype whose kernel serves `dtype`: itself, or the 32-bit type for a half type. `None` if the op
    /// cannot be applied at `dtype`.
    pub fn compute_dtype(&self, dtype: DType) -> Option<DType> {
        [dtype, dtype.widened()].into_iter().find(|&dtype| (self.kernel)(dtype).is_some())
    }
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
