//! From lanes to a formula's numbers, and back.

use super::Job;
use crate::field::{Complex, Dual, Fine, Real};
use crate::{Lanes, Mask};

/// A formula as a type, so that one driver can run any of them on any numbers.
pub trait Body {
    /// Takes each set of arguments, and gives its results.
    fn run<F: Real>(feed: &mut Feed<F, impl Source<F::Lanes>>);
}

/// No formula.
impl Body for () {
    fn run<F: Real>(_: &mut Feed<F, impl Source<F::Lanes>>) {}
}

/// Where a routine's lanes come from and go.
pub trait Source<W> {
    /// Moves to the next set of arguments, if there is one.
    fn advance(&mut self) -> bool;
    /// The present lanes of a plane of arguments.
    fn read(&mut self, plane: usize) -> W;
    /// Sets the present lanes of a plane of results.
    fn write(&mut self, plane: usize, lanes: W);
}

/// Makes numbers of a source's lanes, and lanes of the results.
pub struct Feed<F: Real, S> {
    source: S,
    job: Job,
    param: usize,
    plane: usize,
    has_nan: Mask<F::Lanes>,
}

impl<F: Real, S: Source<F::Lanes>> Feed<F, S> {
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        (self.param, self.plane, self.has_nan) = (0, 0, nowhere());
        self.source.advance()
    }

    /// Whether these parameters are as they were before.
    #[inline(always)]
    pub fn repeats(&self, params: u8) -> bool {
        self.job.uniform & params == params
    }

    #[inline(always)]
    fn lanes(&mut self) -> F::Lanes {
        let lanes = self.source.read(self.plane);
        (self.plane, self.has_nan) = (self.plane + 1, self.has_nan | lanes.is_nan());
        lanes
    }

    /// The next argument.
    #[inline(always)]
    pub fn real(&mut self) -> F {
        let [first, second] = self.job.directions;
        let slopes = [f64::from(first == self.param).into(), f64::from(second == self.param).into()];
        self.param += 1;
        F::variable(self.lanes(), slopes)
    }

    /// The next argument.
    #[inline(always)]
    pub fn complex(&mut self) -> Complex<F> {
        self.param += 1;
        Complex { re: F::of(self.lanes()), im: F::of(self.lanes()) }
    }

    /// Rounds the results. Unless the formula `sees_nan`, they are NaN wherever an argument is.
    #[inline(always)]
    pub fn put<R: Results<F>>(&mut self, results: R, sees_nan: bool) {
        for plane in 0..R::COUNT << R::IS_COMPLEX as usize {
            let lanes = results.plane(plane).rounded();
            self.source.write(plane, if sees_nan { lanes } else { self.has_nan.select(f64::NAN, lanes) });
        }
    }
}

#[inline(always)]
fn nowhere<W: Lanes>() -> Mask<W> {
    W::from(0.0).lt(0.0)
}

/// What a formula may give: a real or complex number, or an array of those.
pub trait Results<F>: Copy {
    const COUNT: usize = 1;
    const IS_COMPLEX: bool;
    fn plane(self, index: usize) -> F;
}

impl<F: Real> Results<F> for F {
    const IS_COMPLEX: bool = false;
    #[inline(always)]
    fn plane(self, _: usize) -> F {
        self
    }
}

impl<F: Real> Results<F> for Complex<F> {
    const IS_COMPLEX: bool = true;
    #[inline(always)]
    fn plane(self, index: usize) -> F {
        if index == 0 { self.re } else { self.im }
    }
}

impl<F: Real, R: Results<F>, const N: usize> Results<F> for [R; N] {
    const COUNT: usize = N;
    const IS_COMPLEX: bool = R::IS_COMPLEX;
    #[inline(always)]
    fn plane(self, index: usize) -> F {
        let width = 1 + R::IS_COMPLEX as usize;
        self[index / width].plane(index % width)
    }
}

/// Runs a body on a source, with as many derivatives.
#[inline(always)]
pub fn feed<B: Body, W: Lanes, S: Source<W>, const DERIVATIVES: usize>(source: S, job: Job) -> S {
    #[inline(always)]
    fn on<B: Body, F: Real, S: Source<F::Lanes>>(source: S, job: Job) -> S {
        let mut feed = Feed::<F, S> { source, job, param: 0, plane: 0, has_nan: nowhere() };
        B::run(&mut feed);
        feed.source
    }
    if const { DERIVATIVES == 0 } {
        on::<B, Fine<W>, S>(source, job)
    } else if const { DERIVATIVES == 1 } {
        on::<B, Dual<Fine<W>>, S>(source, job)
    } else {
        on::<B, Dual<Dual<Fine<W>>>, S>(source, job)
    }
}
