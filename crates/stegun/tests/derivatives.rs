//! The rules of the primitives: each JVP against differences, and each transpose by the dot-product identity.

mod common;

use std::collections::BTreeSet;
use std::slice::from_ref;

use common::{Random, assert_close, dot, layout, values};
use stegun::DType;
use stegun::graph::Reduction::{Max, Min, Sum};
use stegun::graph::functions::*;
use stegun::graph::{Expr, GraphError};
use stegun_graph::{Primitive, jvp, pull_back};

type Case = (&'static [&'static [usize]], fn(&[Expr]) -> Result<Expr, GraphError>);

/// The shapes of some arguments, and a function of them that ends in the primitive to check.
const CASES: &[Case] = &[
    (&[&[3]], |x| Ok(x[0].variable())),
    (&[&[3]], |x| Ok(x[0].detached())),
    (&[&[2, 1], &[3]], |x| Ok(arctan2(&x[0], &x[1]))),
    (&[&[], &[3]], |x| Ok(&x[0] - &x[1])),
    (&[&[2, 3], &[3]], |x| Ok(maximum(&x[0], &x[1]))),
    (&[&[3], &[2, 1]], |x| Ok(chain(&x[0], &x[1]))),
    (&[&[4], &[]], |x| Ok(select(greater(&x[0], 0.5), -&x[0], &x[1]))),
    (&[&[3]], |x| Ok(x[0].cast(DType::F32))),
    (&[&[3, 1]], |x| x[0].broadcast_to(&[2, 3, 4])),
    (&[&[2, 3, 4]], |x| x[0].reduce(Sum, &[0, 2], false)),
    (&[&[2, 3]], |x| x[0].reduce(Sum, &[1], true)),
    (&[&[2, 3]], |x| x[0].reduce(Max, &[1], false)),
    (&[&[2, 3]], |x| x[0].reduce(Min, &[0], true)),
    (&[&[4]], |x| x[0].reduce(Min, &[0], false)),
    (&[&[3, 4]], |x| x[0].view(&[2, 2], layout(9, &[1, -4]))),
    (&[&[3, 4]], |x| x[0].view(&[4, 3], layout(0, &[1, 4]))),
    (&[&[2, 2]], |x| x[0].scatter(&[3, 4], layout(9, &[1, -4]))),
    (&[&[3, 4], &[2, 2]], |x| x[0].update(layout(9, &[1, -4]), &x[1])),
    (&[&[3], &[]], |x| x[0].update(layout(1, &[]), &x[1])),
];

/// Checks both modes for a function, in the arguments that `is_varied` picks.
fn check(
    function: &dyn Fn(&[Expr]) -> Expr,
    x: &[Expr],
    is_varied: &dyn Fn(usize) -> bool,
    random: &mut Random,
) {
    const STEP: f64 = 1e-4;
    let y = function(x);
    let varied: Vec<_> = (0..x.len()).filter(|&index| is_varied(index)).collect();
    let variables: Vec<_> = varied.iter().map(|&index| x[index].clone()).collect();
    let tangents: Vec<_> = variables.iter().map(|x| random.array(x.shape())).collect();
    let pushed = jvp(from_ref(&y), &variables, &tangents).unwrap();

    let moved = |step: f64| {
        let mut x = x.to_vec();
        varied.iter().zip(&tangents).for_each(|(&index, tangent)| x[index] = &x[index] + tangent * step);
        function(&x).cast(DType::F64)
    };
    let difference = values(&((moved(STEP) - moved(-STEP)) / (2.0 * STEP)));
    let tolerance = if y.dtype() == DType::F32 { 1e-3 } else { 1e-5 };
    match (&pushed[0], y.primitive()) {
        (pushed, Some(Primitive::Detached(_))) => assert!(pushed.is_none()),
        (None, _) => assert!(difference.iter().all(|&it| it == 0.0)),
        (Some(pushed), _) => {
            assert_eq!((pushed.dtype(), pushed.shape()), (y.dtype(), y.shape()));
            assert_close(&values(pushed), &difference, tolerance);
        }
    }
    for cotangent in [random.array(y.shape()), Expr::scalar(1.0, DType::F64)] {
        let pulled = pull_back(from_ref(&y), from_ref(&cotangent), &variables).unwrap();
        assert_close(&[dot(&pulled, &tangents)], &[dot(&pushed, &[cotangent])], tolerance * tolerance);
    }
}

#[test]
fn every_primitive_has_a_right_jvp_and_transpose() {
    let (random, mut seen) = (&mut Random(1), BTreeSet::new());
    for (shapes, function) in CASES {
        let x: Vec<_> = shapes.iter().map(|shape| random.array(shape)).collect();
        let function = |x: &[Expr]| function(x).unwrap();
        let primitive = format!("{:?}", function(&x).primitive().unwrap());
        println!("{primitive}");
        seen.insert(primitive.split('(').next().unwrap().to_owned());
        check(&function, &x, &|_| true, random);
        (0..x.len()).for_each(|only| check(&function, &x, &|index| index == only, random));

        // The rules' own results can be differentiated too.
        let second = |x: &[Expr]| {
            let slopes = stegun::graph::gradients(&[sin(function(x))], x).unwrap();
            slopes
                .iter()
                .fold(Expr::scalar(0.0, DType::F64), |total, slope| total + sin(slope).sum().unwrap())
        };
        if !primitive.starts_with("Detached") && !primitive.starts_with("Cast") {
            check(&second, &x, &|_| true, random);
        }
    }
    assert_eq!(seen, Primitive::NAMES.iter().map(|name| name.to_string()).collect());
}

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
