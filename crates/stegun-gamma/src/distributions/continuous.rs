//! Student's t, the F ratio, and the gamma distribution with a rate.

use stegun_math::numbers::*;

use crate::incomplete::everyday::beta_key;
use crate::incomplete::gamma_tail;
use crate::incomplete::point::{Law, Point};
use crate::incomplete::quantile::{quantile, slope_at_end, with_ends};
use crate::incomplete::tail::{LOWER, Tail, UPPER, tail};
use crate::rising::ln_rising;

/// Under this t² (1 + 1 / df), three terms of the series give two derivatives, which would cancel in the tail.
const CENTRAL: f64 = 1e-8;
/// From this df, the density at 0 is the normal one.
const NORMAL_DF: f64 = 1e40;

/// The distribution in which t² / 2 is the load.
#[inline(always)]
pub fn law_of_square<F: Real>(df: F) -> Law<F> {
    Law { a: 0.5.into(), b: df.lead().gt(0.0).keep(df.scaled(0.5)) }
}

/// x y / 2.
#[inline(always)]
pub fn half_product<F: Real>(x: F, y: F) -> Scaled<F> {
    outlined!([x, y] => {
        let product = Scaled::of(x) * Scaled::of(y);
        Scaled { exponent: product.exponent - 1.0, ..product }
    })
}

#[inline(always)]
fn finite_df<F: Real>(df: F) -> F {
    df.lead().gt(NORMAL_DF).choose(NORMAL_DF.into(), df)
}

/// Student's density at 0.
#[inline(always)]
fn peak_density<F: Real>(df: F) -> F {
    outlined!([df] => {
        let half = finite_df(df).scaled(0.5);
        (ln_rising(half + 0.5, half, 0.5.into()) - half.ln().scaled(0.5) - F::constant(&LN_SQRT_2PI)).exp()
    })
}

#[inline(always)]
pub fn student<F: Real>(df: F, t: F) -> F {
    let law = law_of_square(df);
    let beyond = tail(law, Point::of_load(law, half_product(t, t))).probability(UPPER).scaled(0.5);
    let (y, spread) = (t.lead().lt(0.0).choose(beyond, -beyond + 1.0), t.lead() * t.lead());
    patch!(y, df.lead().gt(0.0) & (spread + spread / df.lead()).lt(CENTRAL), {
        let (square, odds) = (t.square(), t.square() / finite_df(df));
        let bend = (odds + square) * ((odds * 3.0 + square) / 40.0 - F::from(6.0).recip());
        peak_density(df) * t * (bend + 1.0) + 0.5
    })
}

/// By how good the first guess is, and by the length of the fraction.
#[inline(always)]
pub fn student_quantile_key<W: Lanes>(df: W, p: W) -> W {
    df.lt(2.0).select(0.0, df.lt(6.0).select(8.0, 16.0)) + (p.min(-p + 1.0).sqrt() * 10.0).min(7.0)
}

#[inline(always)]
pub fn student_quantile<F: Real>(df: F, p: F) -> F {
    let (law, offset) = (law_of_square(df), p - 0.5);
    let load = quantile(law, UPPER, offset.lead().lt(0.0).choose(p, -p + 1.0).scaled(2.0));
    let half = ((load.exponent + 1.0) * 0.5).floor();
    let factor = load.factor.scaled(half.fma(-2.0, load.exponent + 1.0).power_of_two()).sqrt();
    let t = Scaled { factor, exponent: half }.value().times_sign(offset.lead());
    let t = patch!(t, offset.lead().eq(0.0), offset / peak_density(df));
    with_ends(t, p, [[(-INF).into(), INF.into()], [INF.into(), INF.into()]], df.lead().gt(0.0))
}

/// The distribution of the F ratio's load, or where `dfn` is infinite, of its reciprocal's. With it, the degrees
/// of freedom on top.
#[inline(always)]
fn law_of_ratio<F: Real>(dfn: F, dfd: F) -> (Law<F>, F) {
    let [top, bottom] = dfn.lead().eq(INF).choose([dfd, dfn], [dfn, dfd]);
    let is_valid = super::is_positive(top) & bottom.lead().gt(0.0);
    (is_valid.keep(Law { a: top.scaled(0.5), b: bottom.scaled(0.5) }), top)
}

#[inline(always)]
pub fn variance_ratio_key<W: Lanes>(dfn: W, dfd: W, x: W) -> W {
    beta_key(dfn * 0.5, dfd * 0.5, dfn * x / dfn.fma(x, dfd))
}

#[inline(always)]
pub fn variance_ratio<F: Real>(dfn: F, dfd: F, x: F) -> Tail<F> {
    outlined!([dfn, dfd, x] => {
        let ((law, top), is_mirrored) = (law_of_ratio(dfn, dfd), dfn.lead().eq(INF));
        let ratio = patch!(x, is_mirrored, x.lead().ge(0.0).keep(x.lead().eq(INF).choose(0.0.into(), x.abs().recip())));
        let tail = tail(law, Point::of_load(law, half_product(top, ratio)));
        Tail { side: is_mirrored.select(-tail.side, tail.side), ..tail }
    })
}

#[inline(always)]
pub fn variance_ratio_quantile<F: Real>(dfn: F, dfd: F, p: F) -> F {
    let ((law, top), is_mirrored) = (law_of_ratio(dfn, dfd), dfn.lead().eq(INF));
    let x = quantile(law, is_mirrored.select(UPPER, LOWER), p) / half_product(top, 1.0.into());
    let ends = [[0.0.into(), slope_at_end(dfn.lead() * 0.5, 1.0.into())], [INF.into(), INF.into()]];
    with_ends(patch!(x, is_mirrored, x.recip()).value(), p, ends, law.is_valid())
}

#[inline(always)]
pub fn gamma_with_rate<F: Real>(rate: F, shape: F, x: F) -> Tail<F> {
    outlined!([rate, shape, x] => {
        let is_valid = rate.lead().ge(0.0) & x.lead().ge(0.0);
        gamma_tail(shape, is_valid.keep(Scaled::of(rate) * Scaled::of(x)))
    })
}
