//! Numbers in f64 lanes, so that one formula gives a value, its derivatives, and its complex continuation.
//!
//! | Number | What it is |
//! |---|---|
//! | [`Fine`] | Two words. Arithmetic is good to 2^-102 of the larger operand, and functions to about 2^-92. |
//! | [`Rough`] | One word, for the parts of a formula that lose nothing |
//! | [`Dual`] | A number and its derivative along one direction |
//! | [`Complex`] | A pair of any of those |
//!
//! An infinite word spoils its number, and a sum loses the sign of a zero. So a formula treats its limits apart,
//! and keeps what may overflow or underflow in a [`Scaled`].

#[macro_use]
mod operators;
mod coefficients;
mod complex;
mod drivers;
mod dual;
mod fine;
mod gamma;
mod rough;
mod scaled;
mod transcendental;

use core::ops::{Add, Div, Mul, Neg, Sub};

pub use coefficients::{EULER, LN_SQRT_2PI, SQRT_PI};
pub use complex::Complex;
pub use drivers::*;
pub use dual::Dual;
pub use fine::Fine;
pub use gamma::*;
pub use rough::Rough;
pub use scaled::{Scaled, binade};

use crate::prelude::*;

/// The four operations, with `T` on the right.
pub trait Arithmetic<T>:
    Sized + Add<T, Output = Self> + Sub<T, Output = Self> + Mul<T, Output = Self> + Div<T, Output = Self>
{
}

impl<F, T> Arithmetic<T> for F where
    F: Add<T, Output = F> + Sub<T, Output = F> + Mul<T, Output = F> + Div<T, Output = F>
{
}

/// A real or complex number. An operand that is lanes or an `f64` is exact, and has no derivative.
pub trait Field:
    Bundle
    + From<f64>
    + Neg<Output = Self>
    + Arithmetic<Self>
    + Arithmetic<f64>
    + Arithmetic<<Self as Bundle>::Lanes>
{
    /// The type of its real part.
    type Real: Real<Lanes = Self::Lanes>;
    /// The same kind of number in one word. Derivatives keep two, as they cancel where a value does not.
    type Rough: Field<Lanes = Self::Lanes, Real = <Self::Real as Field>::Rough>;

    /// How many derivatives it carries.
    const DERIVATIVES: usize = 0;
    /// The share of a sum below which a term is dropped.
    const TOLERANCE: f64;
    /// Whether a product is too long to inline in a complex one.
    const IS_HEAVY: bool = true;

    /// A real number as this kind.
    fn real(x: Self::Real) -> Self;
    /// The product with a real number.
    fn times(self, factor: Self::Real) -> Self;
    /// The sum with a real number.
    fn plus(self, term: Self::Real) -> Self;
    /// Rounds to one word.
    fn rough(self) -> Self::Rough;
    /// The inverse of [`Field::rough`].
    fn refined(rough: Self::Rough) -> Self;
    /// Each word times `factor`, which is exact for ±2^n.
    fn scaled(self, factor: impl Into<Self::Lanes>) -> Self;

    /// The magnitude of the value, or for a complex one the sum of its parts' magnitudes.
    fn size(self) -> Self::Lanes;
    /// The sum of the sizes of the value and of its derivatives.
    #[inline(always)]
    fn reach(self) -> Self::Lanes {
        self.size()
    }
    /// Where the size of the value, or of any derivative, is over `share` of that in `other`. NaN is not.
    #[inline(always)]
    fn exceeds(self, other: Self, share: f64) -> Mask<Self::Lanes> {
        self.size().gt(other.size() * share)
    }

    /// The principal square root.
    fn sqrt(self) -> Self;
    /// e^x. It saturates at e^±1e12.
    fn exponential(self) -> Scaled<Self>;
    /// The principal logarithm, of a finite number that is not 0.
    fn ln(self) -> Self;
    /// [`Field::exponential`] to 2^-54, for an argument under a million.
    #[inline(always)]
    fn quick_exponential(self) -> Scaled<Self> {
        self.exponential()
    }
    /// [`Field::ln`] to 2^-66.
    #[inline(always)]
    fn quick_ln(self) -> Self {
        self.ln()
    }

    /// Lanes as a number with no derivative.
    #[inline(always)]
    fn of(lanes: Self::Lanes) -> Self {
        Self::real(Self::Real::fixed(Fine::new(lanes, 0.0)))
    }

    /// A constant, to this number's precision.
    #[inline(always)]
    fn constant(constant: &Constant) -> Self {
        Self::real(Self::Real::fixed(Fine::new(constant.0[0], constant.0[1])))
    }

    /// Where this term must still be added to `sum`.
    #[inline(always)]
    fn matters_to(self, sum: Self) -> Mask<Self::Lanes> {
        self.exceeds(sum, Self::TOLERANCE)
    }

    #[inline(always)]
    fn recip(self) -> Self {
        Self::from(1.0) / self
    }

    #[inline(always)]
    fn square(self) -> Self {
        self * self
    }

    /// e^x, which may overflow.
    #[inline(always)]
    fn exp(self) -> Self {
        self.exponential().value()
    }
}

