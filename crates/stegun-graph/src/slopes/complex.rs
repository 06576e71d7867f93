//! Slopes at complex arguments. The table's hold there too, but for those that use a real kernel.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, PI};

use stegun_ops::{Op, ops};

use super::{Term, stated};
use crate::Expr;
use crate::functions::*;

pub(crate) enum Slope {
    Stated(Term),
    Own(Expr),
}

/// 1 / sqrt(2 π).
const NORMAL_PEAK: f64 = 0.5 * FRAC_1_SQRT_2 * FRAC_2_SQRT_PI;

/// The slope of an op with a complex result, in a parameter that it is not flat in.
pub(crate) fn slope(op: &Op, param: usize, operands: &[Expr]) -> Slope {
    let (z, last) = (&operands[0], &operands[operands.len() - 1]);
    let unless_zero = |value: &Expr, slope: Expr| select(equal(value, 0.0), 0.0, slope);
    let logistic = |z: &Expr| expit(z) * expit(-z);
    let spherical = |order: f64, z: &Expr| spherical_jn(order, z);
    Slope::Own(match (op.name, param) {
        ("power", 0) => unless_zero(last, last * power(z, last - 1.0)),
        ("power", _) => unless_zero(z, power(z, last) * log(z)),
        ("arcsin", _) => reciprocal(sqrt(1.0 - z) * sqrt(1.0 + z)),
        ("arccos", _) => -reciprocal(sqrt(1.0 - z) * sqrt(1.0 + z)),
        ("arctan", _) => reciprocal((1.0 - times_i(z)) * (1.0 + times_i(z))),
        ("arcsinh", _) => reciprocal(sqrt(1.0 - times_i(z)) * sqrt(1.0 + times_i(z))),
        ("arctanh", _) => reciprocal((1.0 - z) * (1.0 + z)),
        ("tan", _) => 4.0 * logistic(&times_i(&(2.0 * z))),
        ("tanh", _) => 4.0 * logistic(&(2.0 * z)),
        ("expit", _) => logistic(z),
        ("exp2", _) => LN_2 * exp2(z),
        ("sinc", _) => -PI * spherical(1.0, &(PI * z)),
        ("sici_si", _) => spherical(0.0, z),
        ("shichi_shi", _) => spherical(0.0, &times_i(z)),
        ("xlogy", 0) => log(last),
        ("xlogy", _) => unless_zero(z, z / last),
        ("xlog1py", 0) => log1p(last),
        ("xlog1py", _) => unless_zero(z, z / (1.0 + last)),
        ("lambertw", _) => exp(-lambertw(z, last)) / (1.0 + lambertw(z, last)),
        ("erf", _) => FRAC_2_SQRT_PI * exp(-square(z)),
        ("erfc", _) => -FRAC_2_SQRT_PI * exp(-square(z)),
        ("ndtr", _) => NORMAL_PEAK * exp(-0.5 * square(z)),
        ("log_ndtr", _) => {
            let scaled = erfcx(-FRAC_1_SQRT_2 * z);
            select(isinf(&scaled), 0.0, 2.0 * NORMAL_PEAK / &scaled)
        }
        ("wofz", _) => faddeeva_slope(z, &wofz(z)),
        ("erfcx", _) => times_i(&faddeeva_slope(&times_i(z), &erfcx(z))),
        ("airy_ai_prime", _) => z * airy_ai(z),
        // Their scales are not analytic.
        ("jve" | "yve" | "ive" | "airye_bi" | "airye_bi_prime", _) => return Slope::Stated(Term::NotOffered),
        _ => return Slope::Stated(stated(op, param).unwrap_or(Term::NotOffered)),
    })
}

fn parts(z: &Expr) -> [Expr; 2] {
    [z.cast(z.dtype().real()), Expr::apply(&ops::imaginary::OP, [z.clone()]).expect("it is complex")]
}

fn times_i(z: &Expr) -> Expr {
    let [re, im] = parts(z);
    Expr::apply(&ops::from_parts::OP, [-im, re]).expect("they are real")
}

/// w'(z), given w(z). Far out, 2i / sqrt(π) - 2 z w cancels, and is -2 w times the tail of the continued fraction
/// for w (DLMF 7.9.3). That holds above the real axis, and below it while exp(-z²) is nothing.
fn faddeeva_slope(z: &Expr, w: &Expr) -> Expr {
    const FAR: f64 = 12.0;
    const TERMS: u32 = 10;
    let [re, im] = parts(z);
    let is_far =
        greater(select(less(&im, 0.0), (&re - &im) * (&re + &im), square(&re) + square(&im)), FAR * FAR);
    let tail =
        (1..=TERMS).rev().fold(Expr::scalar(0.0, z.dtype()), |tail, k| 0.5 * f64::from(k) / (z - tail));
    select(is_far, -2.0 * w * tail, times_i(&Expr::scalar(FRAC_2_SQRT_PI, z.dtype())) - 2.0 * z * w)
}
