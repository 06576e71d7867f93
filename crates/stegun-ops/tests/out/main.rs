//! Tests of the out kernels and the casts beneath them.
#![allow(clippy::result_large_err)]

mod allocation;
mod casts;
mod clamp;
mod joint;
mod logit;
mod naive;
mod properties;
mod rules;

use std::fmt::Debug;

use stegun_ops::Element;
use stegun_ops::out::{Arg, Error, Shape, Tensor};

fn vector<T: Element, const N: usize>(values: &[T; N]) -> Arg<'_> {
    Tensor::from(values).into()
}

fn tensor<'a, T: Element>(values: &'a [T], shape: &'a [usize]) -> Arg<'a> {
    Tensor::new(values, shape).into()
}

/// The message of a call that must fail, and must leave its output as it was.
#[track_caller]
fn refusal<T: Copy + PartialEq + Debug, const N: usize>(
    before: [T; N],
    call: impl FnOnce(&mut [T; N]) -> Result<Shape, Error>,
) -> String {
    let mut out = before;
    let error = call(&mut out).unwrap_err();
    assert_eq!(out, before);
    error.to_string()
}

/// What a call that must succeed writes.
#[track_caller]
fn result<T: Element, const N: usize>(call: impl FnOnce(&mut [T; N]) -> Result<Shape, Error>) -> [T; N] {
    let mut out = [T::default(); N];
    call(&mut out).unwrap();
    out
}

/// Unlike `assert_eq!`, this lets the expected value give the other its type.
#[track_caller]
fn assert_same<T: PartialEq + Debug>(got: T, expected: T) {
    assert_eq!(got, expected);
}
