//! Elementary functions of a complex argument.

mod coefficients;
mod logistic;

use stegun_math::numbers::*;

routines! {
    complex_exp2(z: Complex) -> Complex<F> { sees_nan: true, value: logistic::exp2(z) }
    complex_expit(z: Complex) -> Complex<F> { sees_nan: true, value: logistic::expit(z) }
    complex_sinc(z: Complex) -> Complex<F> { sees_nan: true, value: logistic::sinc(z) }
}
