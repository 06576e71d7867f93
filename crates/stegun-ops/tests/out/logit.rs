//! `logit`, with and without `eps`.

use stegun_ops::ops;
use stegun_ops::out::{Arg, Tensor, apply_optional, logit};

use crate::{assert_same, refusal, result, vector};

const INF: f32 = f32::INFINITY;

#[test]
fn with_no_eps_or_a_negative_one_the_ends_are_infinite() {
    for eps in [None, Some(-1e-10), Some(-5.0), Some(f64::NAN)] {
        let [zero, half, one, below, above]: [f32; 5] =
            result(|out| logit(vector(&[0.0f32, 0.5, 1.0, -0.1, 2.0]), eps, out));
        assert_eq!([zero, half, one], [-INF, 0.0, INF]);
        assert!(below.is_nan() && above.is_nan());
    }
}

#[test]
fn eps_limits_x_from_both_sides() {
    let x: Vec<f64> = (-1000..2001).map(|index| f64::from(index) / 1000.0).collect();
    let limited: Vec<f64> = x.iter().map(|x| x.clamp(0.25, 0.75)).collect();
    let (mut got, mut expected) = (x.clone(), x);
    logit(Arg::Out, Some(0.25), &mut got[..]).unwrap();
    logit(Tensor::from(&limited[..]), None, &mut expected[..]).unwrap();
    assert_eq!(got, expected);
}

#[test]
fn the_lower_limit_wins_when_eps_is_above_one_half() {
    let expected: [f64; 2] = result(|out| logit(vector(&[0.75, 0.25]), None, out));
    assert_same(result(|out| logit(vector(&[0.5, 0.8]), Some(0.75), out)), expected);
    for (x, eps) in [(f32::NAN, 0.1), (0.5, 1e300)] {
        assert!(result::<f32, 1>(|out| logit(vector(&[x]), Some(eps), out))[0].is_nan());
    }
}

#[test]
fn integers_give_infinity_at_eps_0_and_ln_9_at_one_tenth() {
    let x = vector(&[1, 2, 4]);
    assert_same(result(|out| logit(x, Some(0.0), out)), [INF; 3]);
    let single: [f32; 3] = result(|out| logit(x, Some(0.1), out));
    let double: [f64; 3] = result(|out| logit(x, Some(0.1), out));
    assert!(single.iter().all(|y| (y - 9f32.ln()).abs() < 8e-7));
    assert!(double.iter().all(|y| (y - 9f64.ln()).abs() < 1.5e-15));
}

#[test]
fn bad_arguments_are_refused() {
    let x = vector(&[0.5f32]);
    let message = refusal([7i32], |out| logit(x, Some(0.1), out));
    assert_eq!(message, "logit: out: a result of float32 cannot be cast to int32");
    let message = refusal([7f32], |out| apply_optional(&ops::logit::OP, &[x, x], out.into()));
    assert_eq!(message, "logit: eps: it must be a real scalar");
}
