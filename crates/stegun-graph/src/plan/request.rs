//! All that a plan depends on.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Plan, cache};
use crate::program::Step;
use crate::{Arguments, Axes, Expr, GraphError, Program, ScalarBits, Shape, Strides, Type};

/// How an output lies in memory. It is always dense.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum OutputOrder {
    /// The last axis varies fastest.
    #[default]
    RowMajor,
    /// Each axis once, outermost first.
    Axes(Shape),
    /// Whatever is fastest, which is the order of an input's axes where that is possible.
    LikeInputs,
}

/// What runs a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The tile executor. Which stages there are depends on the sizes, since small temporaries stay in its caches.
    Cpu,
    /// Compiled kernels, which should serve every size.
    Gpu,
}

/// The key of the cache, and the planner's only argument.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub program: Program,
    /// For each scalar, the first with the same value. Without that, `2 * x` would not be seen to repeat `2 * x`.
    pub equal_scalars: Vec<u32>,
    /// In bytes, for each input.
    pub strides: Vec<Strides>,
    pub orders: Vec<OutputOrder>,
    pub target: Target,
}

/// The plan that computes `outputs`, from the cache if it is there, and what to run it on.
///
/// `input_strides` gives an input's strides in bytes. Outputs past the end of `orders` are row-major.
pub fn prepare(
    outputs: &[Expr],
    mut input_strides: impl FnMut(&Expr) -> Strides,
    orders: &[OutputOrder],
    target: Target,
) -> Result<(Arc<Plan>, Arguments), GraphError> {
    let (program, arguments) = Program::remaining(outputs);
    let equal_scalars = equal_scalars(&program, &arguments.scalars);
    let strides = |input: &Expr| match input_strides(input) {
        strides if strides.len() == input.shape().len() => Ok(strides),
        _ => Err(GraphError::Arguments("an input needs a stride for each axis")),
    };
    let strides = arguments.inputs.iter().map(strides).collect::<Result<_, _>>()?;
    let order = |(index, output): (usize, &Expr)| checked(orders.get(index), output.shape());
    let orders = outputs.iter().enumerate().map(order).collect::<Result<_, _>>()?;
    Ok((cache::find_or_plan(Request { program, equal_scalars, strides, orders, target }), arguments))
}

fn equal_scalars(program: &Program, scalars: &[ScalarBits]) -> Vec<u32> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(scalars.len(), FxBuildHasher);
    let typed = scalars.iter().zip(&program.0.scalars).zip(0..);
    typed.map(|(scalar, index)| *firsts.entry(scalar).or_insert(index)).collect()
}

impl Program {
    /// Its plan for a CPU, from the cache if it is there, given the strides of each input in bytes.
    pub fn plan(
        &self,
        scalars: &[ScalarBits],
        strides: Vec<Strides>,
        orders: &[OutputOrder],
    ) -> Result<Arc<Plan>, GraphError> {
        if scalars.len() != self.0.scalars.len()
            || !strides.iter().map(Strides::len).eq(self.inputs().iter().map(|it| it.shape.len()))
        {
            return Err(GraphError::Arguments("an input needs a stride for each axis"));
        }
        let order = |(index, output): (usize, Type)| checked(orders.get(index), &output.shape);
        let orders = self.outputs().into_iter().enumerate().map(order).collect::<Result<_, _>>()?;
        let equal_scalars = equal_scalars(self, scalars);
        Ok(cache::find_or_plan(Request {
            program: self.clone(),
            equal_scalars,
            strides,
            orders,
            target: Target::Cpu,
        }))
    }
}

fn checked(order: Option<&OutputOrder>, shape: &[usize]) -> Result<OutputOrder, GraphError> {
    let Some(OutputOrder::Axes(axes)) = order else { return Ok(order.cloned().unwrap_or_default()) };
    Axes::of(axes, shape)?;
    if axes.len() != shape.len() {
        return Err(GraphError::Arguments("an order must name every axis of its output"));
    }
    Ok(if axes.is_sorted() { OutputOrder::RowMajor } else { OutputOrder::Axes(axes.clone()) })
}

impl Request {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let code = &self.program.0;
        let step = |step: &Step| {
            let has_layout = !step.primitive.rules().is_elementwise();
            usize::from(has_layout) * 2 * size_of::<Type>()
        };
        size_of::<Self>()
            + code.steps.capacity() * size_of::<Step>()
            + code.steps.iter().map(step).sum::<usize>()
            + (code.inputs.len() + code.outputs.len()) * 2 * size_of::<Type>()
            + code.scalars.len() * 2 * size_of::<u32>()
    }
}
