//! Routines: formulas over [`Real`] that a family crate compiles once, in f64, for every dtype to share.
//!
//! A routine works on planes: one for each real number of its arguments, and of its results.

mod define;
mod feed;
mod sort;

pub use feed::*;
pub use sort::run_sorted;

use crate::field::Fine;
use crate::{Portable, Target};

/// The elements of a plane. Lanes are sorted among this many, which is pointless where there is only one.
pub const PLANE: usize = if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) { 256 } else { 16 };
/// The most planes that a routine reads or writes.
pub const MAX_PLANES: usize = 8;

/// The arguments or the results of up to [`PLANE`] elements.
#[repr(C, align(64))]
pub struct Planes(pub [[f64; PLANE]; MAX_PLANES]);

impl Planes {
    pub const ZERO: Planes = Planes([[0.0; PLANE]; MAX_PLANES]);
}

/// The arguments or the results of one element.
pub type Numbers = [f64; MAX_PLANES];

/// What one run computes.
#[derive(Clone, Copy)]
pub struct Job {
    /// The number of elements. A kernel rounds it up to whole vectors.
    pub count: usize,
    /// A bit for each parameter that is the same in every element.
    pub uniform: u8,
    /// The parameters in which the results are differentiated, as many as the kernel does that.
    pub directions: [usize; 2],
}

impl Job {
    /// The value at one element.
    pub const LONE: Job = Job { count: 1, uniform: 0, directions: [usize::MAX; 2] };
}

/// Computes results from arguments, at the current SIMD level.
pub type Planar = fn(arguments: &Planes, results: &mut Planes, job: &Job);

/// What [`routines!`] makes of a formula.
#[derive(Clone, Copy)]
pub struct Routine {
    /// The number of parameters.
    pub arity: usize,
    /// A bit for each parameter that is complex.
    pub complex: u8,
    /// The number of results.
    pub results: usize,
    /// Whether they are complex.
    pub gives_complex: bool,
    /// The value, and the first and second derivatives.
    pub kernels: [Option<Planar>; 3],
    /// The value at one element, if it is real. It needs the instructions of [`crate::Native`].
    pub native: Option<unsafe fn(arguments: &Numbers, results: &mut Numbers)>,
    /// A key for each element, such that those with equal keys take the same path.
    pub region: Option<Planar>,
}

/// A [`Planar`] kernel.
#[inline(always)]
pub fn run<B: Body, const DERIVATIVES: usize>(arguments: &Planes, results: &mut Planes, job: &Job) {
    let kernel: unsafe fn(&Planes, &mut Planes, &Job) =
        for_level!(|S| S::map_planes::<B, DERIVATIVES>, Portable::map_planes::<B, DERIVATIVES>);
    // SAFETY: `for_level!` picks only a supported level.
    unsafe { kernel(arguments, results, job) }
}

/// A real number of some lanes, for reading the constants of [`Results`].
pub type Any = Fine<crate::backend::AnyLanes>;
