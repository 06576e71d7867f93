//! Running an op of several results over strided arrays of any dtypes.

use core::ops::Range;

use crate::strided::Tile;
use crate::{BLOCK, DType, JointKernel, Kernel, MAX_PARAMS, Op, Operand, Strided};

/// The most results that an op has: a value, and its slope in each parameter.
pub const MAX_RESULTS: usize = MAX_PARAMS + 1;

/// An op of several results with its kernels chosen.
#[derive(Clone, Copy, Debug)]
pub struct JointCall {
    kernels: Kernels,
    operands: [DType; MAX_PARAMS],
    result: DType,
}

#[derive(Clone, Copy, Debug)]
enum Kernels {
    Joint(JointKernel),
    Apart([Option<Kernel>; MAX_RESULTS]),
}

impl JointCall {
    /// The op applied at `dtype` on the current SIMD level, or `None` if it has one result or does not take
    /// that dtype.
    pub fn new(op: &Op, dtype: DType) -> Option<JointCall> {
        let compute = op.compute_dtype(dtype).filter(|_| !op.parts.is_empty())?;
        let kernels = (op.joint_kernel)(compute).map_or_else(
            || Kernels::Apart(core::array::from_fn(|index| (op.parts.get(index)?.kernel)(compute))),
            Kernels::Joint,
        );
        let operands = core::array::from_fn(|param| op.operand_dtype(param, compute));
        Some(JointCall { kernels, operands, result: op.result_dtype(compute) })
    }

    /// Computes a range of each output. Inputs are cast to the kernel's dtypes, and its results to those of `outs`.
    ///
    /// # Safety
    /// As for [`crate::Call::run`], with one output for each part. No two outputs overlap.
    pub unsafe fn run(&self, inputs: &[Strided], outs: &[Strided], range: Range<usize>) {
        let mut tiles = [const { Tile::new() }; MAX_PARAMS];
        // Every result waits in a tile until all are computed, since any output may be an input.
        let mut results = [const { Tile::new() }; MAX_RESULTS];
        let results = results.each_mut().map(Tile::data);
        let results = &results[..outs.len().min(MAX_RESULTS)];
        let mut operands = [Operand { data: core::ptr::null(), uniform: false }; MAX_PARAMS];
        let operands = &mut operands[..inputs.len().min(MAX_PARAMS)];
        let most = Tile::capacity(self.operands, self.result);

        let mut start = range.start;
        while start < range.end {
            let count = most.min(range.end - start);
            // SAFETY: the caller's promise. A tile gets at most `most` elements, or one uniform block.
            unsafe {
                for (param, (operand, input)) in operands.iter_mut().zip(inputs).enumerate() {
                    if !operand.uniform {
                        *operand = input.read(start, count, self.operands[param], tiles[param].data());
                    }
                }
                match &self.kernels {
                    Kernels::Joint(kernel) => kernel(operands, results, count.div_ceil(BLOCK)),
                    Kernels::Apart(kernels) => {
                        for (kernel, &result) in kernels.iter().flatten().zip(results) {
                            kernel(operands, result, count.div_ceil(BLOCK));
                        }
                    }
                }
                for (out, &result) in outs.iter().zip(results) {
                    out.store(start, count, self.result, result);
                }
            }
            start += count;
        }
    }
}
