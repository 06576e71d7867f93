//! The rules that every out kernel follows.

use half::{bf16, f16};
use num_complex::Complex;
use stegun_ops::DType::{self, *};
use stegun_ops::out::{Arg, Error, MAX_ORDER, Out, Problem, Shape, Tensor, apply};
use stegun_ops::{Category, Kind, Op, Promotion, all_ops, ops};

use crate::{assert_same, refusal, result, tensor, vector};

static ADD: &Op = &ops::add::OP;
static NEGATIVE: &Op = &ops::negative::OP;

#[test]
fn every_op_writes_into_a_tensor_in_every_dtype_that_it_takes() {
    for op in all_ops() {
        let dtypes: Vec<_> =
            DType::ALL.into_iter().filter(|&dtype| op.compute_dtype(dtype).is_some()).collect();
        assert!(!dtypes.is_empty(), "{}", op.name);
        for dtype in dtypes {
            let args = vec![vector(&[true; 3]); op.params.len()];
            let untouched = Complex::new(-7.25, -7.25);
            let mut out = [untouched; 4];
            assert_eq!(*apply(op, &args, Out::bounded(&mut out).promoted_to(dtype)).unwrap(), [3]);
            assert!(out[..3].iter().all(|&value| value != untouched) && out[3] == untouched, "{}", op.name);
        }
    }
}

#[test]
fn dtypes_promote_by_category_then_width() {
    let rules = Promotion::ByCategory(F32);
    for (a, b, common) in [
        (Bool, U8, U8),
        (I8, U8, I16),
        (U16, I32, I32),
        (U32, I8, I64),
        (U64, U8, U64),
        (I64, F16, F16),
        (F16, BF16, F32),
        (BF16, F64, F64),
        (I64, C32, C32),
        (BF16, C32, C64),
        (F64, C64, C128),
    ] {
        assert_eq!([rules.common(a, b), rules.common(b, a)], [Some(common); 2]);
    }
    let message = refusal([0f64], |out| apply(ADD, &[vector(&[1i8]), vector(&[1u64])], out.into()));
    assert_eq!(message, "add: b: uint64 has no common dtype with a signed integer");
}

#[test]
fn a_scalar_lifts_only_the_category() {
    for (dtype, category, promoted) in [
        (U8, Category::Integer, U8),
        (Bool, Category::Integer, I64),
        (I64, Category::Float, F32),
        (F16, Category::Float, F16),
        (F64, Category::Complex, C128),
        (I8, Category::Complex, C64),
    ] {
        let kinds = [Kind::Tensor(dtype), Kind::Scalar(category)];
        assert_eq!(Promotion::ByCategory(F32).resolve(ADD, kinds), Some(promoted));
    }
    assert_same(result(|out| apply(ADD, &[vector(&[200u8]), 100.into()], out.into())), [44i32]);
}

#[test]
fn integers_become_f32_unless_out_is_f64() {
    let sqrt = |x, out| apply(&ops::sqrt::OP, &[x], out);
    let (mut double, mut complex, mut widened) = ([0f64], [Complex::new(0f64, 0.0)], [0f64]);
    sqrt(vector(&[2i64]), (&mut double).into()).unwrap();
    sqrt(vector(&[2i64]), (&mut complex).into()).unwrap();
    sqrt(vector(&[2f32]), (&mut widened).into()).unwrap();
    assert_eq!([double[0], complex[0].re, widened[0]], [2f64.sqrt(), 2f32.sqrt().into(), 2f32.sqrt().into()]);
}

#[test]
fn an_order_never_widens_the_result_and_a_huge_one_is_refused() {
    let reals = all_ops().filter(|op| op.compute_dtype(F32).is_some());
    for (op, order) in reals.filter_map(|op| Some((op, op.order?))) {
        let args = |value: Arg<'static>| -> Vec<_> {
            (0..op.params.len()).map(|param| if param == order { value } else { vector(&[0.3f32]) }).collect()
        };
        let [narrow]: [f32; 1] = result(|out| apply(op, &args(0.into()), out.into()));
        let [wide]: [f64; 1] = result(|out| apply(op, &args(vector(&[0f64])), out.into()));
        assert_eq!(f64::from(narrow).to_bits(), wide.to_bits(), "{}", op.name);
        let message = refusal([0f32], |out| apply(op, &args((MAX_ORDER + 1).into()), out.into()));
        assert!(message.ends_with(": 1048577 is above the largest order, 1048576"), "{message}");
    }
}

#[test]
fn promotion_and_checks_come_before_resizing() {
    let mut out = vec![7i32];
    let unequal = [vector(&[1f32; 2]), vector(&[1f32; 3])];
    assert!(matches!(
        apply(ADD, &unequal, Out::growable(&mut out)).unwrap_err().problem,
        Problem::Cast { .. }
    ));
    let error = apply(ADD, &[vector(&[1; 2]), vector(&[1; 3])], Out::growable(&mut out)).unwrap_err();
    assert_eq!(error.to_string(), "add: b: shape [3] does not broadcast with [2]");
    assert_eq!(out, [7]);
}

