//! The derivatives that dual numbers give: ops that no entry states.

use crate::Op;

/// The derivative of an op in one parameter, or in two.
#[derive(Debug)]
pub struct Derived {
    /// It is named `f_slope_x`, or `f_curvature_x_y`.
    pub op: Op,
    /// The parameters, in their order.
    pub directions: &'static [usize],
}

/// Defines `DERIVED`, with every derivative up to this order.
macro_rules! derived {
    (0, $name:ident, $params:tt) => {
        static DERIVED: [$crate::Derived; 0] = [];
    };
    ($order:tt, $name:ident, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::table::derived::derived!(@each $name $order [] [$($param $(: $kind)?,)+] [0 1 2 3] []);
    };

    // Each real parameter gives its slope, and its curvatures with itself and with those before it.
    (@each $name:ident $order:tt $done:tt [$param:ident: Order, $($later:tt)*] [$index:tt $($indices:tt)*] $earlier:tt) => {
        $crate::table::derived::derived!(@each $name $order $done [$($later)*] [$($indices)*] $earlier);
    };
    (@each $name:ident 1 [$($done:tt)*] [$param:ident, $($later:tt)*] [$index:tt $($indices:tt)*] []) => {
        $crate::table::derived::derived!(@each $name 1 [$($done)* ("slope" $param $index)] [$($later)*] [$($indices)*] []);
    };
    (@each $name:ident 2 [$($done:tt)*] [$param:ident, $($later:tt)*] [$index:tt $($indices:tt)*] [$($other:ident $at:tt)*]) => {
        $crate::table::derived::derived!(
            @each $name 2 [
                $($done)*
                ("slope" $param $index)
                $(("curvature" $other $at $param $index))*
                ("curvature" $param $index $param $index)
            ] [$($later)*] [$($indices)*] [$($other $at)* $param $index]
        );
    };
    (@each $name:ident $order:tt [$(($kind:literal $($param:ident $index:tt)+))*] [] $indices:tt $earlier:tt) => {
        static DERIVED: [$crate::Derived; [$($kind),*].len()] = [$($crate::Derived {
            op: $crate::Op {
                name: concat!(stringify!($name), "_", $kind $(, "_", stringify!($param))+),
                doc: " A derivative, from dual numbers.",
                bounds: $crate::table::derived::bounds(BLANK.bounds),
                kernel: $crate::table::derived::derived!(@kernel $($index)+),
                is_routine: true,
                ..BLANK
            },
            directions: &[$($index),+],
        }),*];
    };
    (@kernel $first:tt) => { $crate::routine::kernel::<Picks, $first, { $crate::routine::NONE }> };
    (@kernel $first:tt $second:tt) => { $crate::routine::kernel::<Picks, $first, $second> };
}

pub(super) use derived;

/// Four times the bounds of the value, and at least 64.
pub(super) const fn bounds([single, double]: [f64; 2]) -> [f64; 2] {
    [(4.0 * single).max(64.0), (4.0 * double).max(64.0)]
}
