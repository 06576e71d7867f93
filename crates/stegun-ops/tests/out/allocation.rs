//! No out kernel allocates, whether it succeeds or fails.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use stegun_ops::out::{Out, Tensor, airy, apply, clamp, logit};
use stegun_ops::{MAX_PARAMS, SimdLevel, all_ops};

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn out_kernels_allocate_nothing() {
    // With `std`, the first use in a process copies `STEGUN_SIMD`, if that is set.
    SimdLevel::current();
    let (values, mut out) = ([3i16; 6000], [0f32; 3000]);
    let x = Tensor::strided(&values, 0, &[3, 1000], &[1, 6]);
    let before = ALLOCATIONS.get();
    for op in all_ops().filter(|op| op.compute_dtype(stegun_ops::DType::F32).is_some()) {
        // An emulator takes long over a routine.
        let (x, len) =
            if op.is_routine { (Tensor::strided(&values, 0, &[3, 7], &[1, 6]), 21) } else { (x, 3000) };
        let args = &[x.into(); MAX_PARAMS][..op.params.len()];
        apply(op, args, Out::bounded(&mut out)).unwrap();
        assert!(apply(op, args, Out::bounded(&mut out[1..len])).is_err());
    }
    let [ai, ai_prime, bi, bi_prime] = out.as_chunks_mut::<750>().0 else { unreachable!() };
    airy(&values[..750], ai, ai_prime, bi, bi_prime).unwrap();
    clamp(x, 0.5, 4, Out::bounded(&mut out)).unwrap();
    logit(x, Some(0.1), Out::bounded(&mut out)).unwrap();
    assert_eq!(ALLOCATIONS.get(), before);

    apply(&stegun_ops::ops::sqrt::OP, &[x.into()], Out::growable(&mut Vec::<f32>::new())).unwrap();
    assert_eq!(ALLOCATIONS.get(), before + 1, "the counter sees a growable output");
}
