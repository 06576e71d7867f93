//! Past the tables, every scaled function is a series in 1/x over √x (DLMF 10.40).

use super::coefficients::I0E;
use crate::prelude::*;

/// `near`, or past the tables (`leading` + `series`(1/x) / x) / √x. Neither is normalised.
#[inline(always)]
pub(super) fn extended<L: Lanes>(
    near: Two<L>,
    x: L,
    leading: &Constant,
    series: &Polynomial<3, 9>,
) -> Two<L> {
    patch!(near, x.gt(I0E.stop::<L>()), {
        let (root, leading) = (Two::rsqrt(x), leading.two::<L>());
        let u = root.hi * root.hi;
        Two { hi: leading.hi, lo: u.fma(series.at(u), leading.lo) } * root
    })
}

/// `near`, or past the tables `series`(1/x) / (x √x).
#[inline(always)]
pub(super) fn extended_slope<L: Lanes>(near: L, x: L, series: &Polynomial<5, 10>) -> L {
    patch!(near, x.gt(I0E.stop::<L>()), series.at(x.recip()) / x.sqrt() / x)
}
