//! Control flow for formulas. A closure that is not inlined would lose the instruction set of its caller.

/// `patch!(value, mask, rare)`: `value`, but `rare` in the masked lanes. `rare` runs only if there are any.
#[macro_export]
macro_rules! patch {
    ($value:expr, $mask:expr, $rare:expr $(,)?) => {
        $crate::Lanes::patch(
            $value,
            $mask,
            #[inline(always)]
            || $rare,
        )
    };
}

/// `outlined!([x, y] => body)`: a value computed from those variables alone, by code that is compiled once for
/// the place where this is written. It costs a call, and spills the caller's vectors.
#[macro_export]
macro_rules! outlined {
    ([$($argument:ident),+] => $body:expr) => {
        $crate::Lanes::outlined(($($argument,)+), #[inline(always)] |($($argument,)+)| $body)
    };
}

/// `together!(L, body)`: a few operations on lanes `L`, which the optimiser simplifies once and inlines afterwards.
/// A vector operation is a call until it reaches a function that has its instruction set, and copying those
/// through each layer of `#[inline(always)]` is most of the time of a build.
#[macro_export]
macro_rules! together {
    ($lanes:ty, $body:expr) => {
        <$lanes as $crate::Lanes>::together(
            #[inline(always)]
            move || $body,
        )
    };
}

/// `region!(value, mask, [x, y] => body)`: a patch whose body is outlined. Outside the mask the variables are
/// NaN, which ends every loop at once.
#[macro_export]
macro_rules! region {
    ($value:expr, $mask:expr, [$($argument:ident),+] => $body:expr $(,)?) => {{
        let mask = $mask;
        $crate::patch!($value, mask, {
            $(let $argument = mask.keep($argument);)+
            $crate::outlined!([$($argument),+] => $body)
        })
    }};
}

/// `repeat!(cap, [a = first, b = second], while mask, |k| (next_a, next_b))`: the variables, as a tuple, once
/// each lane has left the mask or `cap` steps are done. `k` counts the steps from 0, as lanes.
#[macro_export]
macro_rules! repeat {
    ($cap:expr, [$($name:ident = $first:expr),+ $(,)?], while $active:expr, |$count:pat_param| $step:expr $(,)?) => {
        $crate::prelude::counted(
            $cap,
            ($($first,)+),
            #[inline(always)]
            #[allow(unused_variables)]
            |($($name,)+)| $active,
            #[inline(always)]
            #[allow(unused_variables)]
            |($($name,)+), $count| $step,
        )
    };
}

/// The function behind [`repeat!`].
#[inline(always)]
pub fn counted<B: super::Bundle>(
    cap: u32,
    state: B,
    active: impl Fn(B) -> super::Mask<B::Lanes>,
    step: impl Fn(B, B::Lanes) -> B,
) -> B {
    use super::Lanes;
    B::Lanes::iterate::<B, false>(
        cap,
        state,
        active,
        #[inline(always)]
        |state, pass| step(state, B::Lanes::count(pass)),
    )
}
