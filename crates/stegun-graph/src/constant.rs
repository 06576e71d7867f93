//! Arrays whose values are part of the graph.

use stegun_ops::{DType, Element};

use crate::shape::check_size;
use crate::{Expr, GraphError, Kind, ScalarBits};

/// The tag of an input that holds its own elements, in row-major order.
struct Constant(Box<[u8]>);

/// The memory of some elements.
pub fn bytes_of<T: Element>(values: &[T]) -> &[u8] {
    // SAFETY: no element type has padding.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

impl Expr {
    /// An array with these elements, in row-major order.
    pub fn constant<T: Element>(values: &[T], shape: &[usize]) -> Result<Expr, GraphError> {
        Expr::from_bytes(bytes_of(values), T::DTYPE, shape)
    }

    /// [`Expr::constant`], from the bytes of the elements.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8], dtype: DType, shape: &[usize]) -> Result<Expr, GraphError> {
        check_size(shape)?;
        match shape {
            _ if bytes.len() != shape.iter().product::<usize>() * dtype.size() => {
                Err(GraphError::View { view: shape.to_vec(), of: vec![bytes.len() / dtype.size()] })
            }
            [] => Ok(Expr::from_bits(ScalarBits::new(bytes), dtype)),
            _ => Expr::input(Constant(bytes.into()), dtype, shape),
        }
    }

    /// The bytes of the elements of a constant or a scalar.
    #[doc(hidden)]
    pub fn constant_bytes(&self) -> Option<&[u8]> {
        match self.kind() {
            Kind::Scalar(bits) => Some(&bits.0[..self.dtype().size()]),
            _ => self.tag::<Constant>().map(|constant| &constant.0[..]),
        }
    }

    pub(crate) fn constant_elements(&self) -> Option<impl Iterator<Item = ScalarBits>> {
        Some(self.constant_bytes()?.chunks(self.dtype().size()).map(ScalarBits::new))
    }
}
