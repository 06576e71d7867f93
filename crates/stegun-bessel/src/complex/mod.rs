//! Bessel functions of a real order and a complex argument.
//!
//! The cut is the negative real axis, which takes the value from above whatever the sign of its zero. Where a
//! function is real on the real axis it is the real function there, limits included.

mod cylindrical;
pub(crate) mod half_plane;

use stegun_math::numbers::*;

use self::cylindrical::{Kind, modified_first, modified_second};
use self::half_plane::{first_key, second_key};
use crate::methods::coefficients::SQRT_HALF_PI;
use crate::methods::unset;
use crate::real::{modified, ordinary, spherical};

/// z or its conjugate, whichever is in the upper half-plane, and -1 if that is the conjugate.
#[inline(always)]
fn upper<F: Real>(z: Complex<F>) -> (Complex<F>, F::Lanes) {
    (Complex::new(z.re, z.im.abs()), z.im.lead().lt(0.0).select(-1.0, 1.0))
}

/// `on_axis(x)` at the real z where `is_real`, and `elsewhere(z)` at the rest.
#[inline(always)]
fn split<F: Real>(
    z: Complex<F>,
    is_real: Mask<F::Lanes>,
    on_axis: impl Fn(F) -> Complex<F>,
    elsewhere: impl Fn(Complex<F>) -> Scaled<Complex<F>>,
) -> Complex<F> {
    let is_real = is_real & z.im.lead().eq(0.0);
    let y = patch!(unset(), !is_real, elsewhere((!is_real).keep(z)).value());
    patch!(y, is_real, on_axis(is_real.keep(z.re)))
}

/// A real result, whose imaginary part is NaN if it is.
#[inline(always)]
fn real<F: Real>(x: F) -> Complex<F> {
    (!x.lead().is_nan()).keep(Complex::real(x))
}

/// Where J and I are real at Re z.
#[inline(always)]
fn is_first_kind_real<F: Real>(v: F, z: Complex<F>) -> Mask<F::Lanes> {
    z.re.lead().ge(0.0) | v.lead().eq(v.lead().floor())
}