#[test]
fn errors_name_the_op_the_argument_and_the_value() {
    let message = |op, args: &[Arg]| refusal([0f32; 2], |out| apply(op, args, out.into()));
    let strided = |offset, strides| Tensor::strided(&[1f32; 3], offset, &[2], strides).into();
    assert_eq!(message(ADD, &[1.into()]), "add: arguments: 1 given, but the op takes 2");
    assert_eq!(message(ADD, &[vector(&[1i8; 2]), 128.into()]), "add: b: 128 does not fit int8");
    assert_eq!(message(NEGATIVE, &[vector(&[true; 2])]), "negative: x: bool is not supported");
    assert_eq!(
        message(NEGATIVE, &[tensor(&[1], &[2])]),
        "negative: x: shape [2] reaches outside its 1 elements"
    );
    assert_eq!(message(NEGATIVE, &[strided(0, &[1, 1])]), "negative: x: there are 2 strides for shape [2]");
    for outside in [strided(0, &[3]), strided(0, &[-1]), strided(2, &[1]), strided(usize::MAX, &[0])] {
        assert_eq!(message(NEGATIVE, &[outside]), "negative: x: shape [2] reaches outside its 3 elements");
    }
    let missing = refusal([0f32], |out| apply(ADD, &[1.into(), Arg::Absent], out.into()));
    assert_eq!(missing, "add: b: it must be given");
}

#[test]
fn inputs_broadcast_with_any_strides() {
    let reversed = Tensor::strided(&[1, 0, 2, 0, 3], 4, &[3], &[-2]);
    let repeated = Tensor::strided(&[10, 20], 0, &[2, 3], &[1, 0]);
    let sum = result(|out| apply(ADD, &[reversed.into(), repeated.into()], Out::new(out, &[2, 3])));
    assert_same(sum, [13, 12, 11, 23, 22, 21]);
}

#[test]
fn ranks_run_from_0_to_16() {
    assert_same(result(|out| apply(NEGATIVE, &[tensor(&[5], &[])], Out::new(out, &[]))), [-5]);
    let values: Vec<i32> = (0..1 << 16).collect();
    let reversed_axes: Vec<isize> = (0..16).map(|axis| 1 << axis).collect();
    let mut out = vec![0i32; 0];
    let x = Tensor::strided(&values, 0, &[2; 16], &reversed_axes);
    assert_eq!(*apply(NEGATIVE, &[x.into()], Out::growable(&mut out)).unwrap(), [2; 16]);
    assert!((0..=u16::MAX).all(|index| out[usize::from(index)] == -i32::from(index.reverse_bits())));
    let message = refusal([0], |out| apply(NEGATIVE, &[tensor(&[5], &[1; 17])], Out::bounded(out)));
    assert_eq!(message, "negative: x: rank 17 is above the largest, 16");
}

#[test]
fn a_tensor_may_have_no_elements() {
    let shape = [usize::MAX, usize::MAX, 0];
    let result = apply(ADD, &[tensor::<f32>(&[], &shape), vector(&[1f32])], Out::bounded::<f32>(&mut []));
    assert_eq!(*result.unwrap(), shape);
}

#[test]
fn size_arithmetic_cannot_overflow() {
    let half = 1 << (usize::BITS / 2);
    let (column, row, square) = ([half, 1], [half], [half, half]);
    let stretched = |shape, strides| Tensor::strided(&[1u8], 0, shape, strides).into();
    for args in [
        [tensor(&[1u8], &square), 1.into()],
        [stretched(&column, &[0, 0]), stretched(&row, &[0])],
        [stretched(&[3], &[isize::MIN]), 1.into()],
    ] {
        assert!(refusal([0u8], |out| apply(ADD, &args, Out::bounded(out))).ends_with("overflows"));
    }
    let mut out = vec![7f64];
    let huge = stretched(&[usize::MAX / 4], &[0]);
    let error = apply(NEGATIVE, &[huge], Out::growable(&mut out)).unwrap_err();
    assert!(matches!(error.problem, Problem::Allocation(_)) && out == [7.0]);
}

#[test]
fn a_static_out_must_have_the_shape() {
    let message = refusal([0; 4], |out| apply(NEGATIVE, &[vector(&[1; 4])], Out::new(out, &[2, 2])));
    assert_eq!(message, "negative: out: its shape is [2, 2], but the result's is [4]");
    refusal([0; 4], |out| apply(NEGATIVE, &[vector(&[1])], out.into()));
    refusal([0; 3], |out| apply(NEGATIVE, &[vector(&[1; 4])], Out::new(out, &[4])));
}

