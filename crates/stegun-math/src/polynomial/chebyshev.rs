//! Chebyshev polynomials of the four kinds, in a step for each binary digit of the degree.
//!
//! Every kind satisfies y(m + k) = 2 T(k) y(m) - y(m - k), and they differ only in y(-1). With k a power of two
//! and m the degree's digits below k, that carries y(m) and y(m - k) on to the next digit.

use super::*;

#[derive(Clone, Copy)]
enum Kind {
    T,
    U,
    V,
    W,
}

#[inline(always)]
fn chebyshev<L: Lanes>(kind: Kind, x: Two<L::Wide>, n: L::Wide) -> L {
    let degree = n.trunc();
    let y = ladder(kind, x, degree, L::DOUBLE);
    let is_common = degree.ge(0.0) & degree.le(f64::from(MAX_ORDER)) & y.is_finite() & x.hi.eq(x.hi);
    L::narrow(patch!(y, !is_common, {
        let is_odd = (degree + L::Wide::ROUNDER).bits().has_bit(0);
        with_conventions((is_odd & x.hi.lt(0.0)).select(-INF, INF), x.hi, degree)
    }))
}

/// The polynomial, or something not finite where it overflows.
#[inline(always)]
fn ladder<W: Lanes>(kind: Kind, x: Two<W>, degree: W, precise: bool) -> W {
    let before = match kind {
        Kind::T => x,
        Kind::U => Two::new(0.0, 0.0),
        Kind::V => Two::new(1.0, 0.0),
        Kind::W => Two::new(-1.0, 0.0),
    };
    let [digits, t_hi, t_lo, y_hi, y_lo, before_hi, before_lo] = W::repeat(
        MAX_ORDER.ilog2(),
        [degree, x.hi, x.lo, 1.0.into(), 0.0.into(), before.hi, before.lo],
        #[inline(always)]
        |state| state[0].gt(1.0),
        #[inline(always)]
        |[digits, t_hi, t_lo, y_hi, y_lo, before_hi, before_lo], _| {
            let (t, y, before) =
                (Two::from([t_hi, t_lo]), Two::from([y_hi, y_lo]), Two::from([before_hi, before_lo]));
            let (rest, twice) = ((digits * 0.5).floor(), t.scaled(2.0));
            let is_set = rest.lt(digits * 0.5);
            let next =
                product_less(twice, Two::select(is_set, y, before), Two::select(is_set, before, y), precise);
            let (y, before) = (Two::select(is_set, next, y), Two::select(is_set, before, next));
            let t = if precise {
                let square = Two::product(twice.hi, t.hi);
                let sum = Two::<W>::sum(-1.0, square.hi);
                Two { hi: sum.hi, lo: twice.hi.fma(twice.lo, sum.lo + square.lo) }
            } else {
                Two::new(twice.hi.fma(t.hi, -1.0), 0.0)
            };
            [rest, t.hi, t.lo, y.hi, y.lo, before.hi, before.lo]
        },
    );
    let (t, y, before) =
        (Two::from([t_hi, t_lo]), Two::from([y_hi, y_lo]), Two::from([before_hi, before_lo]));
    let last = if precise {
        // Outside the interval the product can be twice the result, and must not overflow first.
        let is_outside = t_hi.abs().gt(1.0);
        let unit = is_outside.select(0.5, 1.0);
        (t * y.scaled(unit + unit) - before.scaled(unit)).value() * is_outside.select(2.0, 1.0)
    } else {
        (t_hi + t_hi).fma(y_hi, -before_hi)
    };
    digits.eq(0.0).select(1.0, last)
}

#[inline(always)]
fn plain<L: Lanes>(x: L) -> Two<L::Wide> {
    Two::new(x.widen(), 0.0)
}

#[inline(always)]
fn shifted<L: Lanes>(x: L) -> Two<L::Wide> {
    Two::sum(-1.0, x.widen() * 2.0)
}

macro_rules! under_pytorch_names {
    ($($name:ident: $kind:ident of $argument:ident),+) => {$(
        #[doc = concat!("Chebyshev's ", stringify!($kind), " of the ", stringify!($argument), " argument.")]
        #[inline(always)]
        pub fn $name<L: Lanes>(x: L, n: L::Wide) -> L {
            chebyshev(Kind::$kind, $argument(x), n)
        }
    )+};
}
under_pytorch_names!(
    chebyshev_t: T of plain, chebyshev_u: U of plain, chebyshev_v: V of plain, chebyshev_w: W of plain,
    shifted_t: T of shifted, shifted_u: U of shifted, shifted_v: V of shifted, shifted_w: W of shifted
);

/// T of any integer degree: T(-n) is T(n).
#[inline(always)]
pub fn eval_chebyt<L: Lanes>(n: L::Wide, x: L) -> L {
    chebyshev_t(x, whole(n).abs())
}

/// [`eval_chebyt`] at 2x - 1.
#[inline(always)]
pub fn eval_sh_chebyt<L: Lanes>(n: L::Wide, x: L) -> L {
    shifted_t(x, whole(n).abs())
}

/// U of any integer degree: U(-n) is -U(n - 2).
#[inline(always)]
pub fn eval_chebyu<L: Lanes>(n: L::Wide, x: L) -> L {
    chebyshev_u(x, (whole(n) + 1.0).abs() - 1.0).times_sign(L::narrow(n + 1.0))
}

/// [`eval_chebyu`] at 2x - 1.
#[inline(always)]
pub fn eval_sh_chebyu<L: Lanes>(n: L::Wide, x: L) -> L {
    shifted_u(x, (whole(n) + 1.0).abs() - 1.0).times_sign(L::narrow(n + 1.0))
}
