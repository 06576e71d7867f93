//! Degrees and orders.

use crate::{Lanes, Mask};

/// The largest degree or order. It bounds the time an element, and a larger one gives NaN.
pub const MAX_ORDER: u32 = 1 << 20;

/// The integers from 0 to [`MAX_ORDER`].
#[inline(always)]
pub fn is_order<W: Lanes>(n: W) -> Mask<W> {
    n.ge(0.0) & n.le(f64::from(MAX_ORDER)) & n.floor().eq(n)
}
