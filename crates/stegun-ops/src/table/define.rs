//! Expands an entry into its op's module.

use crate::Op;

macro_rules! define_op {
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt {
        $source:ident: $code:expr, [$($slope:expr),* $(,)?], { [$($complex:expr)?] $($fields:tt)* }
    }) => {
        $(#[doc = $doc])*
        pub mod $name {
            $crate::table::define::entry!($section [$($doc)*] $name $params { $($fields)* } [
                kernel,
                is_routine: REAL.is_some() || matches!(FACTS.signature, Complex) && COMPLEX.is_some(),
                reals: $crate::table::define::reals(COMPLEX, FACTS.stays_real, PARAMS)
            ]);
            $crate::table::define::source!($source, $name, $code, $params);
            $crate::table::define::pick!(COMPLEX, complex_body, $($complex)?);

            pub(crate) struct Picks;

            impl $crate::routine::Picks for Picks {
                const REAL: Option<$crate::Pick> = REAL;
                const COMPLEX: Option<$crate::Pick> = COMPLEX;
                const ORDERS: u8 = BLANK.orders;
            }

            fn kernel(dtype: $crate::DType) -> Option<$crate::Kernel> {
                use $crate::routine::NONE;
                real_kernel(dtype).or_else(|| $crate::routine::kernel::<Picks, NONE, NONE>(dtype))
            }

            const _: () = $crate::table::check::slopes(&OP, stringify!($source), &[$(stringify!($slope)),*]);
            const _: () = $crate::table::check::routines(&OP, stringify!($source), REAL, COMPLEX);
        }
    };
    ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt -> ($first:ident $(, $part:ident)*) {
        [$($code:expr)?], { [] $($fields:tt)* }
    }) => {
        $(#[doc = $doc])*
        pub mod $name {
            $crate::table::define::entry!($section [$($doc)*] $name $params { $($fields)* } [
                parts: &[&super::$first::OP $(, &super::$part::OP)*],
                reals: super::$first::OP.reals,
                joint_kernel
            ]);
            $crate::table::derived::derived!(0, $name, $params);
            $crate::formula::joint_kernels!([$($code)?], $params, [stringify!($first) $(, stringify!($part))*], $first);
            $crate::scalar::joint_scalar!($section [$($code)?] $params $params [$first $($part)*]);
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
        const PARAMS: &[&str] = &[$(stringify!($param)),+];
        const FACTS: $crate::Facts = $crate::Facts {
            $($field: $value,)*
            ..$crate::Facts { $($default: $usual,)* ..$crate::Facts::of($visibility) }
        };
        /// What the op shares with its derivatives.
        const BLANK: $crate::Op = $crate::Op {
            name: NAME,
            family: stringify!($family),
            params: PARAMS,
            bounds: FACTS.bounds,
            ..$crate::table::define::with_orders(&[$($crate::table::define::is_order!($($kind)?)),+])
        };

        /// The op.
        pub static OP: $crate::Op = $crate::Op {
            doc: concat!($($doc, "\n"),*),
            aliases: FACTS.aliases,
            signature: FACTS.signature,
            special: FACTS.special,
            $($kernels)*,
            ..BLANK
        };
        pub(crate) static ENTRY: $crate::Entry = $crate::Entry { op: &OP, facts: FACTS, derived: &DERIVED };
        const _: () = $crate::table::check::entry(&ENTRY, &$crate::table::ENTRIES);
    };
}

/// Defines a routine's result, or that there is none, and its formula for a code generator.
macro_rules! pick {
    ($name:ident, $body:ident,) => {
        #[doc(hidden)]
        pub const $name: Option<$crate::Pick> = None;
        #[doc(hidden)]
        pub const fn $body() {}
    };
    ($name:ident, $body:ident, $routine:expr) => {
        #[doc(hidden)]
        pub const $name: Option<$crate::Pick> =
            Some($crate::Pick { routine: $routine.1, result: $routine.2 });
        #[doc(hidden)]
        pub const fn $body() -> impl stegun_math::routine::Body {
            $routine.0
        }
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

/// Defines `real_kernel`, `REAL`, `DERIVED` and, for a real formula or routine, `scalar`, from the source that the entry names.
macro_rules! source {
    (loops, $name:ident, $code:expr, $params:tt) => {
        $crate::table::define::source!(@plain $name $params);

        fn real_kernel(dtype: $crate::DType) -> Option<$crate::Kernel> {
            use $crate::loops::*;
            $code(dtype)
        }
    };
    (formula, $name:ident, $code:expr, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::table::define::source!(@formula $name ($($param $(: $kind)?),+) {
            use stegun_math::families::*;
            $code($($param),+)
        });
    };
    // In f64 at both widths, so that an f32 result is rounded once.
    (composed, $name:ident, $code:expr, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::table::define::source!(@formula $name ($($param $(: $kind)?),+) {
            use $crate::table::define::formulas::*;
            $(let $param = stegun_math::Lanes::widen($param);)+
            stegun_math::Lanes::narrow($code)
        });
    };
    (part, $name:ident, $code:expr, ($($param:ident $(: $kind:ident)?),+)) => {
        $crate::table::define::source!(@formula $name ($($param $(: $kind)?),+) {
            use $crate::table::define::formulas::*;
            $code($($param),+)[const { $crate::table::define::position(&OP, stringify!($code)) }]
        });
    };
    (complex, $name:ident, $code:expr, $params:tt) => { $crate::table::define::source!(@routine $name 0, $params,); };
    (routine, $name:ident, $code:expr, $params:tt) => { $crate::table::define::source!(@routine $name 0, $params, $code); };
    (dual, $name:ident, $code:expr, $params:tt) => { $crate::table::define::source!(@routine $name 1, $params, $code); };
    (dual_twice, $name:ident, $code:expr, $params:tt) => { $crate::table::define::source!(@routine $name 2, $params, $code); };

    (@plain $name:ident $params:tt) => {
        $crate::table::define::pick!(REAL, real_body,);
        $crate::table::derived::derived!(0, $name, $params);
    };
    (@formula $name:ident $params:tt $body:block) => {
        $crate::table::define::source!(@plain $name $params);
        $crate::formula::kernels!($params $body);
    };
    (@routine $name:ident $derivatives:tt, $params:tt, $($code:expr)?) => {
        $crate::table::define::pick!(REAL, real_body, $($code)?);
        $crate::table::derived::derived!($derivatives, $name, $params);
        $crate::table::define::source!(@scalar $params $($code)?);

        fn real_kernel(_: $crate::DType) -> Option<$crate::Kernel> {
            None
        }
    };
    (@scalar $params:tt) => {};
    (@scalar $params:tt $code:expr) => { $crate::scalar::routine_scalar!($params); };
}

pub(super) use {define_op, entry, is_order, pick, source};

/// Each op that has a formula, as a function over `Lanes`.
#[allow(unused_imports, reason = "few are called by another op")]
pub(super) mod formulas {
    macro_rules! import {
        ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt { formula: $($rest:tt)* }) => {
            pub(crate) use crate::ops::$name::formula as $name;
        };
        ($section:tt $(#[doc = $doc:literal])* $name:ident $params:tt -> $parts:tt { [$code:expr], $fields:tt }) => {
            pub(crate) use crate::ops::$name::formula as $name;
        };
        ($($other:tt)*) => {};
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

/// [`Op::reals`], from the complex routine, or else from the names in the entry.
pub(super) const fn reals(complex: Option<crate::Pick>, names: &[&str], params: &[&str]) -> u8 {
    if let Some(crate::Pick { routine, .. }) = complex {
        return (!routine.complex & ((1 << params.len()) - 1))
            | if routine.gives_complex { 0 } else { Op::RESULT };
    }
    let (mut bits, mut param) = (if super::check::holds(names, "result") { Op::RESULT } else { 0 }, 0);
    while param < params.len() {
        (bits, param) = (bits | (super::check::holds(names, params[param]) as u8) << param, param + 1);
    }
    bits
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
