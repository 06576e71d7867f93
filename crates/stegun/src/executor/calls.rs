//! The steps that are no loops: scans here, and the rest in the host's own library.

use std::slice;

use smallvec::SmallVec;
use stegun_graph::Primitive;
use stegun_graph::plan::{Access, Call, Plan, Stage};
use stegun_graph::primitives::{Scan, ScanKind};
use stegun_ops::{DType, Strided};

use super::RunError;

/// A library that multiplies, factors and sorts.
pub trait Host {
    /// Fills the result of a primitive, and says whether it could. It must not write to an operand, or keep one.
    fn call(&mut self, primitive: &Primitive, operands: &[Strided], result: &Strided) -> bool;
}

/// # Safety
/// `data` is valid for every access of the stage.
pub(super) unsafe fn run(
    plan: &Plan,
    stage: &Stage,
    call: &Call,
    data: &[*mut u8],
    host: &mut Option<&mut dyn Host>,
) -> Result<(), RunError> {
    let len: usize = stage.shape.iter().product();
    fn strided<'a>(plan: &Plan, data: &[*mut u8], access: &'a Access, shape: &'a [usize]) -> Strided<'a> {
        let data = data[access.buffer].wrapping_offset(access.layout.offset);
        Strided {
            data,
            dtype: plan.buffers[access.buffer].value_type.dtype,
            shape,
            strides: &access.layout.strides,
        }
    }
    let operands: SmallVec<[_; 2]> =
        stage.loads.iter().zip(&call.shapes).map(|(at, shape)| strided(plan, data, at, shape)).collect();
    let result = strided(plan, data, &stage.stores[0].access, &stage.shape);
    // SAFETY: the caller's promise. A result is dense and aligned, and so are the operands of a scan but for alignment.
    unsafe {
        match &call.primitive {
            _ if len == 0 => {}
            Primitive::Iota(_) => {
                (0..len).for_each(|index| result.data.cast::<i64>().add(index).write(index as i64))
            }
            Primitive::Scan(scan) => run_scan(scan, &operands, &result),
            other if host.as_mut().is_some_and(|host| host.call(other, &operands, &result)) => {}
            _ => return Err(RunError::Host),
        }
    }
    Ok(())
}

/// # Safety
/// The arrays are row-major, and have one type, with elements.
unsafe fn run_scan(scan: &Scan, operands: &[Strided], result: &Strided) {
    use ScanKind::*;
    type Complex = [f64; 2];
    let add = |[a, b]: Complex, [c, d]: Complex| [a + c, b + d];
    let multiply = |[a, b]: Complex, [c, d]: Complex| [a * c - b * d, a * d + b * c];
    macro_rules! with {
        ($step:expr) => {
            // SAFETY: the caller's promise, and each step has the type of the elements.
            unsafe { recur(scan, operands, result, $step) }
        };
    }
    match (scan.kind, result.dtype) {
        (Sum, DType::F64) => with!(|y: f64, _, x| y + x),
        (Product, DType::F64) => with!(|y: f64, _, x| y * x),
        (Min, DType::F64) => with!(|y: f64, _, x| if y < x || y.is_nan() { y } else { x }),
        (Max, DType::F64) => with!(|y: f64, _, x| if y > x || y.is_nan() { y } else { x }),
        (Linear, DType::F64) => with!(|y: f64, a, x| if a == 0.0 || y == 0.0 { x } else { a * y + x }),
        (Sum, DType::C128) => with!(|y, _, x| add(y, x)),
        (Product, DType::C128) => with!(|y, _, x| multiply(y, x)),
        (Linear, _) => {
            with!(|y, a, x| if a == [0.0; 2] || y == [0.0; 2] { x } else { add(multiply(a, y), x) })
        }
        (Sum, _) => with!(|y: i64, _, x| y.wrapping_add(x)),
        (Product, _) => with!(|y: i64, _, x| y.wrapping_mul(x)),
        (Min, _) => with!(|y: i64, _, x| y.min(x)),
        (Max, _) => with!(|y: i64, _, x| y.max(x)),
    }
}

/// Makes each entry from the one before it, and from those of the first and the last operand.
#[inline(always)]
unsafe fn recur<T: Copy>(scan: &Scan, operands: &[Strided], result: &Strided, step: impl Fn(T, T, T) -> T) {
    let (outer, rest) = result.shape.split_at(result.shape.len() - scan.axis);
    let (len, inner) = (rest[0], rest[1..].iter().product::<usize>());
    let (a, x) = (operands[0].data.cast::<T>(), operands[operands.len() - 1].data.cast::<T>());
    let y = result.data.cast::<T>();
    let (first, stride) =
        if scan.is_reversed { ((len - 1) * inner, -(inner as isize)) } else { (0, inner as isize) };
    for start in (0..outer.iter().product()).map(|block: usize| block * len * inner + first) {
        let rows = (1..len as isize).map(|index| start.wrapping_add_signed(index * stride));
        // SAFETY: the promise made to `run_scan`.
        unsafe {
            let next =
                |before: T, at: usize| step(before, a.add(at).read_unaligned(), x.add(at).read_unaligned());
            y.add(start).cast::<u8>().copy_from_nonoverlapping(x.add(start).cast(), inner * size_of::<T>());
            if inner == 1 {
                rows.fold(y.add(start).read(), |before, at| {
                    y.add(at).write(next(before, at));
                    y.add(at).read()
                });
                continue;
            }
            for row in rows {
                let before = slice::from_raw_parts(y.add(row).offset(-stride), inner);
                (row..).zip(before).for_each(|(at, &before)| y.add(at).write(next(before, at)));
            }
        }
    }
}
