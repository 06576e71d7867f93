//! The lanes that run on a CPU, and the loop that feeds them.
#![allow(clippy::needless_range_loop, reason = "an iterator adapter that is not inlined spills every vector")]

#[macro_use]
mod common;
#[macro_use]
mod lookup;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pair;
mod scalar;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use core::marker::PhantomData;

pub use vector::Isa;

use self::pair::Pair;
use self::scalar::One;
use self::vector::{Double, Single};
use crate::routine::{Body, Job, Numbers, PLANE, Planes, Source, feed};
use crate::{Arguments, Element, Formula, Lanes, SimdLevel};

/// The most lanes that any target has.
const MAX_LANES: usize = 16;

/// Lanes that are laid out as their values, and so can be loaded and stored.
trait Stored: Lanes {
    const COUNT: usize;

    /// # Safety
    /// `COUNT` values are readable at `data`, which need not be aligned.
    #[inline(always)]
    unsafe fn load(data: *const u8) -> Self {
        // SAFETY: the caller's promise.
        unsafe { data.cast::<Self>().read_unaligned() }
    }

    /// # Safety
    /// `COUNT` values are writable at `data`, which need not be aligned.
    #[inline(always)]
    unsafe fn store(self, data: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { data.cast::<Self>().write_unaligned(self) }
    }

    fn any(flags: Self::Flags) -> bool;
    /// Runs `body` with the lanes' instruction set enabled.
    fn enabled<R>(body: impl FnOnce() -> R) -> R;
}

/// Something that runs formulas: an [`Isa`], [`Native`] or [`Portable`].
pub trait Target {
    /// Computes `count` elements of each output. An input is an address and whether it is uniform, in which
    /// case every step reads the same 16 elements.
    ///
    /// # Safety
    /// The processor has this instruction set. For an [`Isa`], `count` is a multiple of 16. The pointers are
    /// valid for as many `T` (`f64` for an order). An output is exactly an input, or overlaps nothing.
    unsafe fn map<F: Formula<M>, T: Element, const N: usize, const M: usize>(
        inputs: [(*const u8, bool); N],
        outs: [*mut u8; M],
        count: usize,
    );

    /// Runs a routine.
    ///
    /// # Safety
    /// The processor has this instruction set.
    unsafe fn map_planes<B: Body, const DERIVATIVES: usize>(
        arguments: &Planes,
        results: &mut Planes,
        job: &Job,
    );
}

/// Some f64 lanes, where it does not matter which.
pub type AnyLanes = One<f64, false>;

/// One lane at a time, on any processor.
pub struct Portable;

/// One lane at a time, on a processor that has a vector level, and so a fused multiply-add. It serves scalars.
pub struct Native;

impl Native {
    /// Whether this build has it. `core` alone has no stable `mul_add`.
    pub const EXISTS: bool = cfg!(all(feature = "std", any(target_arch = "x86_64", target_arch = "aarch64")));

    /// Whether scalars use it, which proves that the processor has its instructions.
    #[inline(always)]
    pub fn is_active() -> bool {
        Self::EXISTS && SimdLevel::current() != SimdLevel::Portable
    }

    /// Runs a routine on one element.
    ///
    /// # Safety
    /// The processor has these instructions.
    #[inline(always)]
    pub unsafe fn once<B: Body>(arguments: &Numbers, results: &mut Numbers) {
        let source = Lone { arguments, results, is_done: false };
        feed::<B, One<f64, true>, _, 0>(source, Job::LONE);
    }
}

/// Compiles a function with the instructions of [`Native`], so that its lane's operations are inlined as those.
#[macro_export]
macro_rules! with_native {
    ($function:item) => {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "fma"))]
        $function
    };
}

/// Every 64-bit Arm has the instructions, so there the two targets share their code.
const ALWAYS_NATIVE: bool = cfg!(target_arch = "aarch64");

