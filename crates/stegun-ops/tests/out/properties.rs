//! Random dtypes, shapes, strides and overlaps, beside a naive reference.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use stegun_ops::out::{Arg, Out, Problem, Tensor, apply};
use stegun_ops::{DType, Kind, Op, Promotion, ops};

use crate::naive::Value::{self, Float, Whole};

/// A tensor somewhere in one shared stretch of memory.
#[derive(Clone, Debug)]
struct View {
    dtype: DType,
    shape: Vec<usize>,
    strides: Vec<isize>,
    lowest_byte: usize,
}

impl View {
    fn origin(&self) -> usize {
        let axes = self.shape.iter().zip(&self.strides).filter(|(_, stride)| **stride < 0);
        let before: usize =
            axes.map(|(length, stride)| length.saturating_sub(1) * stride.unsigned_abs()).sum();
        self.lowest_byte + before * self.dtype.size()
    }

    /// The address of each element in row-major order, once broadcast to `shape`.
    fn addresses(&self, shape: &[usize]) -> Vec<usize> {
        let address = |mut flat: usize| {
            let mut address = self.origin();
            for (axis, length) in (0..self.shape.len()).rev().zip(shape.iter().rev()) {
                let index = (flat % length % self.shape[axis]) as isize;
                address =
                    address.wrapping_add_signed(index * self.strides[axis] * self.dtype.size() as isize);
                flat /= length;
            }
            address
        };
        (0..shape.iter().product()).map(address).collect()
    }

    fn bytes(&self) -> HashSet<usize> {
        self.addresses(&self.shape).into_iter().flat_map(|first| first..first + self.dtype.size()).collect()
    }
}

/// A view of this shape: dense, a permuted and sliced array, or with arbitrary strides.
fn view(shape: Vec<usize>, home: usize) -> impl Strategy<Value = View> {
    let rank = shape.len();
    let order = Just((0..rank).collect::<Vec<_>>()).prop_shuffle();
    let steps = (vec(select(&[1isize, 1, -1, 2][..]), rank), vec(-7isize..8, rank));
    let place = prop_oneof![5 => Just(home), 1 => Just(0)];
    (select(&DType::ALL[..13]), 0..4, order, steps, place, 0..24usize).prop_map(
        move |(dtype, layout, order, (steps, arbitrary), place, skew)| {
            let (mut strides, mut dense) = (arbitrary, 1);
            for position in (0..rank).rev().filter(|_| layout < 3) {
                let (axis, step) =
                    if layout == 2 { (order[position], steps[position]) } else { (position, 1) };
                strides[axis] = dense * step;
                dense *= step.abs() * shape[axis] as isize;
            }
            View { dtype, shape: shape.clone(), strides, lowest_byte: place + skew }
        },
    )
}

fn case() -> impl Strategy<Value = (&'static Op, Vec<View>, View, u64)> {
    const APART: usize = 1 << 17;
    let ops = vec![&ops::add::OP, &ops::clamp::OP, &ops::less::OP, &ops::select::OP, &ops::sqrt::OP];
    let length = prop_oneof![1 => Just(0), 20 => 1..5usize, 3 => select(&[16, 33, 600][..])];
    let shape = vec(length, 0..5).prop_filter("too large", |shape| shape.iter().product::<usize>() < 2000);
    // Some cases are all of one float type, as those are which take a shortcut.
    let only = prop::option::weighted(0.3, select(&[DType::F32, DType::F64][..]));
    (select(ops), shape, only).prop_flat_map(|(op, shape, only)| {
        let input = |param: usize| {
            let shape = shape.clone();
            // The last input keeps every axis, so the inputs broadcast to the whole shape.
            let whole = param + 1 == op.params.len();
            (0..=shape.len(), vec(prop::bool::weighted(0.7), shape.len())).prop_flat_map(
                move |(skip, kept)| {
                    let lengths =
                        shape.iter().zip(kept).map(|(&length, kept)| if kept || whole { length } else { 1 });
                    view(lengths.skip(if whole { 0 } else { skip }).collect(), (param + 1) * APART)
                },
            )
        };
        let inputs: Vec<_> = (0..op.params.len()).map(input).collect();
        (inputs, view(shape, 0), prop::bool::weighted(0.2), any::<u64>()).prop_map(
            move |(mut inputs, mut out, in_place, seed)| {
                inputs.iter_mut().chain([&mut out]).for_each(|view| view.dtype = only.unwrap_or(view.dtype));
                let out = if in_place { inputs[inputs.len() - 1].clone() } else { out };
                (op, inputs, out, seed)
            },
        )
    })
}

