//! What the formulas ask of their arguments, real or complex.

use stegun_math::numbers::*;

/// The variable of a function whose parameters are `R`: either an `R` or a `Complex<R>`.
pub trait Argument<R: Real>: Field<Real = R, Lanes = R::Lanes> {
    const IS_COMPLEX: bool;

    fn complex(self) -> Complex<R>;
    /// The nearest number of this kind, so the real part for a real one.
    fn nearest(z: Complex<R>) -> Self;

    /// The real part, for comparisons.
    #[inline(always)]
    fn abscissa(self) -> R::Lanes {
        self.complex().re.lead()
    }

    /// ±1, by the side of the real axis. The sign of a zero counts.
    #[inline(always)]
    fn side(self) -> R::Lanes {
        R::Lanes::from(1.0).copysign(self.complex().im.lead())
    }

    /// The modulus, for comparisons.
    #[inline(always)]
    fn modulus(self) -> R::Lanes {
        if const { !Self::IS_COMPLEX } {
            return self.size();
        }
        let (re, im) = (self.abscissa(), self.complex().im.lead());
        outlined!([re, im] => {
            let unit = (re.abs() + im.abs()).max(R::Lanes::MIN_NORMAL);
            let (re, im) = (re / unit, im / unit);
            re.fma(re, im * im).sqrt() * unit
        })
    }
}

impl<R: Real> Argument<R> for R {
    const IS_COMPLEX: bool = false;

    #[inline(always)]
    fn complex(self) -> Complex<R> {
        Complex::real(self)
    }

    #[inline(always)]
    fn nearest(z: Complex<R>) -> R {
        z.re
    }
}

impl<R: Real> Argument<R> for Complex<R> {
    const IS_COMPLEX: bool = true;

    #[inline(always)]
    fn complex(self) -> Self {
        self
    }

    #[inline(always)]
    fn nearest(z: Self) -> Self {
        z
    }
}

/// The greatest degree or order.
pub const MAX_DEGREE: u32 = 1 << 20;
/// An exponent that takes any result out of range.
pub const BEYOND_RANGE: f64 = 1e7;
/// From 2^this, a polynomial with moderate parameters is its leading term.
const LEADING_FROM: f64 = 300.0;
const MODERATE: f64 = 1e25;

/// Where `x` is an integer, whatever its derivatives.
#[inline(always)]
pub fn is_integer<R: Real>(x: R) -> Mask<R::Lanes> {
    let Fine { hi, lo } = x.fine();
    hi.rint().eq(hi) & lo.eq(0.0)
}

/// Where `x` is an integer and has no derivative.
#[inline(always)]
pub fn stays_integer<R: Real>(x: R) -> Mask<R::Lanes> {
    if const { R::DERIVATIVES == 0 } {
        return is_integer(x);
    }
    outlined!([x] => (x - x.lead().rint()).reach()).eq(0.0)
}

/// Where Γ(`x`) has a pole.
#[inline(always)]
pub fn is_pole<R: Real>(x: R) -> Mask<R::Lanes> {
    is_integer(x) & x.lead().le(0.0)
}

/// The degree of a series with the upper parameter `a`. It is infinite if the series goes on, in its value or in
/// a derivative.
#[inline(always)]
pub fn degree<R: Real>(a: R) -> R::Lanes {
    (stays_integer(a) & a.lead().le(0.0)).select(a.size(), INF)
}

/// (-1)^`n`.
#[inline(always)]
pub fn parity<W: Lanes>(n: W) -> W {
    (n * 0.5).floor().fma(-2.0, n).fma(-2.0, 1.0)
}

/// A real infinity with the sign of `sign`, which has no derivative along any of `arguments`.
#[inline(always)]
pub fn infinity<R: Real, Z: Argument<R>>(sign: R::Lanes, arguments: R) -> Scaled<Z> {
    let factor = Z::real(arguments.tangent(R::Lanes::from(1.0).copysign(sign), NAN));
    Scaled { factor, exponent: BEYOND_RANGE.into() }
}

