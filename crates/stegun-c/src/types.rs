//! The structs that C passes, each stated once for Rust and for the header.

use core::slice;

use num_complex::Complex;
use stegun_ops::DType;
use stegun_ops::out::{Arg, Error, MAX_RANK, Out, Problem, Scalar, Tensor};

use crate::status::{Status, fail, refuse};

macro_rules! structs {
    ($(#[doc = $doc:literal] $name:ident {
        $(#[doc = $field_doc:literal] $field:ident: $type:ty = $before:literal $($after:literal)?,)+
    })+) => {
        $(
            #[doc = $doc]
            #[repr(C)]
            pub(crate) struct $name {
                $(#[doc = $field_doc] pub $field: $type,)+
            }
        )+

        #[cfg(feature = "std")]
        pub(crate) const DECLARATIONS: &str = concat!($(
            "\n/*", $doc, " */\ntypedef struct {\n",
            $("    /*", $field_doc, " */\n    ", $before, stringify!($field), $($after,)? ";\n",)+
            "} ", stringify!($name), ";\n",
        )+);
    };
}
structs! {
    /// A tensor or a scalar. Prefer the constructors below: a dtype that is left zero means bool.
    StegunInput {
        /// The element at index zero. It need not be aligned.
        data: *const u8 = "const void *",
        /// A scalar's is BOOL, INT64, UINT64, FLOAT64 or COMPLEX128.
        dtype: i32 = "StegunDType ",
        /// The number of axes.
        rank: usize = "size_t ",
        /// The length of each axis.
        shape: *const usize = "const size_t *",
        /// In elements, and possibly 0 or negative. NULL means row-major order.
        strides: *const isize = "const ptrdiff_t *",
        /// Not zero for a plain number, which lifts only the category of the result.
        is_scalar: i32 = "int32_t ",
    }
    /// Where a result goes. It may be exactly an input, but may overlap nothing otherwise.
    StegunOutput {
        /// The element at index zero. It need not be aligned.
        data: *mut u8 = "void *",
        /// The result is cast to this.
        dtype: i32 = "StegunDType ",
        /// The number of axes.
        rank: usize = "size_t ",
        /// The length of each axis.
        shape: [usize; MAX_RANK] = "size_t " "[STEGUN_MAX_RANK]",
        /// In elements. NULL means row-major order, which a bounded output always has.
        strides: *const isize = "const ptrdiff_t *",
        /// Zero if the shape must be the result's. Otherwise the call sets `rank` and `shape`.
        is_bounded: i32 = "int32_t ",
        /// How many elements a bounded output has room for.
        capacity: usize = "size_t ",
    }
    /// Why a call failed. A call that succeeds leaves it as it was.
    StegunError {
        /// The op, the argument and the offending value or shape, ending in a zero byte.
        message: [u8; 256] = "char " "[256]",
    }
}

/// What is wrong with a struct before any kernel sees it.
#[derive(Clone, Copy)]
pub(crate) enum Flaw {
    DType(i32),
    ScalarDType(DType),
    Rank(usize),
    Null(&'static str),
}

impl Flaw {
    #[cold]
    pub fn report(self, error: Option<&mut StegunError>, op: &'static str, argument: &'static str) -> Status {
        let message = match &self {
            Flaw::DType(code) => format_args!("{} is not a dtype", *code),
            Flaw::ScalarDType(dtype) => {
                format_args!("a scalar is bool or has 64-bit parts, but this is {}", *dtype)
            }
            Flaw::Null(field) => format_args!("its {} pointer is null", *field),
            &Flaw::Rank(rank) => return refuse(error, Error { op, argument, problem: Problem::Rank(rank) }),
        };
        fail(error, Status::BadArgument, format_args!("{op}: {argument}: {message}"))
    }
}

fn dtype(code: i32) -> Result<DType, Flaw> {
    DType::ALL.get(code as usize).copied().ok_or(Flaw::DType(code))
}

/// # Safety
/// `first` is null or has `rank` strides.
unsafe fn strides<'a>(first: *const isize, rank: usize) -> Option<&'a [isize]> {
    // SAFETY: the caller's promise.
    (!first.is_null()).then(|| unsafe { slice::from_raw_parts(first, rank) })
}

impl StegunInput {
    /// # Safety
    /// Each pointer is null or valid for what the other fields describe.
    #[inline(always)]
    pub unsafe fn to_arg(&self) -> Result<Arg<'_>, Flaw> {
        let (data, dtype) = (self.data, dtype(self.dtype)?);
        // SAFETY: the caller's promise.
        unsafe {
            match (self.is_scalar != 0, self.rank) {
                (true, _) if data.is_null() => Err(Flaw::Null("data")),
                (true, _) => Ok(Arg::Scalar(match dtype {
                    DType::Bool => Scalar::Bool(*data != 0),
                    DType::I64 => Scalar::Int(data.cast::<i64>().read_unaligned()),
                    DType::U64 => Scalar::UInt(data.cast::<u64>().read_unaligned()),
                    DType::F64 => Scalar::Float(data.cast::<f64>().read_unaligned()),
                    DType::C128 => Scalar::Complex(data.cast::<Complex<f64>>().read_unaligned()),
                    other => return Err(Flaw::ScalarDType(other)),
                })),
                (_, rank) if rank > MAX_RANK => Err(Flaw::Rank(rank)),
                (_, 1..) if self.shape.is_null() => Err(Flaw::Null("shape")),
                (_, rank) => Ok(Tensor::from_raw(
                    data,
                    dtype,
                    crate::list(self.shape, rank),
                    strides(self.strides, rank),
                )
                .into()),
            }
        }
    }
}

impl StegunOutput {
    /// # Safety
    /// As for [`StegunInput::to_arg`].
    #[inline(always)]
    pub unsafe fn to_out(&self) -> Result<Out<'_>, Flaw> {
        let dtype = dtype(self.dtype)?;
        // SAFETY: the caller's promise.
        unsafe {
            if self.is_bounded != 0 {
                return Ok(Out::bounded_from_raw(self.data, dtype, self.capacity));
            }
            let shape = self.shape.get(..self.rank).ok_or(Flaw::Rank(self.rank))?;
            Ok(Out::from_raw(self.data, dtype, shape, strides(self.strides, self.rank)))
        }
    }

    pub fn set_shape(&mut self, shape: &[usize]) {
        self.rank = shape.len();
        self.shape.iter_mut().zip(shape).for_each(|(slot, &length)| *slot = length);
    }
}
