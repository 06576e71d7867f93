//! Formulas over arrays, fused into loops that need no temporaries, and their gradients.
//!
//! ```
//! use stegun::graph::{Inputs, functions::sqrt, gradients, input};
//!
//! let (x, y) = (input::<f64>("x", &[2])?, input::<f64>("y", &[])?);
//! let length = sqrt(&x * &x + &y * &y);
//! let slope = gradients(&[length.clone()], &[x.clone()])?.remove(0);
//!
//! let results = Inputs::new().with(&x, &[3.0, 0.0])?.with(&y, &[4.0])?.evaluate(&[length, slope])?;
//! assert_eq!(results[0].as_slice::<f64>(), Some(&[5.0, 4.0][..]));
//! assert_eq!(results[1].as_slice::<f64>(), Some(&[0.6000000000000001, 0.0][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;

use stegun_graph::plan::{Target, prepare};
pub use stegun_graph::{Expr, GraphError, Layout, Reduction, functions, gradients};
use stegun_graph::{Kind, Shape, bytes_of, c_strides};

use crate::executor::{self, Memory, RunError};
use crate::{DType, Element};

/// A named array of `T`, whose data is given at each evaluation.
pub fn input<T: Element>(name: &str, shape: &[usize]) -> Result<Expr, GraphError> {
    Expr::input(name.to_owned(), T::DTYPE, shape)
}

/// The gradient, at `x`, of the sum of the elements of a function's result. For several variables or results,
/// see [`gradients`].
pub fn grad(function: impl FnOnce(&Expr) -> Expr, x: &Expr) -> Result<Expr, GraphError> {
    Ok(value_and_grad(function, x)?.1)
}

/// A function's result and its [`grad`]. Evaluated together, they share their loops.
pub fn value_and_grad(function: impl FnOnce(&Expr) -> Expr, x: &Expr) -> Result<(Expr, Expr), GraphError> {
    let variable = x.variable();
    let value = function(&variable);
    let gradient = gradients(std::slice::from_ref(&value), &[variable])?.remove(0);
    Ok((value, gradient))
}

/// Why a graph could not be evaluated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EvaluateError {
    #[error("only an input can be given data")]
    NotAnInput,
    #[error("input `{name}` holds {len} elements of {dtype}, not {given_len} of {given_dtype}")]
    Mismatch { name: String, dtype: DType, len: usize, given_dtype: DType, given_len: usize },
    #[error("input `{0}` was given no data")]
    Missing(String),
    #[error(transparent)]
    Graph(#[from] GraphError),
    #[error(transparent)]
    Run(#[from] RunError),
}

fn name(input: &Expr) -> String {
    input.tag::<String>().cloned().unwrap_or_default()
}

pub(crate) fn missing(input: &Expr) -> EvaluateError {
    EvaluateError::Missing(name(input))
}

pub(crate) fn check_data(input: &Expr, given_dtype: DType, given_len: usize) -> Result<(), EvaluateError> {
    let (dtype, len) = (input.dtype(), input.size());
    if !matches!(input.kind(), Kind::Input(_)) {
        return Err(EvaluateError::NotAnInput);
    }
    if (given_dtype, given_len) != (dtype, len) {
        return Err(EvaluateError::Mismatch { name: name(input), dtype, len, given_dtype, given_len });
    }
    Ok(())
}

/// The data for the inputs of a graph, each in row-major order.
#[derive(Debug, Default)]
pub struct Inputs<'a> {
    /// By [`Expr::id`], which stays unique while the node is held here.
    data: HashMap<usize, (Expr, &'a [u8])>,
}

impl<'a> Inputs<'a> {
    /// No data yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives an input its data.
    pub fn with<T: Element>(mut self, input: &Expr, data: &'a [T]) -> Result<Self, EvaluateError> {
        check_data(input, T::DTYPE, data.len())?;
        self.data.insert(input.id(), (input.clone(), bytes_of(data)));
        Ok(self)
    }

    /// Computes the outputs of a graph with declared types, each in its storage type.
    pub fn run(&self, graph: &crate::tracing::Graph) -> Result<Vec<Output>, EvaluateError> {
        graph.check_runnable()?;
        self.evaluate(&graph.outputs().iter().map(|&at| graph.nodes()[at].expr.clone()).collect::<Vec<_>>())
    }

    /// Computes all the outputs together, sharing the work that they have in common.
    pub fn evaluate(&self, outputs: &[Expr]) -> Result<Vec<Output>, EvaluateError> {
        let strides = |input: &Expr| c_strides(input.shape(), input.dtype().size());
        let (plan, arguments) = prepare(outputs, strides, &[], Target::Cpu)?;
        let data = |input: &Expr| {
            let given = input.constant_bytes().or_else(|| Some(self.data.get(&input.id())?.1));
            given.map(<[u8]>::as_ptr).ok_or_else(|| missing(input))
        };
        let inputs = arguments.inputs.iter().map(data).collect::<Result<Vec<_>, _>>()?;
        let mut results = Vec::with_capacity(outputs.len());
        for output in outputs {
            let memory = Memory::new(output.size() * output.dtype().size())?;
            results.push(Output { dtype: output.dtype(), shape: output.shape().into(), memory });
        }
        let outputs: Vec<_> = results.iter_mut().map(|result| result.memory.data()).collect();
        // SAFETY: the inputs are borrowed slices of the right lengths, and the outputs are new.
        unsafe { executor::run(&plan, &arguments.scalars, &inputs, &outputs, None, || false)? };
        Ok(results)
    }
}

/// The value of one output.
#[derive(Debug)]
pub struct Output {
    dtype: DType,
    shape: Shape,
    memory: Memory,
}

impl Output {
    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The elements in row-major order, if they are of type `T`.
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        let (data, len) = (self.memory.as_ptr().cast(), self.shape.iter().product());
        // SAFETY: the memory is aligned, and the plan filled it with elements of this dtype.
        (T::DTYPE == self.dtype).then(|| unsafe { std::slice::from_raw_parts(data, len) })
    }
}
