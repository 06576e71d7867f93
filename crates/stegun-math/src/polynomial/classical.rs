//! The Hermite, Laguerre and Legendre polynomials (DLMF 18.9.1), and the families that hold their derivatives.

use super::recurrence::{Recurrence, evaluate};
use super::*;

/// The largest parameter of the ops that take one: each derivative adds 1 to it.
const MAX_ALPHA: f64 = 16.0;

/// H where alpha is 2, and He where it is 1.
struct Hermite;

impl Recurrence for Hermite {
    const FACTORIAL: bool = false;
    const INEXACT: bool = false;

    #[inline(always)]
    fn factor<W: Lanes>(_: W, x: W, alpha: W) -> Two<W> {
        Two::new(x * alpha, 0.0)
    }

    #[inline(always)]
    fn lag<W: Lanes>(k: W, alpha: W) -> W {
        k * alpha
    }
}

/// The generalised Laguerre polynomials.
struct Laguerre;

impl Recurrence for Laguerre {
    const FACTORIAL: bool = true;

    #[inline(always)]
    fn factor<W: Lanes>(k: W, x: W, alpha: W) -> Two<W> {
        Two::ordered_sum(k.fma(2.0, alpha + 1.0), -x)
    }

    #[inline(always)]
    fn lag<W: Lanes>(k: W, alpha: W) -> W {
        // Subtracting a constant 0 costs nothing, but adding it does.
        k * (k - (-alpha + 0.0))
    }
}

/// Gegenbauer's polynomials, of 2x - 1 if `SHIFTED`. Legendre's have an alpha of 1/2, and U has 1.
struct Gegenbauer<const SHIFTED: bool>;

impl<const SHIFTED: bool> Recurrence for Gegenbauer<SHIFTED> {
    const FACTORIAL: bool = true;

    #[inline(always)]
    fn factor<W: Lanes>(k: W, x: W, alpha: W) -> Two<W> {
        let weight = k.fma(2.0, alpha + alpha);
        if SHIFTED { Two::<W>::ordered_sum(-1.0, x + x) * weight } else { Two::product(x, weight) }
    }

    #[inline(always)]
    fn lag<W: Lanes>(k: W, alpha: W) -> W {
        k * (k - (-alpha - alpha + 1.0))
    }
}

/// The physicists' Hermite polynomial.
#[inline(always)]
pub fn hermite_h<L: Lanes>(x: L, n: L::Wide) -> L {
    evaluate::<Hermite, L>(x, 2.0.into(), n.trunc(), 1.0.into())
}

/// The probabilists' Hermite polynomial.
#[inline(always)]
pub fn hermite_he<L: Lanes>(x: L, n: L::Wide) -> L {
    evaluate::<Hermite, L>(x, 1.0.into(), n.trunc(), 1.0.into())
}

/// The Laguerre polynomial.
#[inline(always)]
pub fn laguerre<L: Lanes>(x: L, n: L::Wide) -> L {
    evaluate::<Laguerre, L>(x, 0.0.into(), n.trunc(), 1.0.into())
}

/// The Legendre polynomial.
#[inline(always)]
pub fn legendre<L: Lanes>(x: L, n: L::Wide) -> L {
    evaluate::<Gegenbauer<false>, L>(x, 0.5.into(), n.trunc(), 1.0.into())
}

/// [`hermite_h`] of a degree that is a natural number.
#[inline(always)]
pub fn eval_hermite<L: Lanes>(n: L::Wide, x: L) -> L {
    hermite_h(x, is_order(n).select(n, NAN))
}

/// [`hermite_he`] of a degree that is a natural number.
#[inline(always)]
pub fn eval_hermitenorm<L: Lanes>(n: L::Wide, x: L) -> L {
    hermite_he(x, is_order(n).select(n, NAN))
}

/// [`laguerre`] of an integer degree.
#[inline(always)]
pub fn eval_laguerre<L: Lanes>(n: L::Wide, x: L) -> L {
    laguerre(x, whole(n))
}

/// [`legendre`] of any integer degree: P(-n) is P(n - 1).
#[inline(always)]
pub fn eval_legendre<L: Lanes>(n: L::Wide, x: L) -> L {
    legendre(x, (whole(n) + 0.5).abs() - 0.5)
}

/// `scale` times the polynomial with a degree less by 1 and a parameter greater by 1 (DLMF 18.9.19, 18.9.23).
#[inline(always)]
fn derivative<R: Recurrence, L: Lanes>(x: L, alpha: L::Wide, n: L::Wide, scale: L::Wide) -> L {
    let is_valid = is_order(alpha + alpha) & alpha.le(MAX_ALPHA) & n.trunc().le(f64::from(MAX_ORDER));
    evaluate::<R, L>(x, alpha + 1.0, is_valid.select(n.trunc() - 1.0, NAN), scale)
}

/// The derivative of Gegenbauer's polynomial.
#[inline(always)]
pub fn gegenbauer_slope<L: Lanes>(x: L, alpha: L, n: L::Wide) -> L {
    let alpha = alpha.gt(0.0).select(alpha, NAN).widen();
    derivative::<Gegenbauer<false>, L>(x, alpha, n, alpha * 2.0)
}

/// The derivative in x of Gegenbauer's polynomial of 2x - 1.
#[inline(always)]
pub fn shifted_gegenbauer_slope<L: Lanes>(x: L, alpha: L, n: L::Wide) -> L {
    let alpha = alpha.gt(0.0).select(alpha, NAN).widen();
    derivative::<Gegenbauer<true>, L>(x, alpha, n, alpha * 4.0)
}

/// The derivative of the generalised Laguerre polynomial.
#[inline(always)]
pub fn laguerre_slope<L: Lanes>(x: L, alpha: L, n: L::Wide) -> L {
    derivative::<Laguerre, L>(x, alpha.widen(), n, (-1.0).into())
}
