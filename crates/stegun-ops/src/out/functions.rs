//! An out kernel under the name of each op.

use super::{Arg, Error, Out, Shape, apply, apply_joint};
use crate::{export_aliases, ops};

macro_rules! define_function {
    // These two have optional arguments.
    ($section:tt $(#[doc = $doc:literal])* clamp $($rest:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* logit $($rest:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) $body:tt) => {
        $(#[doc = $doc])*
        #[inline]
        pub fn $name<'a, 'b>($($param: impl Into<Arg<'a>>,)+ out: impl Into<Out<'b>>) -> Result<Shape, Error> {
            apply(&ops::$name::OP, &[$($param.into()),+], out.into())
        }
    };
    (($family:ident Internal $defaults:tt) $($several:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident($($param:ident $(: $kind:ident)?),+) -> ($($part:ident),+) $body:tt) => {
        $(#[doc = $doc])*
        #[inline]
        pub fn $name<'a, 'b>($($param: impl Into<Arg<'a>>,)+ $($part: impl Into<Out<'b>>),+) -> Result<Shape, Error> {
            apply_joint(&ops::$name::OP, &[$($param.into()),+], &mut [$($part.into()),+])
        }
    };
}
crate::families!(define_function);
crate::families!(export_aliases);
