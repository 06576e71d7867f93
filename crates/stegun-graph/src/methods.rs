//! Each public op as a method of its first operand.

use stegun_ops::for_aliases;

use crate::Expr;
use crate::functions::{self, Argument};

macro_rules! method {
    ($alias:ident = $name:ident $params:tt) => {
        method!($alias $name $params Expr);
    };
    ($method:ident $name:ident($first:ident $(: $first_kind:ident)? $(, $param:ident $(: $kind:ident)?)*) $result:ty) => {
        #[doc = concat!("[`", stringify!($name), "`](functions::", stringify!($name), "), with this node as `", stringify!($first), "`.")]
        #[must_use]
        #[track_caller]
        pub fn $method(&self $(, $param: impl Into<Argument>)*) -> $result {
            functions::$name(self $(, $param)*)
        }
    };
}

macro_rules! define_methods {
    (($family:ident Internal $defaults:tt) $($entry:tt)*) => {};
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt -> ($($part:ident),+) $body:tt) => {
        method!($name $name $params [Expr; [$(stringify!($part)),+].len()]);
    };
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt $body:tt) => {
        method!($name $name $params Expr);
        for_aliases!([method] $section $name $params $body);
    };
}

impl Expr {
    stegun_ops::families!(define_methods);
}
