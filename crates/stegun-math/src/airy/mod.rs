//! Airy functions. Tables hold the functions themselves around 0; further out they follow DLMF 9.7 and 9.8,
//! in f64 at both widths, with ζ = 2/3 |x|^1.5 in two words.

mod coefficients;

use self::coefficients::*;
use crate::prelude::*;

/// Further left, two words of ζ no longer hold the phase to the last place.
const LEAST: f64 = -1e9;
/// Further right, every function has overflowed or vanished.
const GREATEST: f64 = 150.0;

/// What tells the far forms of the functions apart.
struct Far {
    /// How often the function has been differentiated. Each time raises the power of |x| by a half.
    derivatives: u32,
    /// The sign of ζ in the exponent, on the right.
    growth: f64,
    /// The leading coefficient on the right, in units of 1/√π.
    weight: f64,
    right: [f64; 8],
    /// Quarter turns behind cos(ζ - π/4), on the left.
    lag: u64,
}

impl Far {
    #[inline(always)]
    fn at<W: Lanes>(&self, x: W) -> W {
        let a = x.lt(LEAST).select(NAN, x.min(GREATEST).abs());
        let root = Two::<W>::new(a, 0.0).sqrt();
        let zeta = (root * a * TWO_THIRDS.two()).normalised();
        let inverse = zeta.hi.recip();
        let size = match self.derivatives {
            0 => FRAC_1_SQRT_PI.two() / root.sqrt(),
            1 => FRAC_1_SQRT_PI.two() * root.sqrt(),
            _ => FRAC_1_SQRT_PI.two() * root.sqrt() * root,
        };

        let series = Two::<W>::new(1.0, inverse * polynomial(inverse, &self.right));
        let right = Exponential::of_two(zeta.scaled(self.growth)).times((series * size).scaled(self.weight));
        patch!(right, x.lt(0.0), {
            let (modulus, phase) = if self.derivatives == 1 {
                (&PRIME_MODULUS, &PRIME_PHASE)
            } else {
                (&VALUE_MODULUS, &VALUE_PHASE)
            };
            let u = inverse * inverse;
            let size = Two::<W>::new(1.0, u * polynomial(u, modulus)) * size;
            let wave =
                Angle::radians(zeta.hi).lagged(self.lag, inverse.fma(polynomial(u, phase), zeta.lo)).cos();
            (wave * size.normalised()).value()
        })
    }
}

macro_rules! airy {
    ($(#[$doc:meta])* $name:ident($x:ident) = $near:expr, $far:expr) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<L: Lanes>($x: L) -> L {
            #[inline(always)]
            fn far<W: Lanes>(x: W) -> W {
                outlined!([x] => [$far.at(x)])[0]
            }
            patch!($near, $x.abs().gt(AI.stop::<L>()), L::narrow(far($x.widen())))
        }
    };
}

airy! {
    /// Ai(x).
    ai(x) = AI.at(x).value(),
    Far { derivatives: 0, growth: -1.0, weight: 0.5, right: AI_RIGHT, lag: 0 }
}
airy! {
    /// Ai'(x).
    ai_prime(x) = AI_PRIME.at(x).value(),
    Far { derivatives: 1, growth: -1.0, weight: -0.5, right: AI_PRIME_RIGHT, lag: 1 }
}
airy! {
    /// Ai''(x) = x Ai(x), which keeps its digits where Ai is subnormal.
    ai_prime_slope(x) = x.eq(0.0).select(x, AI.at(x).times(x)),
    Far { derivatives: 2, growth: -1.0, weight: 0.5, right: AI_RIGHT, lag: 2 }
}
airy! {
    /// Bi(x).
    bi(x) = BI.at(x).value(),
    Far { derivatives: 0, growth: 1.0, weight: 1.0, right: BI_RIGHT, lag: 3 }
}
airy! {
    /// Bi'(x).
    bi_prime(x) = BI_PRIME.at(x).value(),
    Far { derivatives: 1, growth: 1.0, weight: 1.0, right: BI_PRIME_RIGHT, lag: 0 }
}
