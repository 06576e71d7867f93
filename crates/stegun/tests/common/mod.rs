//! What the tests of graphs share. Each uses a part of it.
#![allow(dead_code)]

use stegun::DType;
use stegun::graph::{Expr, Inputs, Layout};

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

/// The elements of outputs whose inputs are all constants, computed together.
pub fn all_values(outputs: &[Expr]) -> Vec<Vec<f64>> {
    let outputs: Vec<_> = outputs.iter().map(|output| output.cast(DType::F64)).collect();
    Inputs::new().evaluate(&outputs).unwrap().iter().map(|it| it.as_slice().unwrap().to_vec()).collect()
}

pub fn values(output: &Expr) -> Vec<f64> {
    all_values(std::slice::from_ref(output)).remove(0)
}
