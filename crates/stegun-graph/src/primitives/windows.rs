//! Reading and writing the elements at distinct row-major positions, which a [`Layout`] gives.

use serde::{Deserialize, Serialize};

use super::{Primitive, Rules, exactly};
use crate::batching::Batch;
use crate::derivatives::{Derivative, Share, Transpose, zeros_like};
use crate::shape::check_size;
use crate::{Expr, GraphError, Layout, Shape, Type, c_strides};

/// Elements of its operand.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct View {
    /// The shape of the result.
    pub shape: Shape,
    /// Where its elements are in the operand.
    pub layout: Layout,
}

impl Rules for View {
    fn text(&self, operands: &str) -> String {
        text("view", operands, &self.layout)
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [base] = exactly("view", operands)?;
        check_window(&self.shape, &self.layout, &base.shape)?;
        Ok(Type::new(base.dtype, &self.shape))
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        let layout = batch.layout(&self.layout, batch.node.operands()[0].size());
        batch.operand(0).view(&batch.shape(&self.shape), layout)
    }
}

impl Transpose for View {
    fn transpose(&self, _: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        Ok(Share {
            value: cotangent.broadcast_to(&self.shape)?.into(),
            layout: Some(Box::new(self.layout.clone())),
        })
    }
}

/// Zeros, with its operand's elements among them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scatter {
    /// The shape of the result.
    pub shape: Shape,
    /// Where the operand's elements are in it.
    pub layout: Layout,
}

impl Rules for Scatter {
    fn text(&self, operands: &str) -> String {
        text("scatter", operands, &self.layout)
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [value] = exactly("scatter", operands)?;
        check_window(&value.shape, &self.layout, &self.shape)?;
        Ok(Type::new(value.dtype, &self.shape))
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.operand(0).scatter(&batch.shape(&self.shape), batch.layout(&self.layout, batch.node.size()))
    }
}

impl Transpose for Scatter {
    fn transpose(&self, node: &Expr, _: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        written_share(node, &node.operands()[0], &self.layout, cotangent)
    }
}

/// Its first operand, with the elements of its second at these positions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Update(pub Layout);

impl Rules for Update {
    fn text(&self, operands: &str) -> String {
        text("update", operands, &self.0)
    }

    fn result_type(&self, operands: &[&Type]) -> Result<Type, GraphError> {
        let [base, value] = exactly("update", operands)?;
        if value.dtype != base.dtype {
            let (expected, given) = (base.dtype, value.dtype);
            return Err(GraphError::OperandDType { op: "update", param: "value", expected, given });
        }
        check_window(&value.shape, &self.0, &base.shape)?;
        Ok(base.clone())
    }

    fn is_elementwise(&self) -> bool {
        false
    }

    fn derivative(&self) -> Derivative<'_> {
        Derivative::Linear(self)
    }

    fn batch(&self, batch: &Batch) -> Result<Expr, GraphError> {
        batch.filled(0)?.update(batch.layout(&self.0, batch.node.size()), &batch.filled(1)?)
    }
}

impl Transpose for Update {
    fn transpose(&self, node: &Expr, index: usize, cotangent: &Expr) -> Result<Share, GraphError> {
        let value = &node.operands()[1];
        if index == 1 {
            return written_share(node, value, &self.0, cotangent);
        }
        Ok(cotangent.broadcast_to(node.shape())?.update(self.0.clone(), &zeros_like(value)?)?.into())
    }
}

/// The cotangent of the value that a node wrote at these positions.
fn written_share(node: &Expr, value: &Expr, layout: &Layout, cotangent: &Expr) -> Result<Share, GraphError> {
    if cotangent.shape().is_empty() {
        return Ok(cotangent.clone().into());
    }
    Ok(cotangent.broadcast_to(node.shape())?.view(value.shape(), layout.clone())?.into())
}

fn text(name: &str, operands: &str, layout: &Layout) -> String {
    format!("{name}({operands}, offset={}, strides={:?})", layout.offset, layout.strides)
}

fn check_window(window: &[usize], layout: &Layout, of: &[usize]) -> Result<(), GraphError> {
    check_size(window)?;
    check_size(of)?;
    if layout.fits(window, of.iter().product()) && layout.is_one_to_one(window) {
        return Ok(());
    }
    Err(GraphError::View { view: window.to_vec(), of: of.to_vec() })
}

impl Expr {
    /// Picks distinct elements by their row-major positions: any slice, transpose or reshape.
    pub fn view(&self, shape: &[usize], layout: Layout) -> Result<Expr, GraphError> {
        // A loop that reads what it has just written need not depend on the whole array.
        if let (Some(Primitive::Update(update)), [_, value]) = (self.primitive(), self.operands())
            && update.0 == layout
            && value.shape() == shape
        {
            return Ok(value.clone());
        }
        Expr::bind(View { shape: shape.into(), layout }, [self.clone()])
    }

    /// Places the elements at distinct row-major positions of an array of zeros: the adjoint of a view.
    pub fn scatter(&self, shape: &[usize], layout: Layout) -> Result<Expr, GraphError> {
        Expr::bind(Scatter { shape: shape.into(), layout }, [self.clone()])
    }

    /// The array with `value` in place of the view that has this layout and `value`'s shape.
    pub fn update(&self, layout: Layout, value: &Expr) -> Result<Expr, GraphError> {
        Expr::bind(Update(layout), [self.clone(), value.clone()])
    }

    /// The same elements, in row-major order, in another shape.
    pub fn reshape(&self, shape: &[usize]) -> Result<Expr, GraphError> {
        check_size(shape)?;
        if shape.iter().product::<usize>() != self.size() {
            return Err(GraphError::View { view: shape.to_vec(), of: self.shape().to_vec() });
        }
        if shape.ends_with(self.shape()) && self.size() > 0 {
            return self.broadcast_to(shape);
        }
        self.view(shape, Layout { offset: 0, strides: c_strides(shape, 1) })
    }
}
