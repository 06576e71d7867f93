//! Running one op over strided arrays of any dtypes.

use core::ops::Range;

use crate::strided::Tile;
use crate::{BLOCK, DType, Kernel, Op, Operand, Strided};

/// The most parameters that an op has.
pub const MAX_PARAMS: usize = 4;

/// An op with its kernel chosen.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    kernel: Kernel,
    operands: [DType; MAX_PARAMS],
    result: DType,
}

impl Call {
    /// The op applied at `dtype` on the current SIMD level, or `None` if it does not take that dtype.
    #[inline]
    pub fn new(op: &Op, dtype: DType) -> Option<Call> {
        let (kernel, compute) =
            [dtype, dtype.widened()].into_iter().find_map(|dtype| Some(((op.kernel)(dtype)?, dtype)))?;
        let operands = core::array::from_fn(|param| op.operand_dtype(param, compute));
        Some(Call { kernel, operands, result: op.result_dtype(compute) })
    }

    /// Computes a range of `out`. Inputs are cast to the kernel's dtypes, and its result to that of `out`.
    ///
    /// # Safety
    /// There is one input for each parameter. Every array holds the range, or is uniform. `out` is exactly an
    /// input or overlaps none, and nothing else uses that range of it meanwhile.
    pub unsafe fn run(&self, inputs: &[Strided], out: &Strided, range: Range<usize>) {
        let mut tiles = [const { Tile::new() }; MAX_PARAMS];
        let mut result = Tile::new();
        let mut operands = [Operand { data: core::ptr::null(), uniform: false }; MAX_PARAMS];
        let operands = &mut operands[..inputs.len().min(MAX_PARAMS)];
        let most = Tile::capacity(self.operands, self.result);

        let mut start = range.start;
        while start < range.end {
            let left = range.end - start;
            let whole = left - left % BLOCK;
            let needs_no_tile = whole > 0
                && out.in_place(start, whole, self.result).is_some()
                && inputs.iter().zip(self.operands).all(|(input, dtype)| {
                    input.is_uniform() || input.in_place(start, whole, dtype).is_some()
                });
            let count = if needs_no_tile { whole } else { left.min(most) };
            // SAFETY: the caller's promise. A tile gets at most `most` elements, or one uniform block.
            unsafe {
                for (param, (operand, input)) in operands.iter_mut().zip(inputs).enumerate() {
                    if !operand.uniform {
                        *operand = input.read(start, count, self.operands[param], tiles[param].data());
                    }
                }
                let target = out.in_place(start, count, self.result);
                (self.kernel)(operands, target.unwrap_or(result.data()), count.div_ceil(BLOCK));
                if target.is_none() {
                    out.store(start, count, self.result, result.data());
                }
            }
            start += count;
        }
    }
}
