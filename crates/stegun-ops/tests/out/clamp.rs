//! `clamp`, with scalar bounds and with tensor bounds.

use half::f16;
use stegun_ops::out::Arg::Absent;
use stegun_ops::out::{Out, clamp};

use crate::{assert_same, refusal, result, tensor, vector};

const INF: f32 = f32::INFINITY;

#[test]
fn either_bound_may_be_absent_but_not_both() {
    let x = vector(&[-INF, 0.0, INF]);
    assert_same(result(|out| clamp(x, -1, Absent, out)), [-1.0, 0.0, INF]);
    assert_same(result(|out| clamp(x, Absent, 1, out)), [-INF, 0.0, 1.0]);
    assert_same(result(|out| clamp(vector(&[i8::MIN, 5]), Absent, 1, out)), [i8::MIN, 1]);
    assert_same(result(|out| clamp(vector(&[false, true]), false, Absent, out)), [false, true]);
    let message = refusal([0f32; 3], |out| clamp(x, Absent, Absent, out));
    assert_eq!(message, "clamp: min and max: at least one must be given");
}

#[test]
fn crossed_bounds_give_max_everywhere() {
    assert_same(result(|out| clamp(vector(&[0, 4, 9]), 5, 3, out)), [3; 3]);
    assert_same(result(|out| clamp(vector(&[0.0, 4.0, 9.0]), 5, 3, out)), [3.0; 3]);
}

#[test]
fn nan_in_x_or_in_a_bound_gives_nan() {
    for [x, min, max] in [[f32::NAN, 0.0, 1.0], [2.0, f32::NAN, 1.0], [-1.0, 0.0, f32::NAN]] {
        let [scalars]: [f32; 1] = result(|out| clamp(vector(&[x]), min, max, Out::bounded(out)));
        let [tensors]: [f32; 1] = result(|out| clamp(x, vector(&[min]), vector(&[max]), out));
        assert!(scalars.is_nan() && tensors.is_nan());
    }
}

#[test]
fn infinite_bounds_are_allowed() {
    let x = [f16::MIN, f16::MAX];
    assert_same(result(|out| clamp(vector(&x), -INF, INF, out)), x);
    assert_same(result(|out| clamp(vector(&[1f32]), INF, Absent, out)), [INF]);
}

#[test]
fn scalar_bounds_need_exactly_the_promoted_dtype() {
    let message = refusal([0f64], |out| clamp(vector(&[1f32]), 0.5, Absent, out));
    assert_eq!(message, "clamp: out: it is float64, but scalar bounds need the promoted dtype, float32");
    refusal([0i64], |out| clamp(vector(&[1i32]), 0, Absent, out));
    refusal([0f64], |out| clamp(vector(&[1i32]), 0.5, Absent, out));
    assert_same(result(|out| clamp(vector(&[1i32]), 2.5, Absent, out)), [2.5f32]);
    assert_same(result(|out| clamp(vector(&[true]), 3, Absent, out)), [3i64]);
}

#[test]
fn integer_bounds_on_floats_are_fine() {
    assert_same(result(|out| clamp(vector(&[-2.5f32, 0.5, 9.5]), -1, 4, out)), [-1f32, 0.5, 4.0]);
}

#[test]
fn a_bound_that_the_dtype_cannot_hold_is_an_error() {
    let messages = [
        refusal([7u8], |out| clamp(vector(&[1u8]), -1, Absent, out)),
        refusal([7u8], |out| clamp(vector(&[1u8]), Absent, 256, out)),
        refusal([7i32], |out| clamp(vector(&[1i32]), Absent, 1i64 << 31, out)),
        refusal([7i32], |out| clamp(vector(&[1i32]), 2.2, Absent, out)),
        refusal([7f32], |out| clamp(vector(&[1f32]), Absent, 3.41e38, out)),
    ];
    let expected = [
        "clamp: min: -1 does not fit uint8",
        "clamp: max: 256 does not fit uint8",
        "clamp: max: 2147483648 does not fit int32",
        "clamp: min: 2.2 does not fit int32",
        "clamp: max: 3.41e38 does not fit float32",
    ];
    assert_eq!(messages, expected);
    assert_same(result(|out| clamp(vector(&[1u8]), 0, 255, out)), [1u8]);
}

#[test]
fn integers_are_exact_in_64_bits() {
    let (big, huge) = (i64::MAX - 2, u64::MAX - 2);
    let signed = [i64::MIN, big - 1, i64::MAX];
    assert_same(result(|out| clamp(vector(&signed), -big, big, out)), [-big, big - 1, big]);
    assert_same(result(|out| clamp(vector(&[0, huge + 1]), huge, Absent, out)), [huge, huge + 1]);
}

#[test]
fn tensor_bounds_broadcast_and_promote() {
    let (min, max) = (tensor(&[2u8, 0], &[2, 1]), tensor(&[2.1f64], &[]));
    let clamped = result(|out| clamp(vector(&[1f32, 3.0]), min, max, Out::new(out, &[2, 2])));
    assert_same(clamped, [2.0, 2.1, 1.0, 2.1]);
}

#[test]
fn the_cast_to_out_wraps_after_clamping_in_the_common_dtype() {
    let (min, max) = (vector(&[-129i16]), vector(&[300i32]));
    assert_same(result(|out| clamp(vector(&[301i16]), min, max, out)), [44i8]);
}
