//! Lowering the steps that move elements about, or combine them along axes.

use stegun_circuit::Step;
use stegun_graph::{Expr, Layout, Reduction, c_strides};
use stegun_ops::{DType, ops};

use super::values::{Lowered, Lowering, Value, joined};

/// Where each element of a shape lies, in row-major order.
fn positions(shape: &[usize], layout: &Layout) -> Vec<u32> {
    let along = |starts: Vec<isize>, (&length, &stride): (&usize, &isize)| {
        starts
            .iter()
            .flat_map(|start| (0..length as isize).map(move |index| start + index * stride))
            .collect()
    };
    let all = if shape.contains(&0) { Vec::new() } else { vec![layout.offset] };
    shape.iter().zip(&layout.strides).fold(all, along).into_iter().map(|position| position as u32).collect()
}

impl Lowering {
    /// A value with this formula, whose elements are at these positions among those of the operands.
    fn rearranged(&mut self, expr: Expr, operands: &[&Value], positions: Vec<u32>) -> Lowered {
        let all: Vec<_> = operands.iter().flat_map(|operand| operand.sources.iter()).collect();
        let sources = positions.iter().map(|&position| *all[position as usize]).collect();
        let mut value = Value { expr, sources, node: None, dtype: operands[0].dtype };
        if !value.is_known() && operands.iter().all(|operand| operand.is_linear()) {
            let nodes = operands.iter().map(|operand| self.node(operand)).collect::<Lowered<Vec<_>>>()?;
            value.node = Some(self.view(&nodes, positions, value.shape())?);
        }
        Ok(value)
    }

    pub(super) fn viewed(&mut self, value: &Value, shape: &[usize], layout: &Layout) -> Lowered {
        self.rearranged(value.expr.view(shape, layout.clone())?, &[value], positions(shape, layout))
    }

    pub(super) fn reshaped(&mut self, value: &Value, shape: &[usize]) -> Lowered {
        self.rearranged(value.expr.reshape(shape)?, &[value], (0..value.expr.size() as u32).collect())
    }

    pub(super) fn broadcast(&mut self, value: &Value, shape: &[usize]) -> Lowered {
        if value.shape() == shape {
            return Ok(value.clone());
        }
        let expr = value.expr.broadcast_to(shape)?;
        self.draft.reserve(Some(expr.size()))?;
        let mut layout = Layout { offset: 0, strides: shape.iter().map(|_| 0).collect() };
        let own = value.shape().iter().zip(c_strides(value.shape(), 1)).rev();
        for (stride, (&length, step)) in layout.strides.iter_mut().rev().zip(own) {
            *stride = if length == 1 { 0 } else { step };
        }
        self.rearranged(expr, &[value], positions(shape, &layout))
    }

    pub(super) fn updated(&mut self, base: &Value, layout: &Layout, part: &Value) -> Lowered {
        let (expr, size) = (base.expr.update(layout.clone(), &part.expr)?, base.expr.size() as u32);
        let mut origins: Vec<_> = (0..size).collect();
        positions(part.shape(), layout)
            .into_iter()
            .zip(size..)
            .for_each(|(to, from)| origins[to as usize] = from);
        self.rearranged(expr, &[base, part], origins)
    }

    /// The reduction along some axes, in this shape. A bool is summed as an integer.
    pub(super) fn reduced(
        &mut self,
        value: &Value,
        reduction: Reduction,
        axes: &[usize],
        shape: &[usize],
    ) -> Lowered {
        let is_count = reduction == Reduction::Sum && value.expr.dtype() == DType::Bool;
        let value = &if is_count { value.as_dtype(DType::I64) } else { value.clone() };
        let expr = value.expr.reduce(reduction, axes, false)?.reshape(shape)?;

        // Each result's terms, side by side.
        let order: Vec<_> = (0..value.shape().len())
            .filter(|axis| !axes.contains(axis))
            .chain(axes.iter().copied())
            .collect();
        let (steps, length) =
            (c_strides(value.shape(), 1), axes.iter().map(|&axis| value.shape()[axis]).product());
        let layout = Layout { offset: 0, strides: order.iter().map(|&axis| steps[axis]).collect() };
        let moved =
            self.viewed(value, &order.iter().map(|&axis| value.shape()[axis]).collect::<Vec<_>>(), &layout)?;
        let rows = self.reshaped(&moved, &[shape, &[length]].concat())?;

        let source =
            |row: usize| rows.sources[row * length..][..length].iter().copied().try_fold(None, joined);
        match (0..expr.size()).map(source).collect() {
            Ok(sources) if !(reduction == Reduction::Sum && value.is_linear()) || rows.is_known() => {
                Ok(Value { expr, sources, node: None, dtype: value.dtype })
            }
            Err(roots) if expr.dtype().is_float() => Err(self.two_sources(roots)),
            _ if reduction == Reduction::Sum => self.push(Step::Sum, &[&rows], shape),
            _ => self.extreme(rows, reduction, shape),
        }
    }

    /// The least or greatest of each row, by halves, which overlap if the length is odd.
    fn extreme(&mut self, mut rows: Value, reduction: Reduction, shape: &[usize]) -> Lowered {
        let op = if reduction == Reduction::Min { &ops::minimum::OP } else { &ops::maximum::OP };
        while let length @ 2.. = rows.shape()[shape.len()] {
            let (strides, half) = (c_strides(rows.shape(), 1), [shape, &[length.div_ceil(2)]].concat());
            let [first, last] =
                [0, length as isize / 2].map(|offset| Layout { offset, strides: strides.clone() });
            let halves = [self.viewed(&rows, &half, &first)?, self.viewed(&rows, &half, &last)?];
            rows = self.apply(op, &halves)?;
        }
        self.reshaped(&rows, shape)
    }

    /// The contraction of two values of one dtype, as [`Expr::dot`] makes it.
    pub(super) fn contracted(&mut self, a: &Value, b: &Value) -> Lowered {
        let whole = a.expr.dot(&b.expr)?;
        let both_known = a.is_known() && b.is_known();
        let both_encrypted = self.is_encrypted(a) && self.is_encrypted(b);
        if !(whole.dtype().is_float() || both_known || both_encrypted) {
            return self.push(Step::Dot, &[a, b], whole.shape());
        }
        let rows =
            if b.shape().len() == 2 { self.reshaped(a, &[a.shape(), &[1]].concat())? } else { a.clone() };
        let wide = whole.dtype().widened();
        let products = self.apply(&ops::multiply::OP, &[rows.as_dtype(wide), b.as_dtype(wide)])?;
        Ok(self
            .reduced(&products, Reduction::Sum, &[a.shape().len() - 1], whole.shape())?
            .as_dtype(whole.dtype()))
    }
}
