//! Short formulas that lose their digits, or overflow, when they are written out.

mod coefficients;
mod degrees;
mod exponential;
mod losses;

use stegun_math::numbers::*;

routines! {
    boxcox(x, lambda) -> F { derivatives: 2, value: exponential::boxcox(x, lambda, false) }
    boxcox1p(x, lambda) -> F { derivatives: 2, value: exponential::boxcox(x, lambda, true) }
    inv_boxcox(y, lambda) -> F { derivatives: 2, value: exponential::inverse_boxcox(y, lambda, false) }
    inv_boxcox1p(y, lambda) -> F { derivatives: 2, value: exponential::inverse_boxcox(y, lambda, true) }
    exprel(x) -> F { derivatives: 2, value: exponential::exprel(x) }
    exp10(x) -> F { derivatives: 1, value: exponential::exp10(x) }
    powm1(x, y) -> F { value: F::of(exponential::powm1(x.lead(), y.lead())) }
    cosm1(x) -> F { value: F::of(degrees::cosm1(x.lead())) }
    sindg(x) -> F { derivatives: 1, value: degrees::sin_cos(x)[0] }
    cosdg(x) -> F { derivatives: 1, value: degrees::sin_cos(x)[1] }
    tandg(x) -> F { derivatives: 1, value: degrees::quotient(x, false) }
    cotdg(x) -> F { derivatives: 1, value: degrees::quotient(x, true) }
    radian(d, m, s) -> F { value: degrees::radian(d, m, s) }
    kl_div(x, y) -> F { derivatives: 1, value: losses::kl_div(x, y) }
    huber(delta, r) -> F { value: F::of(losses::huber(delta.lead(), r.lead())) }
    pseudo_huber(delta, r) -> F { derivatives: 1, value: losses::pseudo_huber(delta, r) }
}
