//! An out kernel under the name of each op.

use super::{Arg, Error, Out, Shape, apply};
use crate::ops;

macro_rules! define_functions {
    ($family:ident: $($(#[doc = $doc:literal])* $name:ident($($param:ident $(: $order:ident)?),+) $facts:tt)*) => {
        $(define_function!($name($($param),+) $($doc)*);)*
    };
}

macro_rules! define_function {
    // These two have optional arguments.
    (clamp $($rest:tt)*) => {};
    (logit $($rest:tt)*) => {};
    ($name:ident($($param:ident),+) $($doc:literal)*) => {
        $(#[doc = $doc])*
        #[inline]
        pub fn $name<'a, 'b>($($param: impl Into<Arg<'a>>,)+ out: impl Into<Out<'b>>) -> Result<Shape, Error> {
            apply(&ops::$name::OP, &[$($param.into()),+], out.into())
        }
    };
}
crate::families!(define_functions);