fn evaluate(op: &Op, args: &[Value]) -> Value {
    match (op.name, args) {
        ("add", &[Whole(a), Whole(b)]) => Whole(a + b),
        ("add", &[Float(a, _), Float(b, _)]) => Float(a + b, 0.0),
        ("less", &[Whole(a), Whole(b)]) => Whole((a < b).into()),
        ("less", &[Float(a, _), Float(b, _)]) => Whole((a < b).into()),
        ("clamp", &[Whole(x), Whole(min), Whole(max)]) => Whole(x.max(min).min(max)),
        ("clamp", &[Float(x, _), Float(min, _), Float(max, _)]) => {
            let raised = if x < min { min } else { x };
            let any_nan = [x, min, max].iter().any(|value| value.is_nan());
            Float(
                if any_nan {
                    f64::NAN
                } else if raised > max {
                    max
                } else {
                    raised
                },
                0.0,
            )
        }
        ("select", &[condition, a, b]) => [b, a][usize::from(condition == Whole(1))],
        ("sqrt", &[Float(x, _)]) => Float(x.sqrt(), 0.0),
        _ => unreachable!(),
    }
}

/// Checks one call, and names what came of it.
fn check(op: &Op, inputs: &[View], out: &View, seed: u64) -> &'static str {
    let written = out.bytes();
    let read: Vec<_> = inputs.iter().map(View::bytes).collect();
    let mut before = vec![0u8; read.iter().chain([&written]).flatten().max().map_or(0, |last| last + 64)];
    for &byte in read.iter().chain([&written]).flatten() {
        let random = (seed ^ byte as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        before[byte] = if random >> 40 & 3 == 0 { 0 } else { (random >> 56) as u8 };
    }
    let mut memory = before.clone();
    let base = memory.as_mut_ptr();
    // SAFETY: the memory covers every view.
    let outcome = unsafe {
        let data = |view: &View| base.wrapping_add(view.origin());
        let tensors = inputs
            .iter()
            .map(|view| Tensor::from_raw(data(view), view.dtype, &view.shape, Some(&view.strides)));
        let args: Vec<Arg> = tensors.map(Arg::from).collect();
        apply(op, &args, Out::from_raw(data(out), out.dtype, &out.shape, Some(&out.strides)))
    };

    let targets = out.addresses(&out.shape);
    let sources: Vec<_> = inputs.iter().map(|view| view.addresses(&out.shape)).collect();
    let is_out = |param: usize| inputs[param].dtype == out.dtype && sources[param] == targets;
    let rules = Promotion::ByCategory(if out.dtype == DType::F64 { DType::F64 } else { DType::F32 });
    let dtype = rules.resolve(op, inputs.iter().map(|view| Kind::Tensor(view.dtype)));
    let expected = match dtype {
        None => "no common dtype",
        Some(dtype) if op.result_dtype(dtype).category() > out.dtype.category() => "cast",
        _ if written.len() < targets.len() * out.dtype.size() => "self-overlap",
        _ if (0..inputs.len()).any(|param| !is_out(param) && !read[param].is_disjoint(&written)) => "overlap",
        _ => "computed",
    };
    let got = match outcome.map_err(|error| error.problem) {
        Ok(_) => "computed",
        Err(Problem::NoCommonDType) => "no common dtype",
        Err(Problem::Cast { .. }) => "cast",
        Err(Problem::SelfOverlap(_)) => "self-overlap",
        Err(Problem::Overlap(_)) => "overlap",
        Err(other) => panic!("{other}"),
    };
    assert_eq!(got, expected);

    if let (Ok(shape), Some(dtype)) = (outcome, dtype.map(DType::widened)) {
        assert_eq!(*shape, out.shape);
        for (index, &target) in targets.iter().enumerate() {
            let operand = |param: usize| {
                Value::decode(inputs[param].dtype, &before[sources[param][index]..])
                    .cast(op.operand_dtype(param, dtype))
            };
            let args: Vec<_> = (0..inputs.len()).map(operand).collect();
            let expected = evaluate(op, &args).cast(op.result_dtype(dtype)).cast(out.dtype);
            assert_eq!(Value::decode(out.dtype, &memory[target..]), expected, "element {index} of {args:?}");
        }
        written.iter().for_each(|&byte| memory[byte] = before[byte]);
    }
    assert!(memory == before, "something else was written");
    got
}

#[test]
fn out_kernels_match_the_naive_reference() {
    let outcomes = std::cell::RefCell::new(HashSet::new());
    let config =
        Config { cases: 6000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let run = TestRunner::new(config).run(&case(), |(op, inputs, out, seed)| {
        outcomes.borrow_mut().insert(check(op, &inputs, &out, seed));
        Ok(())
    });
    run.unwrap();
    assert_eq!(outcomes.borrow().len(), 5, "some outcome was never reached");
}
