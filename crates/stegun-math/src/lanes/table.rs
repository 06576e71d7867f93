//! Coefficients that each lane picks for itself.

/// `f32` or `f64`.
pub trait Element: Copy + Into<f64> + 'static {
    /// Zero.
    const ZERO: Self;
    /// Whether this is `f64`.
    const DOUBLE: bool = size_of::<Self>() == 8;

    /// The nearest value.
    fn rounded(value: f64) -> Self;
}

impl Element for f32 {
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn rounded(value: f64) -> f32 {
        value as f32
    }
}

impl Element for f64 {
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn rounded(value: f64) -> f64 {
        value
    }
}

/// Entries a column that a two-register permute can index, at most.
const PERMUTED_ROWS: usize = 32;

/// Padded so that no load of a part straddles a cache line or, far worse, a page.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Row<T, const COLUMNS: usize>([T; COLUMNS]);

/// Rows of coefficients. `ROWS` is a power of two, so any index, even one made from NaN, wraps into range.
///
/// Rows are loaded four columns at a time, so a multiple of four wastes nothing. AVX-512 permutes a table of
/// up to 32 rows of f32 or 16 of f64 instead, which is faster, and AVX2 one of up to 8 rows of f32.
#[repr(C, align(64))]
pub struct Table<T, const ROWS: usize, const COLUMNS: usize> {
    rows: [Row<T, COLUMNS>; ROWS],
    /// The first rows again, transposed. Its place also lets a load run past the end of the last row.
    pub(crate) columns: [[T; PERMUTED_ROWS]; COLUMNS],
}

impl<T: Element, const ROWS: usize, const COLUMNS: usize> Table<T, ROWS, COLUMNS> {
    /// Bytes from one row to the next.
    pub(crate) const STRIDE: usize = size_of::<Row<T, COLUMNS>>();

    /// A table in which index `first + i` finds `used[i]`.
    pub const fn new(first: usize, used: &[[T; COLUMNS]]) -> Self {
        assert!(ROWS.is_power_of_two() && used.len() <= ROWS);
        let mut table =
            Table { rows: [Row([T::ZERO; COLUMNS]); ROWS], columns: [[T::ZERO; PERMUTED_ROWS]; COLUMNS] };
        let mut row = 0;
        while row < used.len() {
            table.rows[(first + row) % ROWS] = Row(used[row]);
            row += 1;
        }
        let mut cell = 0;
        while cell < COLUMNS * PERMUTED_ROWS {
            let (column, row) = (cell / PERMUTED_ROWS, cell % PERMUTED_ROWS);
            table.columns[column][row] = table.rows[row % ROWS].0[column];
            cell += 1;
        }
        table
    }

    /// The row at `index`, modulo `ROWS`.
    #[inline(always)]
    pub fn row(&self, index: usize) -> [T; COLUMNS] {
        self.rows[index % ROWS].0
    }
}
