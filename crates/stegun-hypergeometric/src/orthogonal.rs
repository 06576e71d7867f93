//! The classical orthogonal polynomials, and the hypergeometric functions that continue them in the degree.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::gauss::hyp2f1;
use crate::kummer::hyp1f1;
use crate::recurrence::{self, Recurrence};

/// The degree where it is a whole number, and NaN elsewhere, which ends a recurrence at once.
#[inline(always)]
fn natural<W: Lanes>(n: W) -> W {
    (n.floor().eq(n) & n.ge(0.0)).select(n, NAN)
}

#[inline(always)]
pub fn is_fractional<W: Lanes>(n: W) -> Mask<W> {
    n.floor().lt(n) & n.abs().lt(f64::from(MAX_DEGREE))
}

/// The value, or 0 for a negative integer degree.
#[inline(always)]
fn or_zero<R: Real, Z: Argument<R>>(n: R::Lanes, value: Scaled<Z>) -> Z {
    (n.lt(0.0) & n.floor().eq(n)).choose(0.0.into(), evaluated(value))
}

/// The polynomial of a recurrence whose variable was `tamed` by `shift`. Outside the `classical` range of the
/// parameters the recurrence may be unstable, so its errors are followed.
#[inline(always)]
fn polynomial<R: Real, Z: Argument<R>, const WEIGHTED: bool>(
    recurrence: Recurrence<Z, WEIGHTED>,
    n: R::Lanes,
    shift: R::Lanes,
    classical: Mask<R::Lanes>,
) -> Scaled<Z> {
    let value = recurrence.polynomial(n);
    let Scaled { factor, exponent } = region!(value, !classical & n.gt(1.0), [recurrence, n] => {
        recurrence.checked(n).settled().times(rising(R::from(1.0), n).recip())
    });
    Scaled { factor, exponent: n.fma(shift, exponent) }
}

/// Γ(n + α + 1) / (Γ(n + 1) Γ(α + 1)).
#[inline(always)]
fn binomial<R: Real>(n: R, alpha: R) -> Scaled<R> {
    outlined!([n, alpha] => rgamma(n + 1.0) * rgamma(alpha + 1.0) / rgamma(n + alpha + 1.0))
}

/// L_n^(α)(z), for α > -1 (DLMF 18.5.12).
#[inline(always)]
pub fn laguerre<R: Real, Z: Argument<R>>(n: R, alpha: R, z: Z) -> Z {
    outlined!([n, alpha, z] => {
        let (n, (near, shift)) = (n.lead(), tamed(z, is_moderate(alpha)));
        let mut value = recurrence::laguerre(alpha, near).polynomial(natural(n));
        value.exponent = n.fma(shift, value.exponent);
        let value = region!(value, is_fractional(n), [n, alpha, z] => {
            hyp1f1(R::of(-n), alpha + 1.0, z).times(binomial(R::of(n), alpha))
        });
        alpha.lead().gt(-1.0).keep(or_zero(n, value))
    })
}

/// C_n^(α)(z) (DLMF 18.5.9).
#[inline(always)]
pub fn gegenbauer<R: Real, Z: Argument<R>>(n: R, alpha: R, z: Z) -> Z {
    outlined!([n, alpha, z] => {
        let (n, (near, shift)) = (n.lead(), tamed(z, keeps_degree(alpha, n.lead())));
        let value = polynomial(recurrence::gegenbauer(alpha, near), natural(n), shift, alpha.lead().gt(-1.0));
        let has_cancelled = value.factor.size().is_nan() & natural(n).gt(1.0) & alpha.lead().le(-1.0);
        let value = region!(value, is_fractional(n) | has_cancelled, [n, alpha, z] => {
            // A polynomial is even or odd, and its series is best beside 1.
            let side = (z.complex().re.lead().lt(0.0) & !is_fractional(n)).select(-1.0, 1.0);
            let (twice, sign) = (alpha.scaled(2.0), (n * 0.5).floor().eq(n * 0.5).select(1.0, side));
            hyp2f1(R::of(-n), twice + n, alpha + 0.5, halved_gap(z.scaled(side)))
                .times(binomial(R::of(n), twice - 1.0) * R::of(sign))
        });
        or_zero(n, value)
    })
}

/// (1 - z) / 2.
#[inline(always)]
pub fn halved_gap<R: Real, Z: Argument<R>>(z: Z) -> Z {
    affine(z, -0.5, 0.5)
}