#[test]
fn a_bounded_out_takes_the_shape_within_its_capacity() {
    let (x, mut out) = ([tensor(&[1, 2, 3, 4, 5, 6], &[3, 2])], [0; 100]);
    assert_eq!(*apply(NEGATIVE, &x, Out::bounded(&mut out)).unwrap(), [3, 2]);
    assert_eq!(out[..7], [-1, -2, -3, -4, -5, -6, 0]);
    let message = refusal([0; 5], |out| apply(NEGATIVE, &x, Out::bounded(out)));
    assert_eq!(message, "negative: out: a result of shape [3, 2] exceeds its capacity of 5 elements");
}

#[test]
fn a_growable_out_grows_and_shrinks() {
    let mut out = vec![9i64];
    apply(NEGATIVE, &[vector(&[1, 2, 3])], Out::growable(&mut out)).unwrap();
    assert_eq!(out, [-1, -2, -3]);
    apply(NEGATIVE, &[4.into()], Out::growable(&mut out)).unwrap();
    assert_eq!(out, [-4]);
}

#[test]
fn out_may_be_exactly_an_input() {
    let mut values: [i32; 37] = std::array::from_fn(|index| index as i32);
    apply(ADD, &[Arg::Out, Arg::Out], (&mut values).into()).unwrap();
    assert_eq!(values, std::array::from_fn(|index| 2 * index as i32));
    let message = refusal([1], |out| apply(NEGATIVE, &[Arg::Out], Out::bounded(out)));
    assert_eq!(message, "negative: x: only a static `out` can be an input");
}

#[test]
fn other_overlap_is_an_error() {
    let negate = |memory: &mut [i32; 8], from: usize, stride: isize, to: usize| {
        let (base, strides) = (memory.as_mut_ptr(), [stride]);
        // SAFETY: every call below stays within the memory.
        unsafe {
            let x = Tensor::from_raw(base.add(from).cast(), I32, &[4], Some(&strides));
            apply(NEGATIVE, &[x.into()], Out::from_raw(base.add(to).cast(), I32, &[4], Some(&[2])))
        }
    };
    let mut memory = [1, 2, 3, 4, 5, 6, 7, 8];
    for (from, stride) in [(1, 1), (6, -2), (0, 0), (0, 1)] {
        let message = refusal(memory, |memory| negate(memory, from, stride, 0));
        assert_eq!(message, "negative: x: this tensor of shape [4] overlaps `out` without being it");
    }
    negate(&mut memory, 1, 2, 0).unwrap();
    assert_eq!(memory, [-2, 2, -4, 4, -6, 6, -8, 8]);
}

#[test]
fn an_out_that_overlaps_itself_is_an_error() {
    let x = [tensor(&[1; 9], &[3, 3])];
    for strides in [[0, 1], [1, 1], [2, 1], [4, 2]] {
        let message = refusal([0; 13], |out| apply(NEGATIVE, &x, Out::strided(out, 0, &[3, 3], &strides)));
        assert_eq!(message, "negative: out: its strides make shape [3, 3] overlap itself");
    }
    let interleaved = result(|out| apply(NEGATIVE, &x, Out::strided(out, 0, &[3, 3], &[3, 2])));
    assert_same(interleaved, [-1, 0, -1, -1, -1, -1, -1, -1, -1, 0, -1]);
}

#[test]
fn the_result_is_cast_to_out_but_not_to_a_lower_category() {
    assert_same(result(|out| apply(NEGATIVE, &[vector(&[1.5f64])], out.into())), [f16::from_f32(-1.5)]);
    assert_same(result(|out| apply(NEGATIVE, &[vector(&[3i8])], out.into())), [bf16::from_f32(-3.0)]);
    assert_same(result(|out| apply(NEGATIVE, &[vector(&[1i64])], out.into())), [255u8]);
    assert_same(result(|out| apply(&ops::less::OP, &[vector(&[1.0]), 2.into()], out.into())), [1f32]);
    let message = refusal([0i64], |out| apply(NEGATIVE, &[vector(&[1f32])], out.into()));
    assert_eq!(message, "negative: out: a result of float32 cannot be cast to int64");
    refusal([0f64], |out| apply(NEGATIVE, &[vector(&[Complex::new(1f32, 0.0)])], out.into()));
    refusal([false], |out| apply(NEGATIVE, &[vector(&[1u8])], out.into()));
}

#[test]
fn an_error_holds_a_shape_of_any_rank_whole() {
    fn negate(data: Tensor) -> Result<Shape, Box<Error>> {
        Ok(apply(NEGATIVE, &[data.into()], (&mut [0f32; 7]).into())?)
    }
    let shapes: [&[usize]; 5] =
        [&[], &[2, 0, 300, 5], &[1, 127, 128, 0, 1 << 20], &[3; 16], &[usize::MAX; 16]];
    for shape in shapes {
        let error = negate(Tensor::strided(&[0f32], 0, shape, &[0; 16][..shape.len()])).unwrap_err();
        let named: Shape = match error.problem {
            Problem::ShapeMismatch { result, .. } | Problem::TooLarge(result) => result,
            _ => panic!("{error}"),
        };
        assert_eq!(*named, *shape);
    }
}
