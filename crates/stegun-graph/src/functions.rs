//! A function for each op of the table, and the operators of [`Expr`].
//!
//! An argument is a node or an `f64`, which takes the dtype of the nodes beside it. Like the operators of an
//! array library, these panic on dtypes or shapes that do not fit; [`Expr::apply`] returns the error instead.

use stegun_ops::{DType, Op, ops};

use crate::Expr;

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

#[track_caller]
fn call<const N: usize>(op: &'static Op, arguments: [Argument; N]) -> Expr {
    let dtype = arguments.iter().enumerate().find_map(|(index, argument)| match argument {
        Argument::Node(node) if op.promotes(index) => Some(node.dtype()),
        _ => None,
    });
    let operands = arguments.into_iter().enumerate().map(|(index, argument)| match argument {
        Argument::Node(node) => node,
        Argument::Number(number) => {
            Expr::scalar(number, op.operand_dtype(index, dtype.unwrap_or(DType::F64)))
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

        impl std::ops::$Trait<$Node> for f64 {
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
