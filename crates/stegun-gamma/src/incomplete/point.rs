//! A beta or gamma distribution, and a place in it.

use stegun_math::numbers::*;

/// A beta distribution. With an infinite `b` it is the gamma distribution of shape `a`.
#[derive(Clone, Copy)]
pub struct Law<F> {
    pub a: F,
    pub b: F,
}

bundle!([F: Real] Law<F>, F::Lanes { a, b });

impl<F: Real> Law<F> {
    #[inline(always)]
    pub fn gamma(a: F) -> Self {
        Law { a, b: INF.into() }
    }

    /// An infinite `b` puts all the mass at 0, as an `a` of 0 does.
    #[inline(always)]
    pub fn beta(a: F, b: F) -> Self {
        let collapsed = Law { a: F::of(a.lead().ge(0.0).keep(a.lead() * 0.0)), b: 1.0.into() };
        b.lead().eq(INF).choose(collapsed, Law { a, b })
    }

    #[inline(always)]
    pub fn is_gamma(self) -> Mask<F::Lanes> {
        self.b.lead().eq(INF)
    }

    /// The ratio of a point's load to its odds.
    #[inline(always)]
    pub fn unit(self) -> F {
        self.is_gamma().choose(1.0.into(), self.b)
    }

    /// a + b, or 1 for a gamma distribution.
    #[inline(always)]
    pub fn total(self) -> F {
        self.is_gamma().choose(1.0.into(), self.a + self.b)
    }

    /// Where all the mass is at the lower end, and where it is at the upper one.
    #[inline(always)]
    pub fn collapses(self) -> [Mask<F::Lanes>; 2] {
        [self.a.lead().eq(0.0), self.a.lead().eq(INF) | self.b.lead().eq(0.0)]
    }

    #[inline(always)]
    pub fn is_valid(self) -> Mask<F::Lanes> {
        let [low, high] = self.collapses();
        self.a.lead().ge(0.0) & self.b.lead().ge(0.0) & !(low & high)
    }
}

/// x and y = 1 - x, each to its own precision. For a gamma distribution x is the variable and y is 1.
/// At the upper end y is 0 for both.
///
/// Its *load*, b x / y, is what becomes the gamma distribution's variable as b grows.
#[derive(Clone, Copy)]
pub struct Point<F: Real> {
    pub x: Scaled<F>,
    pub y: Scaled<F>,
}

bundle!([F: Real] Point<F>, F::Lanes { x, y });

/// A number as it is, for one that is 0, infinite or near 1.
#[inline(always)]
pub fn unscaled<F: Real>(factor: F) -> Scaled<F> {
    Scaled { factor, exponent: 0.0.into() }
}

impl<F: Real> Point<F> {
    /// For a beta distribution.
    #[inline(always)]
    pub fn of_share(x: F) -> Self {
        outlined!([x] => Point { x: Scaled::of(x), y: Scaled::of(-x + 1.0) })
    }

    /// The point that has this load, which may be infinite.
    #[inline(always)]
    pub fn of_load(law: Law<F>, load: Scaled<F>) -> Self {
        outlined!([law, load] => {
            let (is_gamma, one) = (law.is_gamma(), unscaled(F::from(1.0)));
            let point = patch!(Point { x: load, y: one }, !is_gamma, {
                let b = Scaled::of(law.b);
                let sum = load + b;
                Point { x: load / sum, y: b / sum }
            });
            let size = is_gamma.select(load.value().lead(), load.factor.lead());
            let point = size.eq(INF).choose(Point { x: one, y: unscaled(0.0.into()) }, point);
            load.factor.lead().ge(0.0).keep(point)
        })
    }

    /// Where it is at neither end.
    #[inline(always)]
    pub fn is_inside(self) -> Mask<F::Lanes> {
        self.x.factor.lead().gt(0.0) & self.y.factor.lead().gt(0.0)
    }
}
