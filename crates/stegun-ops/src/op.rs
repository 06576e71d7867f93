//! What the op table states about one op.

use crate::{DType, JointKernel, Kernel};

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
    /// The result is complex, and real operands are first cast to that dtype.
    Complex,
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
    /// and reaches every kernel as f64. Where there are several this is the first: see [`Op::is_order`].
    pub order: Option<usize>,
    /// A bit for each parameter that is an order.
    pub(crate) orders: u8,
    /// A bit for each parameter that stays real when the op is applied at a complex dtype, and
    /// [`Op::RESULT`] if the result does.
    pub(crate) reals: u8,
    /// Whether its real kernel is a routine, which costs several times what a formula does.
    #[doc(hidden)]
    pub is_routine: bool,
    /// The dtypes of the operands and the result.
    pub signature: Signature,
    /// The largest error in f32 and in f64, in ULPs.
    pub bounds: [f64; 2],
    /// Arguments and their exact results.
    pub special: &'static [(&'static [f64], f64)],
    /// The kernel for operands of a dtype at the current SIMD level. Half types have none unless the
    /// result depends on their format: see [`Op::compute_dtype`].
    pub kernel: fn(DType) -> Option<Kernel>,
    /// For an op of several results, the ops that give one each, from the same parameters. It then has no
    /// `kernel` of its own.
    pub parts: &'static [&'static Op],
    /// A kernel that gives all the `parts` for less work than theirs do, where there is one.
    pub joint_kernel: fn(DType) -> Option<JointKernel>,
}

impl Op {
    pub(crate) const RESULT: u8 = 1 << 7;
    pub(crate) const DEFAULT: Op = Op {
        name: "",
        aliases: &[],
        family: "",
        doc: "",
        params: &[],
        order: None,
        orders: 0,
        reals: 0,
        is_routine: false,
        signature: Signature::Float,
        bounds: [2.0, 2.0],
        special: &[],
        kernel: |_| None,
        parts: &[],
        joint_kernel: |_| None,
    };

    /// Whether this is the op's name or one of its aliases.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    /// Whether a parameter is a degree, order or branch.
    #[inline]
    pub fn is_order(&self, param: usize) -> bool {
        param < 8 && self.orders >> param & 1 == 1
    }

    /// Whether a parameter takes the dtype that the op is applied at. An order or a condition does not.
    pub fn promotes(&self, param: usize) -> bool {
        !self.is_order(param) && (self.signature, param) != (Signature::Select, 0)
    }

    /// Whether a parameter takes the type of the parts, when the op is applied at a complex dtype.
    #[inline]
    pub fn stays_real(&self, param: usize) -> bool {
        param < 7 && self.reals >> param & 1 == 1
    }

    /// The dtype of a parameter when the op is applied at `dtype`.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn operand_dtype(&self, param: usize, dtype: DType) -> DType {
        match self.promotes(param) {
            true if self.stays_real(param) => dtype.real(),
            true => dtype,
            false if self.is_order(param) => DType::F64,
            false => DType::Bool,
        }
    }

    /// The dtype of the result when the op is applied at `dtype`.
    pub fn result_dtype(&self, dtype: DType) -> DType {
        match self.signature {
            Signature::Predicate => DType::Bool,
            _ if self.reals & Op::RESULT != 0 => dtype.real(),
            _ => dtype,
        }
    }

    /// The dtype whose kernel serves `dtype`: itself, or the 32-bit type for a half type. `None` if the op
    /// cannot be applied at `dtype`.
    pub fn compute_dtype(&self, dtype: DType) -> Option<DType> {
        let is_served = |&dtype: &DType| match self.parts {
            [] => (self.kernel)(dtype).is_some(),
            parts => parts.iter().all(|part| (part.kernel)(dtype).is_some()),
        };
        [dtype, dtype.widened()].into_iter().find(is_served)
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
