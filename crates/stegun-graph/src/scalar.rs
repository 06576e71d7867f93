//! One element of any dtype.

use stegun_ops::{BLOCK, DType, Operand, cast_kernel};

/// The bytes of one element, in native order, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScalarBits(pub [u8; 16]);

impl ScalarBits {
    /// Pads the bytes of one element.
    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        let mut bits = [0; 16];
        bits[..bytes.len()].copy_from_slice(bytes);
        Self(bits)
    }

    /// Converts with the kernel that converts arrays, so that a folded cast has the same bits.
    #[inline]
    pub fn cast(self, from: DType, to: DType) -> Self {
        if from == to { self } else { self.converted(from, to) }
    }

    fn converted(self, from: DType, to: DType) -> Self {
        let (mut source, mut target) = ([0u8; 16 * BLOCK], [0u8; 16 * BLOCK]);
        source[..16].copy_from_slice(&self.0);
        let operand = Operand { data: source.as_ptr(), uniform: false };
        // SAFETY: both arrays hold a block of the widest dtype.
        unsafe { cast_kernel(from, to)(&[operand], target.as_mut_ptr(), 1) };
        Self::new(&target[..to.size()])
    }

    /// The value of an integer or bool.
    pub(crate) fn integer(self, dtype: DType) -> i128 {
        match dtype {
            DType::U64 => u64::from_ne_bytes(self.word(dtype, dtype)).into(),
            _ => i64::from_ne_bytes(self.word(dtype, DType::I64)).into(),
        }
    }

    /// The shortest digits that give the value back.
    pub(crate) fn text(self, dtype: DType) -> String {
        let float = f64::from_ne_bytes(self.word(dtype, DType::F64));
        match dtype {
            DType::F64 => format!("{float:?}"),
            _ if dtype.is_float() => format!("{:?}", float as f32),
            _ if dtype.is_complex() => "constant".into(),
            _ => self.integer(dtype).to_string(),
        }
    }

    /// The eight bytes of the value as a 64-bit dtype.
    pub(crate) fn word(self, from: DType, to: DType) -> [u8; 8] {
        let bits = self.cast(from, to).0;
        std::array::from_fn(|index| bits[index])
    }
}