#[inline(always)]
fn j<F: Real>(v: F, z: Complex<F>, scaling: F::Lanes) -> Complex<F> {
    outlined!([v, z, scaling] => split(z, is_first_kind_real(v, z), #[inline(always)] |x| real(ordinary::j(v, x)), #[inline(always)] |z| cylindrical::ordinary(Kind::First, v, z, scaling)))
}

#[inline(always)]
fn y<F: Real>(v: F, z: Complex<F>, scaling: F::Lanes) -> Complex<F> {
    outlined!([v, z, scaling] => split(z, z.re.lead().ge(0.0), #[inline(always)] |x| real(ordinary::y(v, x)), #[inline(always)] |z| cylindrical::ordinary(Kind::Second, v, z, scaling)))
}

#[inline(always)]
fn i<F: Real>(v: F, z: Complex<F>, scaling: F::Lanes) -> Complex<F> {
    outlined!([v, z, scaling] => split(z, is_first_kind_real(v, z), #[inline(always)] |x| real(modified::i(v, x, scaling)), #[inline(always)] |z| modified_first(v, z, scaling)))
}

#[inline(always)]
fn k<F: Real>(v: F, z: Complex<F>, scaling: F::Lanes) -> Complex<F> {
    outlined!([v, z, scaling] => split(z, z.re.lead().ge(0.0), #[inline(always)] |x| real(modified::k(v, x, scaling)), #[inline(always)] |z| modified_second(v, z, scaling)))
}

/// A Hankel function. On the positive axis each part is accurate by itself.
#[inline(always)]
fn hankel<F: Real>(kind: Kind, v: F, z: Complex<F>) -> Complex<F> {
    let sign = if kind == Kind::Hankel1 { 1.0 } else { -1.0 };
    let y = split(
        z,
        z.re.lead().gt(0.0),
        #[inline(always)]
        |x| Complex::new(ordinary::j(v, x), ordinary::y(v, x).scaled(sign)),
        #[inline(always)]
        |z| cylindrical::ordinary(kind, v, z, 0.0.into()),
    );
    if kind == Kind::Hankel1 {
        return y;
    }
    // SciPy's convention.
    (v.size() + z.size()).eq(0.0).choose(Complex::new(NAN.into(), INF.into()), y)
}

/// √(π/2z) y, with the root taken on the same side of the cut as y was.
#[inline(always)]
fn weighted<F: Real>(y: Scaled<Complex<F>>, z: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([y, z] => {
        let (above, side) = upper(z);
        let root = above.sqrt();
        let weight = Complex::constant(&SQRT_HALF_PI) / Complex::new(root.re, root.im.scaled(side));
        (z.re.lead().is_finite() & z.im.lead().is_finite()).choose(y * Scaled::of(weight), y)
    })
}

/// j_n or y_n. The pole of y_n has no sign, and is NaN.
#[inline(always)]
fn spherical_ordinary<F: Real>(kind: Kind, n: F, z: Complex<F>) -> Complex<F> {
    let v = spherical::degree(n) + 0.5;
    let y = split(
        z,
        if kind == Kind::First { z.size().ge(0.0) } else { z.size().gt(0.0) },
        #[inline(always)]
        |x| real(if kind == Kind::First { spherical::j(n, x) } else { spherical::y(n, x) }),
        #[inline(always)]
        |z| weighted(cylindrical::ordinary(kind, v, z, 0.0.into()), z),
    );
    (z.im.size().eq(INF) & v.lead().is_finite()).choose(Complex::new(INF.into(), INF.into()), y)
}

#[inline(always)]
fn spherical_i<F: Real>(n: F, z: Complex<F>) -> Complex<F> {
    split(
        z,
        z.size().ge(0.0),
        #[inline(always)]
        |x| real(spherical::i(n, x)),
        #[inline(always)]
        |z| weighted(modified_first(spherical::degree(n) + 0.5, z, 0.0.into()), z),
    )
}

/// k_n, whose pole is NaN.
#[inline(always)]
fn spherical_k<F: Real>(n: F, z: Complex<F>) -> Complex<F> {
    split(
        z,
        z.size().gt(0.0),
        #[inline(always)]
        |x| real(spherical::k(n, x)),
        #[inline(always)]
        |z| weighted(modified_second(spherical::degree(n) + 0.5, z, 0.0.into()), z),
    )
}

routines! {
    complex_jv(v, z: Complex) -> Complex<F> {
        region: first_key(v, z.times_i()),
        value: j(v, z, 0.0.into()),
    }
    complex_jve(v, z: Complex) -> Complex<F> {
        region: first_key(v, z.times_i()),
        value: j(v, z, 1.0.into()),
    }
    complex_yv(v, z: Complex) -> Complex<F> {
        region: second_key(v, z.times_i(), z.size().ge(0.0)),
        value: y(v, z, 0.0.into()),
    }
    complex_yve(v, z: Complex) -> Complex<F> {
        region: second_key(v, z.times_i(), z.size().ge(0.0)),
        value: y(v, z, 1.0.into()),
    }
    complex_iv(v, z: Complex) -> Complex<F> {
        region: first_key(v, z),
        value: i(v, z, 0.0.into()),
    }
    complex_ive(v, z: Complex) -> Complex<F> {
        region: first_key(v, z),
        value: i(v, z, 1.0.into()),
    }
    complex_kv(v, z: Complex) -> Complex<F> {
        region: second_key(v, z, z.re.lead().lt(0.0)),
        value: k(v, z, 0.0.into()),
    }
    complex_kve(v, z: Complex) -> Complex<F> {
        region: second_key(v, z, z.re.lead().lt(0.0)),
        value: k(v, z, 1.0.into()),
    }
    complex_hankel1(v, z: Complex) -> Complex<F> {
        region: second_key(v, z.times_i(), z.im.lead().lt(0.0)),
        value: hankel(Kind::Hankel1, v, z),
    }
    complex_hankel1e(v, z: Complex) -> Complex<F> {
        region: second_key(v, z.times_i(), z.im.lead().lt(0.0)),
        value: cylindrical::ordinary(Kind::Hankel1, v, z, 1.0.into()).value(),
    }
    complex_hankel2(v, z: Complex) -> Complex<F> {
        region: second_key(v, z.times_i(), z.im.lead().gt(0.0)),
        value: hankel(Kind::Hankel2, v, z),
    }
    complex_hankel2e(v, z: Complex) -> Complex<F> {
        region: second_key(v, z.times_i(), z.im.lead().gt(0.0)),
        value: cylindrical::ordinary(Kind::Hankel2, v, z, 1.0.into()).value(),
    }
    complex_spherical_jn(n, z: Complex) -> Complex<F> {
        region: first_key(n, z.times_i()),
        value: spherical_ordinary(Kind::First, n, z),
    }
    complex_spherical_yn(n, z: Complex) -> Complex<F> {
        region: second_key(n, z.times_i(), z.size().ge(0.0)),
        value: spherical_ordinary(Kind::Second, n, z),
    }
    complex_spherical_in(n, z: Complex) -> Complex<F> {
        region: first_key(n, z),
        value: spherical_i(n, z),
    }
    complex_spherical_kn(n, z: Complex) -> Complex<F> {
        region: second_key(n, z, z.re.lead().lt(0.0)),
        value: spherical_k(n, z),
    }
}
