//! The macro with which a family crate states its routines.

/// Compiles formulas. Each becomes a module that holds its `Formula` and its `ROUTINE`, which the op table names.
///
/// ```text
/// routines! {
///     jv(v, x) -> F {
///         derivatives: 1,
///         prepare: order = Order::new(v),
///         region: region(v.lead(), x.lead()),
///         value: first_kind(order, x),
///     }
/// }
/// ```
///
/// A parameter has the type `F`, which is some [`Real`], or `Complex<F>` if it is marked `z: Complex`. All but
/// the last field may be left out.
///
/// | Field | Meaning |
/// |---|---|
/// | `derivatives` | How often dual numbers may differentiate it: 1 or 2 |
/// | `prepare` | Work on some parameters alone. Where those are scalars it runs once a plane. |
/// | `region` | Lanes from 0 to 63, by which elements are sorted. It affects only the time. |
/// | `sees_nan` | `true` if the formula, and not the driver, decides what a NaN argument gives |
#[macro_export]
macro_rules! routines {
    ($($name:ident $params:tt -> $result:ty { $($fields:tt)* })*) => {
        $($crate::routines! { @one $name $params $params $result { $($fields)* } })*
    };
    (@one $name:ident $params:tt ($($param:ident $(: $kind:ident)?),+) $result:ty {
        $(derivatives: $derivatives:literal,)?
        $(prepare: $state:ident = $($prepare:ident)::+($($prepared:ident),+),)?
        $(region: $region:expr,)?
        $(sees_nan: $sees_nan:literal,)?
        value: $value:expr $(,)?
    }) => {
        pub mod $name {
            use $crate::routine::{Body, Feed, Job, Numbers, Planes, Results, Routine, Source, run};

            use super::*;

            #[derive(Clone, Copy)]
            pub struct Formula;

            impl Body for Formula {
                #[inline(always)]
                fn run<F: Real>(feed: &mut Feed<F, impl Source<F::Lanes>>) {
                    #[allow(unused, reason = "not every routine prepares")]
                    let mut kept = $crate::routines!(@kept $($state)?);
                    while feed.advance() {
                        $crate::routines!(@take feed $params);
                        $(let $state = match kept {
                            Some(state) if feed.repeats($crate::routines!(@bits $params $($prepared)+)) => state,
                            _ => *kept.insert($($prepare)::+($($prepared),+)),
                        };)?
                        feed.put::<$result>($value, false $(|| $sees_nan)?);
                    }
                }
            }

            #[inline(never)]
            fn value(arguments: &Planes, results: &mut Planes, job: &Job) {
                run::<Formula, 0>(arguments, results, job)
            }

            $crate::with_native! {
                #[inline(never)]
                unsafe fn native(arguments: &Numbers, results: &mut Numbers) {
                    if const { HAS_NATIVE } {
                        // SAFETY: the caller's promise.
                        unsafe { $crate::Native::once::<Formula>(arguments, results) }
                    }
                }
            }

            const HAS_NATIVE: bool = {
                type F = $crate::routine::Any;
                $crate::Native::EXISTS && !<$result as Results<F>>::IS_COMPLEX $(&& stringify!($($kind)?).is_empty())+
            };

            pub const ROUTINE: Routine = {
                type F = $crate::routine::Any;
                let is_complex = [$(!stringify!($($kind)?).is_empty()),+];
                let (mut complex, mut param) = (0, 0);
                while param < is_complex.len() {
                    (complex, param) = (complex | (is_complex[param] as u8) << param, param + 1);
                }
                Routine {
                    arity: is_complex.len(),
                    complex,
                    results: <$result as Results<F>>::COUNT,
                    gives_complex: <$result as Results<F>>::IS_COMPLEX,
                    kernels: [
                        Some(value),
                        $crate::routines!(@derivative 1 $($derivatives)?),
                        $crate::routines!(@derivative 2 $($derivatives)?),
                    ],
                    native: if HAS_NATIVE { Some(native) } else { None },
                    region: $crate::routines!(@region $params $($region)?),
                }
            };
        }
    };
    (@kept) => { () };
    (@kept $state:ident) => { None };
    (@take $feed:ident ($($param:ident $(: $kind:ident)?),+)) => {
        $(#[allow(unused_variables)] let $param = $crate::routines!(@next $feed $($kind)?);)+
    };
    (@next $feed:ident) => { $feed.real() };
    (@next $feed:ident Complex) => { $feed.complex() };
    (@bits ($($param:ident $(: $kind:ident)?),+) $($prepared:ident)+) => {{
        #[allow(unused_variables)]
        let [$($param),+, ..] = [1, 2, 4, 8, 16];
        $($prepared)|+
    }};
    (@derivative $order:literal) => { None };
    (@derivative $order:literal $most:literal) => {{
        #[inline(never)]
        fn derivative(arguments: &Planes, results: &mut Planes, job: &Job) {
            if const { $order <= $most } {
                run::<Formula, $order>(arguments, results, job)
            }
        }
        if $order <= $most { Some(derivative) } else { None }
    }};
    (@region $params:tt) => { None };
    (@region $params:tt $region:expr) => {{
        struct Key;

        impl Body for Key {
            #[inline(always)]
            fn run<G: Real>(feed: &mut Feed<G, impl Source<G::Lanes>>) {
                while feed.advance() {
                    $crate::routines!(@take feed $params);
                    feed.put(G::of($region), true);
                }
            }
        }

        #[inline(never)]
        fn keys(arguments: &Planes, results: &mut Planes, job: &Job) {
            run::<Key, 0>(arguments, results, job)
        }
        Some(keys)
    }};
}
