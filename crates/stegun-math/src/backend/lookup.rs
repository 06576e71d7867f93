//! How vectors read a table: by a permute if it is short, and otherwise by loading each lane's row.

use core::mem::MaybeUninit;

use super::{MAX_LANES, Stored};
use crate::{Bits, Element, Table};

/// Lanes that are one or more vectors.
pub(super) trait Lookup: Stored {
    /// The most rows that [`Lookup::permuted`] can index.
    const PERMUTED_ROWS: usize;

    /// Each lane's entry in a column of a table.
    fn permuted<T: Element, const ROWS: usize, const COLUMNS: usize>(
        table: &Table<T, ROWS, COLUMNS>,
        column: usize,
        index: Self,
    ) -> Self;

    /// Stores lanes that will be read back as integers.
    ///
    /// # Safety
    /// `data` is writable and aligned.
    unsafe fn spill(self, data: *mut Self);

    /// Loads four values at each lane's address, and gives them by column.
    ///
    /// # Safety
    /// There is an address for each lane, and values `first..first + 4` are readable there.
    unsafe fn transposed(rows: &[*const u8], first: usize) -> [Self; 4];
}

/// [`crate::Lanes::row`].
#[inline(always)]
pub(super) fn row<L: Lookup, T: Element, const ROWS: usize, const COLUMNS: usize>(
    table: &Table<T, ROWS, COLUMNS>,
    index: Bits<L>,
) -> [L; COLUMNS] {
    assert!(T::DOUBLE == L::DOUBLE);
    let mut result = [index.float(); COLUMNS];
    if const { ROWS <= L::PERMUTED_ROWS } {
        for column in 0..COLUMNS {
            result[column] = L::permuted(table, column, index.float());
        }
    } else {
        let rows = addresses(table, index);
        for block in 0..COLUMNS.div_ceil(4) {
            // SAFETY: a table has room for a load that runs past its last row.
            let columns = unsafe { L::transposed(&rows, 4 * block) };
            for column in 4 * block..Ord::min(4 * block + 4, COLUMNS) {
                result[column] = columns[column % 4];
            }
        }
    }
    result
}

/// The address of each lane's row.
#[inline(always)]
fn addresses<L: Lookup, T: Element, const ROWS: usize, const COLUMNS: usize>(
    table: &Table<T, ROWS, COLUMNS>,
    index: Bits<L>,
) -> [*const u8; MAX_LANES] {
    let stride = Table::<T, ROWS, COLUMNS>::STRIDE;
    // Scaling by the power of two in the stride is cheaper in the vector than lane by lane.
    let shift = stride.trailing_zeros();
    let (first, lanes_in_word) = ((&raw const *table).cast::<u8>(), L::by_width(2, 1));
    let (mut spilled, mut rows) = (MaybeUninit::<L>::uninit(), [first; MAX_LANES]);
    // SAFETY: the words cover the lanes exactly, and each index is in range.
    unsafe {
        ((index & (ROWS as u64 - 1)) << shift).float().spill(spilled.as_mut_ptr());
        for word in 0..L::COUNT / lanes_in_word {
            // A volatile read stays a load, which is cheaper than extracting the lanes from their register.
            let bits = spilled.as_ptr().cast::<u64>().add(word).read_volatile();
            for part in 0..lanes_in_word {
                let offset = if L::DOUBLE { bits } else { (bits >> (32 * part)) & u64::from(u32::MAX) };
                rows[word * lanes_in_word + part] = first.add(offset as usize * (stride >> shift));
            }
        }
    }
    rows
}

/// The `row` method of a [`Lookup`].
macro_rules! row_method {
    () => {
        #[inline(always)]
        fn row<T: Element, const ROWS: usize, const COLUMNS: usize>(
            table: &'static Table<T, ROWS, COLUMNS>,
            index: crate::Bits<Self>,
        ) -> [Self; COLUMNS] {
            super::lookup::row(table, index)
        }
    };
}
