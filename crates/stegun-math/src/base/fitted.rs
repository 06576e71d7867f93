//! The forms that the fitter generates, and how each is evaluated.

use super::Two;
use crate::{Element, Lanes, Table};

/// A real number, in three f64 words.
pub struct Constant(pub [f64; 3]);

impl Constant {
    /// Three words of this width, each the rounded remainder of those before it.
    #[inline(always)]
    pub fn words<L: Lanes>(&self) -> [f64; 3] {
        if L::DOUBLE {
            return self.0;
        }
        let [hi, lo, _] = self.0;
        let first = hi as f32 as f64;
        let second = (hi - first + lo) as f32 as f64;
        [first, second, hi - first - second + lo]
    }

    #[inline(always)]
    pub fn two<L: Lanes>(&self) -> Two<L> {
        let [hi, lo, _] = self.words::<L>();
        Two::new(hi, lo)
    }

    #[inline(always)]
    pub fn value(&self) -> f64 {
        self.0[0]
    }
}

/// `c[FIRST] + c[FIRST + 1] x + ..`. Long polynomials run their high terms as two chains in x², which halves
/// the latency; the low terms, which set the rounding error, stay in Horner's order.
#[inline(always)]
fn series<L: Lanes, C: Copy + Into<L>, const N: usize, const FIRST: usize>(x: L, c: &[C; N]) -> L {
    let mut next = N - 1;
    let mut sum = c[next].into();
    if const { N >= FIRST + 8 } {
        let square = x * x;
        let mut other = c[N - 2].into();
        next = N - 2;
        while next >= FIRST + 3 {
            next -= 2;
            sum = sum.fma(square, c[next + 1]);
            other = other.fma(square, c[next]);
        }
        sum = sum.fma(x, other);
    }
    while next > FIRST {
        next -= 1;
        sum = sum.fma(x, c[next]);
    }
    sum
}

/// The polynomial with these coefficients, lowest first.
#[inline(always)]
pub fn polynomial<L: Lanes, C: Copy + Into<L>, const N: usize>(x: L, coefficients: &[C; N]) -> L {
    series::<L, C, N, 0>(x, coefficients)
}

/// One polynomial for each width.
pub struct Polynomial<const SINGLE: usize, const DOUBLE: usize> {
    pub single: [f64; SINGLE],
    pub double: [f64; DOUBLE],
}

impl<const SINGLE: usize, const DOUBLE: usize> Polynomial<SINGLE, DOUBLE> {
    #[inline(always)]
    pub fn at<L: Lanes>(&self, x: L) -> L {
        if L::DOUBLE { polynomial(x, &self.double) } else { polynomial(x, &self.single) }
    }
}

/// Polynomials in the distance to the centre of a piece, for one width.
///
/// `x + offset`, rounded to `bits` bits after its first, names the piece. So pieces are even while x is below
/// the offset, and then widen with x. A row is the value at the centre in two words, then the coefficients.
/// If `ANCHORED`, it starts with a centre of its own: a piece beside a zero is expanded about that.
pub struct Pieces<T: 'static, const ROWS: usize, const COLUMNS: usize, const ANCHORED: bool> {
    pub offset: f64,
    pub bits: u32,
    /// 2^`taper` more pieces to each binade of x itself, so that they shrink toward 0. Only if `ANCHORED`.
    pub taper: Option<u32>,
    pub range: [f64; 2],
    pub table: &'static Table<T, ROWS, COLUMNS>,
}

impl<T: Element, const ROWS: usize, const COLUMNS: usize, const ANCHORED: bool>
    Pieces<T, ROWS, COLUMNS, ANCHORED>
{
    /// The function at `x`, as a constant and an unnormalised correction. Outside `range` it is meaningless.
    #[inline(always)]
    pub fn at<L: Lanes>(&self, x: L) -> Two<L> {
        self.at_sum(x, None)
    }

    /// The function at a normalised two-word argument.
    #[inline(always)]
    pub fn at_two<L: Lanes>(&self, x: Two<L>) -> Two<L> {
        self.at_sum(x.hi, Some(x.lo))
    }

    #[inline(always)]
    fn at_sum<L: Lanes>(&self, x: L, lo: Option<L>) -> Two<L> {
        let dropped = L::MANTISSA_BITS - self.bits;
        let rounded = (if self.offset == 0.0 { x } else { x + self.offset }).bits() + (1 << (dropped - 1));
        let key = match self.taper {
            Some(taper) => rounded + (x.bits() >> (self.bits - taper)),
            None => rounded,
        };
        let row = L::row(self.table, key >> dropped);
        let centre = if ANCHORED { row[0] } else { (rounded & (u64::MAX << dropped)).float() - self.offset };
        let distance = match lo {
            Some(lo) => (x - centre) + lo,
            None => x - centre,
        };
        let slope = if ANCHORED {
            series::<L, L, COLUMNS, 3>(distance, &row)
        } else {
            series::<L, L, COLUMNS, 2>(distance, &row)
        };
        Two { hi: row[ANCHORED as usize], lo: slope.fma(distance, row[ANCHORED as usize + 1]) }
    }
}

/// [`Pieces`] for both widths.
pub struct Piecewise<S, D> {
    pub single: S,
    pub double: D,
}

impl<const SR: usize, const SC: usize, const DR: usize, const DC: usize, const ANCHORED: bool>
    Piecewise<Pieces<f32, SR, SC, ANCHORED>, Pieces<f64, DR, DC, ANCHORED>>
{
    /// See [`Pieces::at`].
    #[inline(always)]
    pub fn at<L: Lanes>(&self, x: L) -> Two<L> {
        if L::DOUBLE { self.double.at(x) } else { self.single.at(x) }
    }

    /// See [`Pieces::at_two`].
    #[inline(always)]
    pub fn at_two<L: Lanes>(&self, x: Two<L>) -> Two<L> {
        if L::DOUBLE { self.double.at_two(x) } else { self.single.at_two(x) }
    }

    /// The least argument covered.
    #[inline(always)]
    pub fn start<L: Lanes>(&self) -> f64 {
        L::by_width(self.single.range[0], self.double.range[0])
    }

    /// The greatest argument covered.
    #[inline(always)]
    pub fn stop<L: Lanes>(&self) -> f64 {
        L::by_width(self.single.range[1], self.double.range[1])
    }
}
