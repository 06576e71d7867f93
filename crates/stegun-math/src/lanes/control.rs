//! Control flow for formulas. A closure that is not inlined would lose the instruction set of its caller.

/// `patch!(value, mask, rare)`: `value`, but `rare` in the masked lanes. `rare` runs only if there are any.
/// `patch!([a, b], mask, [rare_a, rare_b])` patches several values, and `patch!(two value, ..)` a `Two`.
macro_rules! patch {
    ([$($value:expr),+], $mask:expr, $rare:expr) => {
        $crate::Lanes::patch([$($value),+], $mask, #[inline(always)] || $rare)
    };
    (two $value:expr, $mask:expr, $rare:expr) => {
        $crate::base::Two::from($crate::Lanes::patch($value.words(), $mask, #[inline(always)] || $rare.words()))
    };
    ($value:expr, $mask:expr, $rare:expr) => {
        $crate::Lanes::patch([$value], $mask, #[inline(always)] || [$rare])[0]
    };
}

/// `outlined!([x, y] => [..])`: an array computed from those variables alone, by code that is compiled
/// once for the place where this is written. It costs a call, and spills the caller's vectors.
macro_rules! outlined {
    ([$($argument:ident),+] => $body:expr) => {
        $crate::Lanes::outlined([$($argument),+], #[inline(always)] |[$($argument),+]| $body)
    };
}
