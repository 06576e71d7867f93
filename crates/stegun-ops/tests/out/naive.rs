//! One element at a time, with nothing shared with the kernels.

use half::{bf16, f16};
use stegun_ops::DType::{self, *};

/// An element of any dtype. A real float has no imaginary part.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    Whole(i128),
    Float(f64, f64),
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
        match (*self, *other) {
            (Value::Whole(a), Value::Whole(b)) => a == b,
            (Value::Float(a, c), Value::Float(b, d)) => same(a, b) && same(c, d),
            _ => false,
        }
    }
}

impl Value {
    pub fn decode(dtype: DType, bytes: &[u8]) -> Value {
        let bits = |bytes: &[u8]| bytes.iter().rev().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
        let float = |part: usize| {
            let bits = bits(&bytes[part * dtype.real().size()..][..dtype.real().size()]);
            match dtype.real() {
                F16 => f16::from_bits(bits as u16).to_f64(),
                BF16 => bf16::from_bits(bits as u16).to_f64(),
                F32 => f32::from_bits(bits as u32).into(),
                _ => f64::from_bits(bits),
            }
        };
        match dtype {
            _ if dtype.is_complex() => Value::Float(float(0), float(1)),
            _ if dtype.is_float() => Value::Float(float(0), 0.0),
            _ => Value::Whole(bits(&bytes[..dtype.size()]).into()).cast(dtype),
        }
    }

    pub fn cast(self, dtype: DType) -> Value {
        match self {
            Value::Whole(whole) if dtype == Bool => Value::Whole((whole != 0).into()),
            Value::Float(re, im) if dtype == Bool => Value::Whole((re != 0.0 || im != 0.0).into()),
            Value::Whole(whole) if dtype.is_integer() => {
                let unused = 128 - 8 * dtype.size();
                let top = whole << unused;
                Value::Whole(if dtype.is_signed() { top >> unused } else { (top as u128 >> unused) as i128 })
            }
            Value::Float(re, _) if dtype.is_integer() => {
                let greatest = if dtype == U64 { u64::MAX.into() } else { i64::MAX.into() };
                Value::Whole((re as i128).clamp(i64::MIN.into(), greatest)).cast(dtype)
            }
            Value::Whole(whole) if dtype.real() == F32 => Value::Float((whole as f32).into(), 0.0),
            Value::Whole(whole) => Value::Float(whole as f64, 0.0).cast(dtype),
            Value::Float(re, im) => Value::Float(
                round(re, dtype.real()),
                if dtype.is_complex() { round(im, dtype.real()) } else { 0.0 },
            ),
        }
    }
}

fn round(x: f64, dtype: DType) -> f64 {
    let (fraction_bits, largest_exponent) = match dtype {
        F16 => (10, 15),
        BF16 => (7, 127),
        F32 => (23, 127),
        _ => return x,
    };
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    let exponent = (x.abs().to_bits() >> 52) as i64 - 1023;
    let spacing = power(exponent.max(1 - largest_exponent) - fraction_bits);
    let rounded = (x / spacing).round_ties_even() * spacing;
    if rounded.abs() >= power(largest_exponent + 1) { f64::INFINITY.copysign(x) } else { rounded }
}
