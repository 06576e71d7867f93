//! Derivatives where a slope is zero, tied or missing. `tests/test_primitives.py` checks each primitive's rules.

mod common;

use std::slice::from_ref;

use common::{Random, values};
use stegun::DType;
use stegun::graph::Expr;
use stegun::graph::Reduction::Max;
use stegun::graph::functions::*;
use stegun_graph::{jvp, pull_back};

#[test]
fn zeros_stay_zeros_and_ties_share_in_both_modes() {
    let vector = |elements: &[f64]| Expr::constant(elements, &[elements.len()]).unwrap();
    let (x, seed) = (vector(&[-1.0, 4.0, 4.0]), vector(&[0.0, 1.0, 3.0]));
    let forward = |y: Expr| values(&jvp(&[y], from_ref(&x), from_ref(&seed)).unwrap().remove(0).unwrap());
    let reverse = |y: Expr, seed| values(&pull_back(&[y], &[seed], from_ref(&x)).unwrap().remove(0).unwrap());
    assert_eq!(forward(sqrt(&x)), [0.0, 0.25, 0.75]);
    assert_eq!(reverse(sqrt(&x), seed.clone()), [0.0, 0.25, 0.75]);
    let peak = x.reduce(Max, &[0], false).unwrap();
    assert_eq!(forward(peak.clone()), [2.0]);
    assert_eq!(reverse(peak, Expr::scalar(f64::INFINITY, DType::F64)), [0.0, f64::INFINITY, f64::INFINITY]);
}

#[test]
fn unreached_is_not_zero() {
    let random = &mut Random(2);
    let x = [(); 4].map(|()| random.array(&[2]).variable());
    let y = x[0].detached() + greater(&x[1], 0.0).cast(DType::F64) + &x[2] * 0.0;
    let one = Expr::scalar(1.0, DType::F64);
    let pulled = pull_back(from_ref(&y), from_ref(&one), &x).unwrap();
    assert_eq!(
        pulled.iter().map(|it| it.as_ref().map(values)).collect::<Vec<_>>(),
        [None, None, Some(vec![0.0; 2]), None]
    );
    let is_pushed = |x| jvp(from_ref(&y), from_ref(x), from_ref(&one)).unwrap()[0].is_some();
    assert_eq!(x.each_ref().map(is_pushed), [false, false, true, false]);
    assert!(y.varies() && !exp(x[0].detached()).varies());
    assert!(pull_back(from_ref(&y), &[], &x).is_err() && pull_back(&[y], &[random.array(&[3])], &x).is_err());
}

#[test]
fn a_missing_derivative_is_an_error_only_where_it_is_needed() {
    let (x, one) = (Random(3).array(&[2]), Expr::scalar(1.0, DType::F64));
    let opaque = Expr::apply(stegun::find_op("zeta_slope_s").unwrap(), [&x + 1.0, x.detached()]).unwrap();
    for (y, is_refused) in
        [(exp(&opaque), true), (floor(&opaque) * &x, false), (opaque.detached() * &x, false)]
    {
        assert_eq!(jvp(from_ref(&y), from_ref(&x), from_ref(&one)).is_err(), is_refused);
        assert_eq!(pull_back(&[y], from_ref(&one), from_ref(&x)).is_err(), is_refused);
    }
}
