//! A function for each op of the table, and the operators of [`Expr`].
//!
//! An argument is a node or a number. A number takes the dtype of the nodes beside it. If they are integers that
//! cannot hold it, they become f64, and beside a complex number they become complex. Nodes never promote each other.
//!
//! Like the operators of an array library, these panic on dtypes or shapes that do not fit; [`Expr::apply`] returns
//! the error instead.

use num_complex::Complex;
use stegun_ops::{DType, Element, Op, export_aliases, ops};

use crate::expr::is_inexact;
use crate::{Expr, Kind, ScalarBits, bytes_of};

/// A node, or a number that takes the dtype of the nodes beside it.
#[derive(Clone, Debug)]
pub enum Argument {
    /// A node.
    Node(Expr),
    /// A number.
    Number(f64),
}

impl From<Expr> for Argument {
    fn from(node: Expr) -> Self {
        Argument::Node(node)
    }
}

impl From<&Expr> for Argument {
    fn from(node: &Expr) -> Self {
        Argument::Node(node.clone())
    }
}

impl From<f64> for Argument {
    fn from(number: f64) -> Self {
        Argument::Number(number)
    }
}

impl From<i32> for Argument {
    fn from(number: i32) -> Self {
        Argument::Number(number.into())
    }
}

impl<T> From<Complex<T>> for Argument
where
    Complex<T>: Element,
{
    fn from(number: Complex<T>) -> Self {
        Argument::Node(Expr::from_bits(ScalarBits::new(bytes_of(&[number])), Complex::<T>::DTYPE))
    }
}

fn is_complex_number(node: &Expr) -> bool {
    node.dtype().is_complex() && matches!(node.kind(), Kind::Scalar(_))
}

/// Whether an op on integers or bool has the exact result with this number among them.
fn keeps(op: &Op, dtype: DType, number: f64) -> bool {
    let bits = if dtype == DType::Bool { 1 } else { 8 * dtype.size() as i32 };
    let range = match dtype.is_signed() {
        true => -(2f64.powi(bits - 1))..2f64.powi(bits - 1),
        false => 0.0..2f64.powi(bits),
    };
    // A sum of bools is their disjunction.
    let is_served = op.compute_dtype(dtype).is_some() && (dtype, op) != (DType::Bool, &ops::add::OP);
    is_served && number.fract() == 0.0 && range.contains(&number)
}

/// The dtype of the first node that promotes, and the dtype that the numbers lift it to.
fn dtypes(op: &Op, arguments: &[Argument]) -> (Option<DType>, DType) {
    let promoting = || arguments.iter().enumerate().filter(|it| op.promotes(it.0)).map(|it| it.1);
    let first = |is_number: bool| {
        promoting().find_map(|argument| match argument {
            Argument::Node(node) if is_complex_number(node) == is_number => Some(node.dtype()),
            _ => None,
        })
    };
    let is_lost =
        |dtype| promoting().any(|it| matches!(it, &Argument::Number(number) if !keeps(op, dtype, number)));
    let own = first(false);
    let lifted = match (own, first(true)) {
        (None, number) => number.unwrap_or(DType::F64),
        (Some(dtype), Some(_)) if is_inexact(dtype) => dtype.complex(),
        (Some(_), Some(_)) => DType::C128,
        (Some(dtype), None) if !is_inexact(dtype) && is_lost(dtype) => DType::F64,
        (Some(dtype), None) => dtype,
    };
    (own, lifted)
}

#[track_caller]
fn call<const N: usize>(op: &'static Op, arguments: [Argument; N]) -> Expr {
    let (own, dtype) = dtypes(op, &arguments);
    let operands = arguments.into_iter().enumerate().map(|(index, argument)| {
        let wanted = op.operand_dtype(index, dtype);
        match argument {
            Argument::Number(number) => Expr::scalar(number, wanted),
            Argument::Node(node) if is_complex_number(&node) && wanted.is_complex() => node.cast(wanted),
            Argument::Node(node) if own == Some(node.dtype()) && own != Some(dtype) && op.promotes(index) => {
                // A complex node is never lifted, so this drops no imaginary part.
                node.cast(wanted)
            }
            Argument::Node(node) => node,
        }
    });
    match Expr::apply(op, operands) {
        Ok(result) => result,
        Err(error) => panic!("{error}"),
    }
}

macro_rules! define_function {
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) $body:tt) => {
        $(#[doc = $doc])*
        #[track_caller]
        pub fn $name($($param: impl Into<Argument>),+) -> Expr {
            call(&ops::$name::OP, [$($param.into()),+])
        }
    };
    (($family:ident Internal $defaults:tt) $($several:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) -> ($($part:ident),+) $body:tt) => {
        $(#[doc = $doc])*
        #[track_caller]
        pub fn $name($($param: impl Into<Argument>),+) -> [Expr; [$(stringify!($part)),+].len()] {
            let arguments = [$($param.into()),+];
            [$(call(&ops::$part::OP, arguments.clone())),+]
        }
    };
}
stegun_ops::families!(define_function);
stegun_ops::families!(export_aliases);

macro_rules! operators {
    ($($Trait:ident $method:ident $function:ident),*) => {$(
        operators!(@for Expr, $Trait $method $function);
        operators!(@for &Expr, $Trait $method $function);
    )*};
    (@for $Node:ty, $Trait:ident $method:ident $function:ident) => {
        impl<T: Into<Argument>> std::ops::$Trait<T> for $Node {
            type Output = Expr;
            #[track_caller]
            fn $method(self, other: T) -> Expr {
                $function(self, other)
            }
        }

        operators!(@beside f64, $Node, $Trait $method $function);
        operators!(@beside i32, $Node, $Trait $method $function);
        operators!(@beside Complex<f64>, $Node, $Trait $method $function);
    };
    (@beside $Number:ty, $Node:ty, $Trait:ident $method:ident $function:ident) => {
        impl std::ops::$Trait<$Node> for $Number {
            type Output = Expr;
            #[track_caller]
            fn $method(self, other: $Node) -> Expr {
                $function(self, other)
            }
        }
    };
}
operators!(Add add add, Sub sub subtract, Mul mul multiply, Div div divide);

impl std::ops::Neg for &Expr {
    type Output = Expr;
    #[track_caller]
    fn neg(self) -> Expr {
        negative(self)
    }
}

impl std::ops::Neg for Expr {
    type Output = Expr;
    #[track_caller]
    fn neg(self) -> Expr {
        negative(self)
    }
}
