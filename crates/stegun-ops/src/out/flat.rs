//! A shortcut for the commonest call, which costs much less on a few elements.
//!
//! It takes f32 or f64 throughout, with every tensor dense and of the output's shape. It refuses nothing: what
//! it does not take goes the general way.

use core::mem::MaybeUninit;

use super::target::Storage;
use super::{Arg, MAX_RANK, Out, Scalar, Tensor};
use crate::{BLOCK, DType, Element, MAX_PARAMS, Op, Operand, Signature};

/// Applies `op` and returns `Some`, if the call is of that kind.
#[inline]
pub(super) fn try_apply(op: &Op, args: &[Arg], out: &Out) -> Option<()> {
    let is_uniform = op.order.is_none() && matches!(op.signature, Signature::Float | Signature::Same);
    let is_plain = matches!(out.storage, Storage::Static) && out.splitter.is_none();
    let dtype = out.tensor.dtype;
    match dtype {
        // A microcontroller would rather have the flash.
        _ if cfg!(target_os = "none") || !is_uniform || !is_plain || out.dtype.unwrap_or(dtype) != dtype => {
            None
        }
        DType::F32 => try_typed(op, args, out, |value| value as f32),
        DType::F64 => try_typed(op, args, out, |value| value),
        _ => None,
    }
}

/// How many elements a tensor has, if it is valid, dense and of this shape.
#[inline(always)]
fn dense_count(tensor: &Tensor, shape: &[usize]) -> Option<usize> {
    let (lengths, mut count) = (tensor.shape(), 1usize);
    if lengths.len() != shape.len() || tensor.strides.is_some_and(|strides| strides.len() != shape.len()) {
        return None;
    }
    for axis in (0..shape.len()).rev() {
        if lengths[axis] != shape[axis]
            || tensor.strides.is_some_and(|strides| strides[axis] as usize != count)
        {
            return None;
        }
        count = count.checked_mul(shape[axis])?;
    }
    (count <= tensor.length.saturating_sub(tensor.offset) && !tensor.data.is_null()).then_some(count)
}

#[inline(always)]
fn try_typed<T: Element>(op: &Op, args: &[Arg], out: &Out, round: fn(f64) -> T) -> Option<()> {
    let shape = Some(out.tensor.shape()).filter(|shape| shape.len() <= MAX_RANK)?;
    let count =
        dense_count(&out.tensor, shape).filter(|&count| count <= isize::MAX as usize / size_of::<T>())?;
    let mut has_tensor = false;
    let mut blocks = [const { MaybeUninit::<[T; BLOCK]>::uninit() }; MAX_PARAMS];
    let blocks = blocks.as_mut_ptr().cast::<[T; BLOCK]>();
    let mut operands = [Operand { data: core::ptr::null(), uniform: false }; MAX_PARAMS];
    let operands = operands.get_mut(..args.len())?;
    for (param, arg) in args.iter().enumerate() {
        let operand = match arg {
            Arg::Out => Operand { data: out.tensor.data, uniform: false },
            Arg::Tensor(tensor) if tensor.dtype == T::DTYPE => {
                let distance = tensor.data.addr().abs_diff(out.tensor.data.addr());
                dense_count(tensor, shape).filter(|_| distance == 0 || distance >= count * size_of::<T>())?;
                Operand { data: tensor.data, uniform: false }
            }
            // Every float type holds these.
            Arg::Scalar(Scalar::Float(value)) if value.abs() <= f32::MAX.into() || value.is_infinite() => {
                // SAFETY: there is a block for each parameter.
                unsafe { blocks.add(param).write([round(*value); BLOCK]) };
                Operand { data: blocks.wrapping_add(param).cast(), uniform: true }
            }
            _ => return None,
        };
        operands[param] = operand;
        has_tensor |= !operand.uniform;
    }
    // Numbers alone do not give the result the shape of `out`.
    let kernel = (op.kernel)(T::DTYPE).filter(|_| has_tensor)?;

    let (whole, left) = (count / BLOCK, count % BLOCK);
    let results = out.tensor.data.cast_mut();
    // SAFETY: each tensor has `count` adjacent elements, and is the output or apart from it.
    unsafe {
        if whole > 0 {
            kernel(operands, results, whole);
        }
        if left > 0 {
            for (param, operand) in operands.iter_mut().enumerate() {
                if !operand.uniform {
                    let (tail, block) = (operand.data.cast::<T>().add(whole * BLOCK), blocks.add(param));
                    block.write([tail.read_unaligned(); BLOCK]);
                    block.cast::<u8>().copy_from_nonoverlapping(tail.cast(), left * size_of::<T>());
                    operand.data = block.cast();
                }
            }
            let mut tail = MaybeUninit::<[T; BLOCK]>::uninit();
            kernel(operands, tail.as_mut_ptr().cast(), 1);
            results
                .add(whole * BLOCK * size_of::<T>())
                .copy_from_nonoverlapping(tail.as_ptr().cast(), left * size_of::<T>());
        }
    }
    Some(())
}
