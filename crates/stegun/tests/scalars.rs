//! Every scalar function has the bits of its kernel, at every level.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use stegun::out::{self, Arg};
use stegun::{Float, Op, SimdLevel};
use stegun_ops::ops;

const COUNT: usize = 400;
const EDGES: [f64; 9] = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-310, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

/// Values of everyday size, whole, half-whole and at the edges. A formula gets any size too, which may make a routine
/// slow. In the first half of the samples, all the parameters are of one kind.
fn sample(op: &Op, index: usize, param: usize) -> f64 {
    let bits = BuildHasherDefault::<DefaultHasher>::new().hash_one((index, param));
    let unit = (bits >> 11) as f64 / (1u64 << 53) as f64;
    match if index < COUNT / 2 { index % 8 } else { bits as usize % 8 } {
        _ if op.is_order(param) => (bits % 24) as f64 - 2.0,
        0 if !op.parts.first().unwrap_or(&op).is_routine => f64::from_bits(bits),
        0 | 1 => unit,
        2 => EDGES[(bits >> 8) as usize % EDGES.len()],
        3 => (30.0 * unit).floor() / 2.0 - 2.0,
        4 => 200.0 * unit - 100.0,
        5 => 20.0 * unit - 10.0,
        _ => 30.0 * unit * unit,
    }
}

fn compare<T: Float + Into<f64>>(op: &'static Op, round: fn(f64) -> T, scalar: fn(&[f64]) -> Vec<T>) {
    let params = 0..op.params.len();
    let columns: Vec<Vec<T>> =
        params.map(|param| (0..COUNT).map(|index| round(sample(op, index, param))).collect()).collect();
    let args: Vec<Arg> = columns.iter().map(|column| column[..].into()).collect();
    let parts = if op.parts.is_empty() { &[op] } else { op.parts };
    let mut slices = vec![vec![T::default(); COUNT]; parts.len()];
    for (part, slice) in parts.iter().zip(&mut slices) {
        out::apply(part, &args, (&mut slice[..]).into()).unwrap();
    }
    // The last is the fastest, and so gives the next op's slices.
    for level in SimdLevel::supported() {
        level.activate();
        for index in 0..COUNT {
            let arguments: Vec<f64> = columns.iter().map(|column| column[index].into()).collect();
            for (alone, slice) in scalar(&arguments).into_iter().zip(&slices) {
                let (alone, expected): (f64, f64) = (alone.into(), slice[index].into());
                assert!(
                    alone.to_bits() == expected.to_bits() || alone.is_nan() && expected.is_nan(),
                    "{}{arguments:?} in {} at {level:?} is {alone:e}, but {expected:e} in a slice",
                    op.name,
                    T::DTYPE,
                );
            }
        }
    }
}

#[test]
fn every_function_gives_the_same_on_scalars_and_slices() {
    macro_rules! check {
        ($section:tt $(#[doc = $doc:literal])+ $name:ident $params:tt { complex: $($rest:tt)* }) => {};
        ($section:tt $(#[doc = $doc:literal])+ $name:ident $params:tt $body:tt) => {
            check!(@f32 $name $params |result| vec![result]);
            check!(@f64 $name $params |result| vec![result]);
        };
        (($family:ident Internal $defaults:tt) $($several:tt)*) => {};
        ($section:tt $(#[doc = $doc:literal])+ $name:ident $params:tt -> $($several:tt)*) => {
            check!(@f32 $name $params Vec::from);
            check!(@f64 $name $params Vec::from);
        };
        (@$float:ident $name:ident($($param:ident $(: $kind:ident)?),+) $list:expr) => {
            compare(&ops::$name::OP, |value| value as $float, |arguments| {
                let [$($param),+] = arguments.try_into().unwrap();
                $list(stegun::$name($($param as $float),+))
            });
        };
    }
    stegun_ops::formula_families!(check);
}
