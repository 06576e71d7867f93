//! The calling convention of every kernel: contiguous data, in whole blocks.

/// Elements a block: the widest vector's lane count. Callers pad a tail to a whole block.
pub const BLOCK: usize = 16;

/// One input of a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// The first element. It need not be aligned.
    pub data: *const u8,
    /// Whether `data` is a single block of copies of one value, which serves every block.
    pub uniform: bool,
}

/// Computes `blocks` blocks of `out` from one [`Operand`] for each parameter of the op.
///
/// # Safety
/// Every pointer is valid for the blocks that it stands for, in the dtype that the kernel was chosen for.
/// `out` is exactly an input of the same element size, or overlaps none.
pub type Kernel = unsafe fn(inputs: &[Operand], out: *mut u8, blocks: usize);

/// Computes `blocks` blocks of every result of an op, each with the bits that its part gives.
///
/// # Safety
/// As for [`Kernel`], with one output for each part. No two outputs overlap.
pub type JointKernel = unsafe fn(inputs: &[Operand], outs: &[*mut u8], blocks: usize);
