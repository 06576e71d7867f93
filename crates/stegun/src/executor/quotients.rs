//! Integer `//` and `%` by one number, as a multiplication (Granlund and Montgomery, 1994, figure 4.1).

use stegun_ops::{BLOCK, DType, Kernel, Op, Operand, ops};

use super::vectors::with_vectors;

trait Integer: Copy {
    const DTYPE: DType;

    /// Floor division by the divisor and its remainder, if that is above 1.
    fn dividing_by(divisor: Self) -> Option<impl Fn(Self) -> [Self; 2]>;
}

trait Unsigned: Sized {
    /// The high half of a product with this factor.
    fn times(factor: Self) -> impl Fn(Self) -> Self;
}

macro_rules! doubling {
    ($($own:ty, $double:ty;)*) => {
        $(impl Unsigned for $own {
            #[inline(always)]
            fn times(factor: Self) -> impl Fn(Self) -> Self {
                move |x| ((x as $double * factor as $double) >> Self::BITS) as Self
            }
        })*
    };
}

doubling!(u8, u16; u16, u32; u32, u64;);
#[cfg(not(target_arch = "x86_64"))]
doubling!(u64, u128;);

/// Vectors multiply only halves. They are hidden from the compiler, which would go back to one scalar product.
#[cfg(target_arch = "x86_64")]
impl Unsigned for u64 {
    #[inline(always)]
    fn times(factor: u64) -> impl Fn(u64) -> u64 {
        let halves = std::hint::black_box([factor as u32, (factor >> 32) as u32]);
        move |x| {
            let (low, high) = (u64::from(halves[0]), u64::from(halves[1]));
            let (x_low, x_high) = (x & 0xffff_ffff, x >> 32);
            let middle = x_high * low + ((x_low * low) >> 32);
            x_high * high + (middle >> 32) + ((x_low * high + (middle & 0xffff_ffff)) >> 32)
        }
    }
}

macro_rules! integers {
    ($($dtype:ident: $own:ty, $unsigned:ty, $double:ty;)*) => {
        $(impl Integer for $own {
            const DTYPE: DType = DType::$dtype;

            #[inline(always)]
            fn dividing_by(divisor: Self) -> Option<impl Fn(Self) -> [Self; 2]> {
                let wide = (divisor > 1).then_some(divisor as $double)?;
                let shift = (wide - 1).ilog2();
                let magic = ((((2 << shift) - wide) << Self::BITS) / wide + 1) as $unsigned;
                let high_half = <$unsigned>::times(magic);
                Some(
                    #[inline(always)]
                    move |x: Self| {
                        // For a negative x, the floor of the quotient is the complement of that of its complement.
                        let sign = if Self::MIN == 0 { 0 } else { x >> (Self::BITS - 1) };
                        let size = (x ^ sign) as $unsigned;
                        let high = high_half(size);
                        let quotient = ((high + ((size - high) >> 1)) >> shift) as Self ^ sign;
                        [quotient, x.wrapping_sub(quotient.wrapping_mul(divisor))]
                    },
                )
            }
        })*

        /// A kernel with the results of the op's own, which is quicker when the second operand is uniform.
        pub(super) fn kernel(op: &Op, dtype: DType) -> Option<Kernel> {
            let part = PARTS.iter().position(|it| *it == op)?;
            match dtype {
                $(DType::$dtype => Some([divide::<$own, 0> as Kernel, divide::<$own, 1>][part]),)*
                _ => None,
            }
        }
    };
}

integers! {
    I8: i8, u8, u16;
    U8: u8, u8, u16;
    I16: i16, u16, u32;
    U16: u16, u16, u32;
    I32: i32, u32, u64;
    U32: u32, u32, u64;
    I64: i64, u64, u128;
    U64: u64, u64, u128;
}

static PARTS: [&Op; 2] = [&ops::floor_divide::OP, &ops::remainder::OP];

/// # Safety
/// As for any [`Kernel`].
unsafe fn divide<T: Integer, const PART: usize>(inputs: &[Operand], out: *mut u8, blocks: usize) {
    let (dividends, divisors) = (inputs[0], inputs[1]);
    // SAFETY: the caller's promise.
    unsafe {
        let is_one_divisor = divisors.uniform && !dividends.uniform;
        let divisor = is_one_divisor.then(|| divisors.data.cast::<T>().read_unaligned());
        let Some(divide) = divisor.and_then(T::dividing_by) else {
            return (PARTS[PART].kernel)(T::DTYPE).expect("integers can be divided")(inputs, out, blocks);
        };
        let (from, to) = (dividends.data.cast::<T>(), out.cast::<T>());
        with_vectors(
            #[inline(always)]
            move || {
                for at in 0..blocks * BLOCK {
                    to.add(at).write_unaligned(divide(from.add(at).read_unaligned())[PART]);
                }
            },
        );
    }
}