/// A number that needs no exponent.
#[inline(always)]
pub fn unscaled<Z: Field>(factor: Z) -> Scaled<Z> {
    Scaled { factor, exponent: 0.0.into() }
}

/// [`Scaled::value`], compiled once for the numbers that have many words.
#[inline(always)]
pub fn evaluated<R: Real, Z: Argument<R>>(x: Scaled<Z>) -> Z {
    if const { Z::IS_COMPLEX || R::DERIVATIVES > 0 } { outlined!([x] => x.value()) } else { x.value() }
}

/// `z`, with a real infinity replaced by the greatest power of two, and where it was. Any other infinity is NaN.
#[inline(always)]
pub fn finite<R: Real, Z: Argument<R>>(z: Z) -> (Z, Mask<R::Lanes>) {
    let is_infinite = z.size().eq(INF);
    let z = patch!(
        z,
        is_infinite,
        outlined!([z] => {
            let greatest = R::Lanes::from(1023.0).power_of_two().copysign(z.abscissa());
            z.complex().im.lead().eq(0.0).keep(Z::of(greatest))
        })
    );
    (z, is_infinite)
}

/// Where a parameter is too small to rival a variable that is `tamed`.
#[inline(always)]
pub fn is_moderate<R: Real>(parameter: R) -> Mask<R::Lanes> {
    parameter.size().lt(MODERATE)
}

/// Where the factor (`b`)_`n` of a leading coefficient is neither 0 nor tiny.
#[inline(always)]
pub fn keeps_degree<R: Real>(b: R, n: R::Lanes) -> Mask<R::Lanes> {
    n.eq(0.0) | (is_moderate(b) & b.size().gt(1.0 / MODERATE) & !(is_pole(b) & b.size().lt(n)))
}

/// The variable of a polynomial as z 2^shift, where z is too small to overflow a step, and too large for any term
/// but the leading one to matter if the shift is not 0. That needs parameters with which the leading term `leads`:
/// with others such a z is NaN.
#[inline(always)]
pub fn tamed<R: Real, Z: Argument<R>>(z: Z, leads: Mask<R::Lanes>) -> (Z, R::Lanes) {
    patch!((z, R::Lanes::from(0.0)), z.size().gt(R::Lanes::from(LEADING_FROM).power_of_two()), {
        let unit: R::Lanes = leads.select(1.0, NAN);
        outlined!([z, unit] => {
            let (z, is_infinite) = finite(z);
            let shift = binade(z.size()) - LEADING_FROM;
            (z.scaled((-shift).power_of_two() * unit), is_infinite.select(BEYOND_RANGE, shift))
        })
    })
}

/// The principal value of `base`^`exponent`, or its real part for a real base.
#[inline(always)]
pub fn power<R: Real, Z: Argument<R>>(base: Z, exponent: R) -> Scaled<Z> {
    outlined!([base, exponent] => {
        if const { Z::IS_COMPLEX } {
            return base.ln().times(exponent).exponential();
        }
        let size = base.scaled(R::Lanes::from(1.0).copysign(base.abscissa())).ln().times(exponent).exponential();
        patch!(size, base.abscissa().lt(0.0), size * Z::real(exponent.sin_cos_pi()[1]))
    })
}

/// The product of `first + k step` over `count` values of k from 0.
#[inline(always)]
pub fn progression<R: Real>(first: R, step: R, count: R::Lanes) -> Scaled<R> {
    outlined!([first, step, count] => {
        let left = count.le(f64::from(2 * MAX_DEGREE)).select(count, NAN);
        let (product, left) = repeat!(2 * MAX_DEGREE, [product = unscaled(R::from(1.0)), left = left], while left.gt(0.0), |k| {
            let product = product * (first + step * k);
            let size = product.factor.reach();
            (patch!(product, size.gt(1e30) | size.lt(1e-30), product.normalised()), left - 1.0)
        });
        left.le(0.0).keep(product)
    })
}

/// The rising factorial (`first`)_`count`.
#[inline(always)]
pub fn rising<R: Real>(first: R, count: R::Lanes) -> Scaled<R> {
    progression(first, 1.0.into(), count)
}