/// A real number.
pub trait Real: Field<Real = Self, Rough = <Self as Real>::RoughReal> {
    /// [`Field::Rough`], which this declares to be real too.
    type RoughReal: Real<Lanes = Self::Lanes>;

    /// A value with no derivative.
    fn fixed(value: Fine<Self::Lanes>) -> Self;
    /// The value, without its derivatives.
    fn fine(self) -> Fine<Self::Lanes>;
    /// An argument whose slope along each direction is given.
    fn variable(value: Self::Lanes, slopes: [Self::Lanes; 2]) -> Self;
    /// The highest derivative that it carries, or else the value, rounded. It is NaN where the value is.
    fn rounded(self) -> Self::Lanes;

    /// A function whose derivative is stated.
    fn apply<G: Function>(self) -> Self;
    /// e^x - 1, up to overflow.
    fn exp_m1(self) -> Self;
    /// ln(1 + x), above -1.
    fn ln_1p(self) -> Self;
    /// The sine and cosine.
    fn sin_cos(self) -> [Self; 2];
    /// sin πx and cos πx, whose zeros are exact.
    fn sin_cos_pi(self) -> [Self; 2];
    /// The angle of the finite point (x, `self`), in [-π, π]. Signs of zero count.
    fn atan2(self, x: Self) -> Self;
    /// [`Real::sin_cos`] to 2^-54.
    #[inline(always)]
    fn quick_sin_cos(self) -> [Self; 2] {
        self.sin_cos()
    }

    /// The high word of the value, for comparisons. It is exact for an argument.
    #[inline(always)]
    fn lead(self) -> Self::Lanes {
        self.fine().hi
    }

    /// Negated where the sign bit of `sign` is set.
    #[inline(always)]
    fn times_sign(self, sign: Self::Lanes) -> Self {
        self.scaled(Self::Lanes::from(1.0).copysign(sign))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.times_sign(self.lead())
    }

    /// Where its first derivative is not 0.
    #[inline(always)]
    fn varies(self) -> Mask<Self::Lanes> {
        self.tangent(0.0, 1.0).reach().gt(0.0)
    }

    /// A function of this number that has the given value and slope here, either of which may be infinite.
    /// It is for limits: a second derivative through it counts the function as straight.
    fn tangent(self, value: impl Into<Self::Lanes>, slope: impl Into<Self::Lanes>) -> Self;
}

/// A real function that has a method of its own for its value, such as a fit.
pub trait Function {
    /// The value.
    fn value<W: Lanes>(x: Fine<W>) -> Fine<W>;
    /// The derivative at `x`, where the value is `y`.
    fn slope<F: Real>(x: F, y: F) -> F;
}

/// The coefficients of a power series, lowest first: some in two words, and the rest in one.
pub struct Series<const HEAD: usize, const TAIL: usize> {
    pub head: [[f64; 2]; HEAD],
    pub tail: [f64; TAIL],
}

impl<const HEAD: usize, const TAIL: usize> Series<HEAD, TAIL> {
    /// The sum at `x`.
    #[inline(always)]
    pub fn at<F: Field>(&self, x: F) -> F {
        let (rough, mut tail) = (x.rough(), F::Rough::from(self.tail[TAIL - 1]));
        for index in (0..TAIL - 1).rev() {
            tail = tail * rough + self.tail[index];
        }
        let mut sum = F::refined(tail);
        for index in (0..HEAD).rev() {
            let [hi, lo] = self.head[index];
            sum = (sum * x).plus(F::Real::fixed(Fine::new(hi, lo)));
        }
        sum
    }
}
