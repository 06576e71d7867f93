//! ψ(x), the derivative of ln Γ(x).

use super::coefficients::*;
use super::*;

/// Where [`digamma_remainder`] starts.
const ASYMPTOTIC: f64 = 32.0;

/// ψ(x). The pieces beside the positive zero are expanded about it.
#[inline(always)]
pub fn digamma<L: Lanes>(x: L) -> L {
    patch!(
        DIGAMMA.at(x).value(),
        !is_within(x, DIGAMMA.start::<L>(), DIGAMMA.stop::<L>()),
        L::narrow(anywhere(Two::new(x.widen(), 0.0)).value())
    )
}

/// ψ(x) of a normalised argument, unnormalised.
#[inline(always)]
pub(super) fn psi<W: Lanes>(x: Two<W>) -> Two<W> {
    patch!(DIGAMMA.double.at_two(x), !is_within(x.hi, SMALL, LARGE), anywhere(x))
}

/// ln x - ψ(x) (DLMF 5.11.2).
#[inline(always)]
pub(super) fn digamma_remainder<W: Lanes>(x: W) -> W {
    let inverse = x.recip();
    polynomial(inverse * inverse, &DIGAMMA_REMAINDER).fma(inverse, 0.5) * inverse
}

#[inline(always)]
fn anywhere<W: Lanes>(Two { hi, lo }: Two<W>) -> Two<W> {
    Two::from(outlined!([hi, lo] => {
        let x = Two { hi, lo };
        let y = shifted(x);
        let positive = patch!(DIGAMMA.double.at_two(y), !y.hi.le(LARGE), {
            let ln = ln_two(y.hi);
            Two { hi: ln.hi, lo: ln.lo + (y.lo / y.hi - digamma_remainder(y.hi)) }
        });
        keep_infinite(patch!(positive, hi.lt(SMALL), positive - pole_term(x))).words()
    }))
}

/// ψ(1 + |x|) - ψ(x), which is 1/x near 0 and π cot(πx) below it (DLMF 5.5.2, 5.5.4).
#[inline(always)]
fn pole_term<W: Lanes>(x: Two<W>) -> Two<W> {
    patch!(Two::recip(x.hi), x.hi.lt(-TINY), {
        let angle = reflection_angle(x);
        let (sin, cos) = (angle.sin().normalised(), angle.cos().normalised());
        let term = (cos * PI.two()) / sin;
        Two { hi: sin.hi.eq(0.0).select(NAN, term.hi), lo: term.lo }
    })
}

/// ln x - ψ(a): the derivative in a of the logarithm of the gamma density. The terms cancel near x = a.
#[inline(always)]
pub fn gamma_score<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    let [y] = outlined!([a, x] => {
        let y = keep_infinite(ln_two(x) - psi(Two::new(a, 0.0))).value();
        let y = (x.eq(0.0) & a.gt(0.0)).select(-INF, y);
        let is_near = a.gt(ASYMPTOTIC) & x.gt(a * 0.5) & (x * 0.5).lt(a);
        [a.ge(0.0).select(patch!(y, is_near, ln_1p((x - a) / a).value() + digamma_remainder(a)), NAN)]
    });
    L::narrow(y)
}
