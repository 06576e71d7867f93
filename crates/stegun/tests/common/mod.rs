//! What the tests of graphs share. Each uses a part of it.
#![allow(dead_code)]

use std::sync::Arc;

use stegun::graph::{Expr, Layout};
use stegun::{DType, executor};
use stegun_graph::plan::{Plan, Target, prepare};
use stegun_graph::{Arguments, c_strides};

/// A seeded SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    /// Numbers from 0.2 to 0.9, where most functions are smooth.
    pub fn numbers(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| 0.2 + 0.7 * (self.next() >> 11) as f64 / (1u64 << 53) as f64).collect()
    }

    pub fn array(&mut self, shape: &[usize]) -> Expr {
        Expr::constant(&self.numbers(shape.iter().product()), shape).unwrap()
    }
}

pub fn layout(offset: usize, strides: &[isize]) -> Layout {
    Layout { offset: offset as isize, strides: strides.into() }
}

pub fn plan(outputs: &[Expr], target: Target) -> (Arc<Plan>, Arguments) {
    prepare(outputs, |input| c_strides(input.shape(), input.dtype().size()), &[], target).unwrap()
}

/// Runs a plan whose inputs are all constants, and whose outputs are f64.
pub fn run((plan, arguments): &(Arc<Plan>, Arguments)) -> Vec<Vec<f64>> {
    let inputs: Vec<_> = arguments.inputs.iter().map(|it| it.constant_bytes().unwrap().as_ptr()).collect();
    assert!(plan.output_buffers().all(|it| it.value_type.dtype == DType::F64));
    let mut results: Vec<_> = plan.output_buffers().map(|it| vec![f64::NAN; it.value_type.size()]).collect();
    let outputs: Vec<_> = results.iter_mut().map(|result| result.as_mut_ptr().cast()).collect();
    // SAFETY: each constant is dense, and each output has room for its elements.
    unsafe { executor::run(plan, &arguments.scalars, &inputs, &outputs, None, || false).unwrap() };
    results
}

/// The elements of outputs whose inputs are all constants, computed together.
pub fn all_values(outputs: &[Expr]) -> Vec<Vec<f64>> {
    run(&plan(&outputs.iter().map(|output| output.cast(DType::F64)).collect::<Vec<_>>(), Target::Cpu))
}

#[track_caller]
pub fn assert_close(a: &[f64], b: &[f64], tolerance: f64) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * (1.0 + b.abs());
    assert!(
        a.len() == b.len() && a.iter().zip(b).all(is_close),
        "{:?} is not {:?}",
        &a[..a.len().min(30)],
        &b[..b.len().min(30)]
    );
}

/// The sum of the products of their elements, where `None` is zeros.
pub fn dot(a: &[Option<Expr>], b: &[Expr]) -> f64 {
    a.iter()
        .zip(b)
        .filter_map(|(a, b)| {
            Some(values(&(a.as_ref()?.cast(DType::F64) * b.cast(DType::F64)).sum().unwrap())[0])
        })
        .sum()
}

pub fn values(output: &Expr) -> Vec<f64> {
    all_values(std::slice::from_ref(output)).remove(0)
}