/// `scale` z + `offset`, where the scale is ± a power of two. An infinity stays one.
#[inline(always)]
pub fn affine<R: Real, Z: Argument<R>>(z: Z, scale: f64, offset: f64) -> Z {
    let (scale, offset) = (R::Lanes::from(scale), R::Lanes::from(offset));
    outlined!([z, scale, offset] => {
        let z = z.scaled(scale);
        z.size().eq(INF).choose(z, z + offset)
    })
}

/// P_n^(α, β)(1 - 2z) (DLMF 18.5.7).
#[inline(always)]
fn jacobi_from_end<R: Real, Z: Argument<R>>(n: R::Lanes, alpha: R, beta: R, z: Z) -> Scaled<Z> {
    outlined!([n, alpha, beta, z] => {
        let b = alpha + beta + (n + 1.0);
        let (near, shift) = tamed(z, keeps_degree(b, n) & is_moderate(alpha));
        // The recurrence is stable from the end at z = 0 through the zeros, so it starts from the nearer end.
        let (p, q, width) = (alpha.lead(), beta.lead(), b.lead() + n);
        let reflects = (near.abscissa().fma(2.0, -1.0) * width * width).gt((p - q) * (p + q));
        let (first, near, far) = reflects.choose((beta, -near + 1.0, near), (alpha, near, -near + 1.0));
        let mut value = polynomial(recurrence::gauss(b, first, near, far), natural(n), shift, p.min(q).gt(-1.0));
        let has_cancelled = value.factor.size().is_nan() & natural(n).gt(1.0) & shift.eq(0.0);
        let (alpha, z) = has_cancelled.choose((first, near), (alpha, z));
        value = region!(value, is_fractional(n) | has_cancelled, [n, alpha, b, z] => {
            hyp2f1(R::of(-n), b, alpha + 1.0, z).times(binomial(R::of(n), alpha))
        });
        value.factor = value.factor.scaled((reflects & !is_fractional(n)).select(parity(n), 1.0));
        value
    })
}

/// P_n^(α, β)(z).
#[inline(always)]
pub fn jacobi<R: Real, Z: Argument<R>>(n: R, alpha: R, beta: R, z: Z) -> Z {
    or_zero(n.lead(), jacobi_from_end(n.lead(), alpha, beta, halved_gap(z)))
}

/// The monic G_n(p, q, z), which is P_n^(p - q, q - 1)(2z - 1) over the binomial coefficient (2n + p - 1, n).
#[inline(always)]
pub fn shifted_jacobi<R: Real, Z: Argument<R>>(n: R, p: R, q: R, z: Z) -> Z {
    let (n, whole) = (n.lead(), natural(n.lead()));
    let divisor = rising(p + n, whole) / rising(R::from(1.0), whole);
    let divisor = region!(divisor, is_fractional(n), [n, p] => binomial(R::of(n), p + (n - 1.0)));
    evaluated(jacobi_from_end(n, p - q, q - 1.0, affine(z, -1.0, 1.0)).times(divisor.normalised().recip()))
}

/// P_n(z), where degree -n stands for n - 1.
#[inline(always)]
pub fn legendre<R: Real, Z: Argument<R>>(n: R, z: Z) -> Z {
    let n = n.lead().lt(-0.5).choose(-n - 1.0, n);
    gegenbauer(n, 0.5.into(), z)
}

/// T_n(z) (DLMF 15.4.12).
#[inline(always)]
pub fn chebyshev_t<R: Real, Z: Argument<R>>(n: R, z: Z) -> Z {
    outlined!([n, z] => {
        let (n, (near, shift)) = (n.size(), tamed(z, n.size().ge(0.0)));
        let mut recurrence = recurrence::gegenbauer(1.0.into(), near);
        recurrence.first = near;
        let mut value = recurrence.polynomial(natural(n));
        value.exponent = n.fma(shift, value.exponent);
        evaluated(region!(value, is_fractional(n), [n, z] => hyp2f1(R::of(-n), R::of(n), 0.5.into(), halved_gap(z))))
    })
}

/// U_n(z), where degree -n gives minus that of degree n - 2.
#[inline(always)]
pub fn chebyshev_u<R: Real, Z: Argument<R>>(n: R, z: Z) -> Z {
    let reflects = n.lead().lt(-1.0);
    gegenbauer(reflects.choose(-n - 2.0, n), 1.0.into(), z).scaled(reflects.select(-1.0, 1.0))
}

/// A key by the length of the recurrence.
#[inline(always)]
pub fn region<W: Lanes>(n: W) -> W {
    is_fractional(n).select(63.0, n.abs().min(n.abs().sqrt().fma(1.5, 24.0)).min(62.0))
}