macro_rules! target {
    ([$($generics:tt)*] $target:ty, $single:ty, $double:ty $(, $paired:ty)?) => {
        impl<$($generics)*> Target for $target {
            #[inline(always)]
            unsafe fn map<F: Formula<M>, T: Element, const N: usize, const M: usize>(
                inputs: [(*const u8, bool); N],
                outs: [*mut u8; M],
                count: usize,
            ) {
                // SAFETY: the caller's promise.
                unsafe {
                    if T::DOUBLE {
                        map::<$double, F, N, M>(inputs, outs, count)
                    } $(else if const { N == 1 && <$paired>::COUNT <= MAX_LANES } {
                        map::<$paired, F, N, M>(inputs, outs, count)
                    })? else {
                        map::<$single, F, N, M>(inputs, outs, count)
                    }
                }
            }

            #[inline(always)]
            unsafe fn map_planes<B: Body, const DERIVATIVES: usize>(arguments: &Planes, results: &mut Planes, job: &Job) {
                let source = Sheet { arguments, results, end: 0, count: job.count.next_multiple_of(<$double>::COUNT) };
                <$double>::enabled(#[inline(always)] || feed::<B, $double, _, DERIVATIVES>(source, *job));
            }
        }
    };
}
target!([] Portable, One<f32, ALWAYS_NATIVE>, One<f64, ALWAYS_NATIVE>);
target!([] Native, One<f32, true>, One<f64, true>);
// In f32, most formulas of several arguments widen, and so run pairs already.
target!([S: Isa] S, Single<S>, Pair<Double<S>>, Pair<Single<S>>);

/// Planes, a set of lanes at a time.
struct Sheet<'a> {
    arguments: &'a Planes,
    results: &'a mut Planes,
    /// One past the present lanes.
    end: usize,
    count: usize,
}

impl<W: Stored> Source<W> for Sheet<'_> {
    #[inline(always)]
    fn advance(&mut self) -> bool {
        self.end += W::COUNT;
        self.end <= self.count.min(PLANE)
    }

    #[inline(always)]
    fn read(&mut self, plane: usize) -> W {
        // SAFETY: the slice has that many values.
        unsafe { W::load(self.arguments.0[plane][self.end - W::COUNT..self.end].as_ptr().cast()) }
    }

    #[inline(always)]
    fn write(&mut self, plane: usize, lanes: W) {
        // SAFETY: as above.
        unsafe { lanes.store(self.results.0[plane][self.end - W::COUNT..self.end].as_mut_ptr().cast()) }
    }
}

/// One element.
struct Lone<'a> {
    arguments: &'a Numbers,
    results: &'a mut Numbers,
    is_done: bool,
}

impl Source<One<f64, true>> for Lone<'_> {
    #[inline(always)]
    fn advance(&mut self) -> bool {
        !core::mem::replace(&mut self.is_done, true)
    }

    #[inline(always)]
    fn read(&mut self, plane: usize) -> One<f64, true> {
        self.arguments[plane].into()
    }

    #[inline(always)]
    fn write(&mut self, plane: usize, lane: One<f64, true>) {
        // SAFETY: the lane is one f64.
        unsafe { lane.store((&raw mut self.results[plane]).cast()) }
    }
}

/// Reads one step's arguments, and moves on to the next step's.
struct Cursor<L, const N: usize> {
    inputs: [(*const u8, bool); N],
    next: usize,
    lanes: PhantomData<L>,
}

impl<L, const N: usize> Cursor<L, N> {
    #[inline(always)]
    fn read<V: Stored>(&mut self) -> V {
        let (data, uniform) = &mut self.inputs[self.next];
        self.next += 1;
        // SAFETY: only `map` makes a cursor, and its caller vouches for every step.
        let lanes = unsafe { V::load(*data) };
        *data = data.wrapping_add(if *uniform { 0 } else { size_of::<V>() });
        lanes
    }
}

impl<L: Stored<Wide: Stored>, const N: usize> Arguments<L> for Cursor<L, N> {
    #[inline(always)]
    fn real(&mut self) -> L {
        self.read()
    }

    #[inline(always)]
    fn order(&mut self) -> L::Wide {
        self.read()
    }
}

#[inline(always)]
unsafe fn map<L: Stored<Wide: Stored>, F: Formula<M>, const N: usize, const M: usize>(
    inputs: [(*const u8, bool); N],
    outs: [*mut u8; M],
    count: usize,
) {
    L::enabled(
        #[inline(always)]
        move || {
            let mut cursor = Cursor::<L, N> { inputs, next: 0, lanes: PhantomData };
            for step in 0..count / L::COUNT {
                cursor.next = 0;
                let results = F::eval(&mut cursor);
                for index in 0..M {
                    // SAFETY: the caller's promise.
                    unsafe { results[index].store(outs[index].add(step * size_of::<L>())) };
                }
            }
        },
    )
}
