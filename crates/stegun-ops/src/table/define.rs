//! Expands an entry into its op's module.

use crate::Op;

macro_rules! define_op {
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt {
        $source:ident: $code:expr, [$($slope:expr),* $(,)?], $fields:tt
    }) => {
        $(#[doc = $doc])*
        pub mod $name {
            $crate::table::define::entry!($section [$($doc)*] $name $params $fields [kernel]);
            $crate::table::define::source!($source, $name, $code, $params);
            const _: () = $crate::table::check::slopes(&OP, stringify!($source), &[$(stringify!($slope)),*]);
        }
    };
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt -> ($($part:ident),+) {
        [$($code:expr)?], $fields:tt
    }) => {
        $(#[doc = $doc])*
        pub mod $name {
            $crate::table::define::entry!($section [$($doc)*] $name $params $fields [
                parts: &[$(&super::$part::OP),+],
                joint_kernel
            ]);
            $crate::formula::joint_kernels!([$($code)?], $params, [$(stringify!($part)),+]);
        }
    };
}

/// Defines `OP` and `ENTRY`, and checks them.
macro_rules! entry {
    (
        ($family:ident $visibility:ident { $($default:ident: $usual:expr),* $(,)? })
        [$($doc:literal)*] $name:ident ($($param:ident $(: $kind:ident)?),+)
        { $($field:ident: $value:expr,)* } [$($kernels:tt)*]
    ) => {
        use $crate::table::entry::values::*;

        const NAME: &str = stringify!($name);
        const FACTS: $crate::Facts = $crate::Facts {
            $($field: $value,)*
            ..$crate::Facts { $($default: $usual,)* ..$crate::Facts::of($visibility) }
        };

        /// The op.
        pub static OP: $crate::Op = $crate::Op {
            name: NAME,
            family: stringify!($family),
            doc: concat!($($doc, "\n"),*),
            params: &[$(stringify!($param)),+],
            aliases: FACTS.aliases,
            signature: FACTS.signature,
            bounds: FACTS.bounds,
            special: FACTS.special,
            $($kernels)*,
            ..$crate::table::define::with_orders(&[$($crate::table::define::is_order!($($kind)?)),+])
        };
        pub(crate) static ENTRY: $crate::Entry = $crate::Entry { op: &OP, facts: FACTS };
        const _: () = $crate::table::check::entry(&ENTRY, &$crate::table::ENTRIES);
    };
}

macro_rules! is_order {
    () => {
        false
    };
    (Order) => {
        true
    };
}

/// Defines `kernel`, from the source that the entry names.
macro_rules! source {
    (loops, $name:ident, $code:expr, $params:tt) => {
        fn kernel(dtype: $crate::DType) -> Option<$crate::Kernel> {
            use $crate::loops::*;
            $code(dtype)
        }
    };
    (formula, $name:ident, $code:expr, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::formula::kernels!([], ($($param $(: $kind)?),+) {
            use stegun_math::families::*;
            $code($($param),+)
        });
    };
    (analytic, $name:ident, $code:expr, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::formula::kernels!([$name], ($($param $(: $kind)?),+) {
            use stegun_math::families::*;
            $code($($param),+)
        });
    };
    // In f64 at both widths, so that an f32 result is rounded once.
    (composed, $name:ident, $code:expr, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::formula::kernels!([], ($($param $(: $kind)?),+) {
            use $crate::table::define::formulas::*;
            $(let $param = stegun_math::Lanes::widen($param);)+
            L::narrow($code)
        });
    };
    (part, $name:ident, $code:expr, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::formula::kernels!([], ($($param $(: $kind)?),+) {
            use $crate::table::define::formulas::*;
            $code($($param),+)[const { $crate::table::define::position(&OP, stringify!($code)) }]
        });
    };
}

pub(super) use {define_op, entry, is_order, source};

/// Each op that has a formula, as a function over `Lanes`.
#[allow(unused_imports, reason = "few are called by another op")]
pub(super) mod formulas {
    macro_rules! import {
        ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt -> $parts:tt { [], $fields:tt }) => {};
        ($section:tt $(#[doc = $doc:literal])* $name:ident $($rest:tt)*) => {
            pub(crate) use crate::ops::$name::formula as $name;
        };
    }
    crate::formula_families!(import);
}

/// The default op, with these parameters as its orders.
pub(super) const fn with_orders(is_order: &[bool]) -> Op {
    let (mut op, mut param) = (Op::DEFAULT, is_order.len());
    while param > 0 {
        param -= 1;
        if is_order[param] {
            (op.order, op.orders) = (Some(param), op.orders | 1 << param);
        }
    }
    op
}

/// Which result of the op named `whole` a part is.
pub(super) const fn position(part: &Op, whole: &str) -> usize {
    let whole = super::check::find(whole, &super::ENTRIES).expect("`section!` names the op of a part");
    let mut index = 0;
    while !super::check::same(whole.parts[index].name, part.name) {
        index += 1;
    }
    index
}
