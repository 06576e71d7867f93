//! Prints a hash of every op's results in every dtype. Every machine and SIMD level prints the same.
//! An argument names the level.

use std::hash::{DefaultHasher, Hasher};

use stegun_ops::out::{Arg, Out, Tensor, apply};
use stegun_ops::{Category, DType, Op, SimdLevel, all_ops};

const COUNT: usize = 1000;
/// A routine is slow, and the same code serves every dtype.
const ROUTINE_COUNT: usize = 96;
/// The second derivatives of a routine share one body.
const CURVATURE_COUNT: usize = 16;

/// Values of everyday size, of any size, and at the edges. A degree stays small.
fn samples(op: &Op, param: usize) -> Vec<f64> {
    let sample = |index: usize| {
        let mut hasher = DefaultHasher::new();
        hasher.write(&((index * 8 + param) as u32).to_le_bytes());
        let bits = hasher.finish();
        let unit = (bits >> 11) as f64 / (1u64 << 53) as f64;
        match index % 8 {
            _ if op.is_order(param) => (bits % 24) as f64 - 2.0,
            0 => f64::from_bits(bits),
            1 => f32::from_bits(bits as u32).into(),
            2 => [0.0, -0.0, 1.0, -1.0, 0.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN][bits as usize % 8],
            3 | 4 => unit,
            5 => 200.0 * unit - 100.0,
            _ => 20.0 * unit - 10.0,
        }
    };
    let count = if op.name.contains("_curvature_") { CURVATURE_COUNT } else { ROUTINE_COUNT };
    (0..if op.is_routine { count } else { COUNT }).map(sample).collect()
}

fn main() {
    if let Some(name) = std::env::args().nth(1) {
        SimdLevel::supported().find(|level| level.name() == name).expect("the level is supported").activate();
    }
    for op in all_ops() {
        let inputs: Vec<_> = (0..op.params.len()).map(|param| samples(op, param)).collect();
        let args: Vec<Arg> = inputs.iter().map(|values| Tensor::from(&values[..]).into()).collect();
        let is_distinct = |dtype: DType| !op.is_routine || dtype.real() == DType::F64;
        for dtype in DType::ALL.into_iter().filter(|&it| op.compute_dtype(it).is_some() && is_distinct(it)) {
            let (mut hasher, mut out) = (DefaultHasher::new(), [0u64; 2 * COUNT]);
            // Every result is exact in the widest type of its category.
            let wide = if dtype.category() >= Category::Float { DType::C128 } else { DType::I64 };
            // SAFETY: the buffer has room for any dtype.
            let target = unsafe { Out::bounded_from_raw(out.as_mut_ptr().cast(), wide, COUNT) };
            apply(op, &args, target.promoted_to(dtype)).expect("the op takes this dtype");
            // The sign and payload of a NaN are the processor's choice.
            let is_nan = |bits| wide == DType::C128 && f64::from_bits(bits).is_nan();
            out.into_iter().for_each(|bits| hasher.write_u64(if is_nan(bits) { u64::MAX } else { bits }));
            println!("{} {dtype} {:016x}", op.name, hasher.finish());
        }
    }
}
