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
use self::vector::{Double, Single};
use crate::routine::{Body, Job, PLANE, Planes, Source, feed};
use crate::{Arguments, Element, Formula, Lanes};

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

/// Something that runs formulas: an [`Isa`], or [`Portable`].
pub trait Target {
    /// Computes `count` elements of each output. An input is an address and whether it is uniform, in which
    /// case every step reads the same 16 elements.
    ///
    /// # Safety
    /// The processor has this instruction set. `count` is a multiple of 16, and the pointers are valid for
    /// as many `T` (`f64` for an order). An output is exactly an input, or overlaps nothing.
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
pub type AnyLanes = scalar::One<f64>;

/// One lane at a time, on any processor.
pub struct Portable;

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
                let source = Sheet { arguments, results, end: 0, count: job.count };
                <$double>::enabled(#[inline(always)] || feed::<B, $double, _, DERIVATIVES>(source, *job));
            }
        }
    };
}
target!([] Portable, scalar::One<f32>, scalar::One<f64>);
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
