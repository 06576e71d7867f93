//! A shape in the few bytes that an error can spare.

use core::{fmt, slice};

use super::Shape;

const MAX_LISTED: usize = 4;
/// Any shape whose size does not overflow takes at most 24.
const BYTES: usize = 30;

/// A shape in an error. It prints like a [`Shape`], and [`PackedShape::lengths`] gives its axes.
///
/// It dereferences to a slice: of its lengths if it has up to four, and otherwise of their product alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PackedShape(Form);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Listed {
        rank: u8,
        lengths: [usize; MAX_LISTED],
    },
    /// Each length takes seven bits a byte, lowest first. A byte's top bit says that another follows.
    Packed {
        rank: u8,
        bytes: [u8; BYTES],
        product: usize,
    },
}

impl PackedShape {
    #[cold]
    #[inline(never)]
    pub(super) fn new(shape: &[usize]) -> PackedShape {
        let rank = u8::try_from(shape.len()).unwrap_or(u8::MAX);
        if shape.len() <= MAX_LISTED {
            let lengths = core::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(0));
            return PackedShape(Form::Listed { rank, lengths });
        }
        let digits = shape.iter().flat_map(|&length| {
            let rests = core::iter::successors(Some(length), |rest| Some(rest >> 7).filter(|&rest| rest > 0));
            rests.map(|rest| rest as u8 & 0x7f | u8::from(rest > 0x7f) << 7)
        });
        let mut bytes = [0; BYTES];
        bytes.iter_mut().zip(digits).for_each(|(byte, digit)| *byte = digit);
        let product = shape.iter().fold(1, |product: usize, &length| product.saturating_mul(length));
        PackedShape(Form::Packed { rank, bytes, product })
    }

    fn rank(&self) -> usize {
        let (Form::Listed { rank, .. } | Form::Packed { rank, .. }) = self.0;
        rank.into()
    }

    /// The length of each axis. The last may be missing only if the product of the nonzero ones overflows.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        let (listed, bytes): (&[usize], &[u8]) = match &self.0 {
            Form::Listed { lengths, .. } => (lengths, &[]),
            Form::Packed { bytes, .. } => (&[], bytes),
        };
        let is_last = |byte: &u8| *byte <= 0x7f;
        let whole = bytes.split_inclusive(is_last).filter(move |digits| digits.last().is_some_and(is_last));
        let length =
            |digits: &[u8]| digits.iter().rfold(0, |high, digit| high << 7 | usize::from(digit & 0x7f));
        listed.iter().copied().chain(whole.map(length)).take(self.rank())
    }
}

impl From<Shape> for PackedShape {
    fn from(shape: Shape) -> PackedShape {
        PackedShape::new(&shape)
    }
}

impl PartialEq<Shape> for PackedShape {
    fn eq(&self, other: &Shape) -> bool {
        *self == PackedShape::new(other)
    }
}

impl core::ops::Deref for PackedShape {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        match &self.0 {
            Form::Listed { lengths, .. } => &lengths[..self.rank().min(MAX_LISTED)],
            Form::Packed { product, .. } => slice::from_ref(product),
        }
    }
}

impl fmt::Debug for PackedShape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = formatter.debug_list();
        list.entries(self.lengths());
        if self.lengths().count() < self.rank() { list.finish_non_exhaustive() } else { list.finish() }
    }
}

impl fmt::Display for PackedShape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}
