//! The operations that graphs are made of. Each states all its rules in its own module.

mod apply;
mod broadcast;
mod cast;
mod markers;
mod reduce;
mod windows;

use std::sync::Arc;

pub use apply::Apply;
pub(crate) use apply::applied_at;
pub use broadcast::Broadcast;
pub use cast::Cast;
pub use markers::{Detached, Variable};
pub use reduce::{Reduce, Reduction};
use serde::{Deserialize, Serialize};
pub use windows::{Scatter, Update, View};

use crate::derivatives::Derivative;
use crate::{GraphError, Type};

/// All that a primitive must state. No method has a default, so a missing rule fails the build.
pub(crate) trait Rules {
    /// How it is printed, given its operands' text.
    fn text(&self, operands: &str) -> String;

    /// The type of the result. It refuses all that an executor could not run, since programs come as bytes too.
    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError>;

    /// Whether each element of the result depends only on the operands' elements at the same index.
    fn is_elementwise(&self) -> bool;

    /// Its JVP, which brings its transpose if it is linear.
    fn derivative(&self) -> Derivative<'_>;
}

macro_rules! primitives {
    ($($name:ident($parameters:ty),)*) => {
        /// An operation with its parameters, and with no data.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum Primitive {
            $($name($parameters),)*
        }

        impl Primitive {
            /// The name of every variant, so that a test can tell that it has left none out.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            #[inline]
            pub(crate) fn rules(&self) -> &dyn Rules {
                use std::borrow::Borrow;
                match self {
                    $(Primitive::$name(parameters) => Borrow::<$name>::borrow(parameters),)*
                }
            }
        }

        $(impl From<$name> for Primitive {
            #[inline]
            fn from(parameters: $name) -> Primitive {
                Primitive::$name(parameters.into())
            }
        })*
    };
}

// The byte form of a program numbers them in this order.
primitives! {
    Variable(Variable),
    Detached(Detached),
    Apply(Apply),
    Cast(Cast),
    Broadcast(Arc<Broadcast>),
    Reduce(Reduce),
    View(Arc<View>),
    Scatter(Arc<Scatter>),
    Update(Arc<Update>),
}

/// The operands of a primitive that takes `N`.
fn exactly<'a, const N: usize>(op: &'static str, operands: &[&'a Type]) -> Result<[&'a Type; N], GraphError> {
    operands.try_into().map_err(|_| GraphError::Arity { op, expected: N, given: operands.len() })
}
