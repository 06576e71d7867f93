//! An op's other names, as identifiers.

macro_rules! names {
    ($($name:ident),+) => {
        &[$(stringify!($name)),+]
    };
}
pub(crate) use names;

/// Given `[path of a macro]` and an entry, invokes that with `alias = name(params)` for each of the op's aliases.
#[doc(hidden)]
#[macro_export]
macro_rules! for_aliases {
    (@ [$($then:tt)+] $name:ident $params:tt aliases: names![$alias:ident $(, $other:ident)*], $($rest:tt)*) => {
        $($then)+! { $alias = $name $params }
        $crate::for_aliases! { @ [$($then)+] $name $params aliases: names![$($other),*], }
    };
    (@ $then:tt $name:ident $params:tt aliases: names![], $($rest:tt)*) => {};
    (@ $then:tt $name:ident $params:tt $field:ident: $value:expr, $($rest:tt)*) => {
        $crate::for_aliases! { @ $then $name $params $($rest)* }
    };
    (@ $then:tt $name:ident $params:tt) => {};
    ($then:tt $section:tt $(#[doc = $doc:literal])* $name:ident $params:tt {
        $source:ident: $code:expr, $slopes:tt, { $complex:tt $($fields:tt)* }
    }) => {
        $crate::for_aliases! { @ $then $name $params $($fields)* }
    };
    ($then:tt $section:tt $(#[doc = $doc:literal])* $name:ident $params:tt -> $parts:tt {
        $code:tt, { [] $($fields:tt)* }
    }) => {
        $crate::for_aliases! { @ $then $name $params $($fields)* }
    };
}

/// Given an entry, exports the item that has its name under each alias.
#[doc(hidden)]
#[macro_export]
macro_rules! export_aliases {
    ($alias:ident = $name:ident $params:tt) => {
        #[doc(inline)]
        pub use self::$name as $alias;
    };
    ($($entry:tt)*) => {
        $crate::for_aliases! { [$crate::export_aliases] $($entry)* }
    };
}
