//! Out kernels of several results.

use stegun_ops::out::{self, Arg, Out, Tensor, apply, apply_joint};
use stegun_ops::{DType, MAX_PARAMS, joint_ops, ops};

#[test]
fn each_output_gets_its_part_in_its_own_layout_and_dtype() {
    let values: Vec<f64> = (0..700).map(|index| f64::from(index) / 300.0 - 0.2).collect();
    let (column, row) = (Tensor::new(&values, &[700, 1]), Tensor::new(&values[200..], &[3]));
    for op in joint_ops() {
        let args = &[column.into(), row.into(), row.into(), row.into()] as &[Arg; MAX_PARAMS];
        let args = &args[..op.params.len()];
        let shape = [700, if args.len() > 1 { 3 } else { 1 }];
        let (mut transposed, mut narrow) = (vec![0f64; 2100], [0f32; 2100]);
        let mut grown = vec![Vec::<f64>::new(); op.parts.len() - 2];
        let mut outs = vec![Out::strided(&mut transposed, 0, &shape, &[1, 700]), Out::bounded(&mut narrow)];
        outs.extend(grown.iter_mut().map(Out::growable));
        assert_eq!(*apply_joint(op, args, &mut outs).unwrap(), shape);

        for (index, part) in op.parts.iter().enumerate() {
            let mut expected = Vec::<f64>::new();
            apply(part, args, Out::growable(&mut expected)).unwrap();
            for (at, &want) in expected.iter().enumerate() {
                let (got, want) = match index {
                    0 => (transposed[at / shape[1] + at % shape[1] * 700], want),
                    1 => (narrow[at].into(), (want as f32).into()),
                    _ => (grown[index - 2][at], want),
                };
                assert!(got == want || got.is_nan() && want.is_nan(), "{} at {at}", part.name);
            }
        }
    }
}

#[test]
fn the_first_output_may_be_an_input() {
    let (mut values, mut remainder) = ([7i32; 600], [0i32; 600]);
    out::divmod(Arg::Out, 2, &mut values, &mut remainder).unwrap();
    assert_eq!((values, remainder), ([3; 600], [1; 600]));
}

#[test]
fn a_refusal_names_the_part_and_changes_no_output() {
    let (mut grown, mut short, mut whole) = (vec![9f32], [9f32; 1], [9i8; 2]);
    let error = out::divmod(&[7f32, 8.0], 2, Out::growable(&mut grown), &mut short).unwrap_err();
    assert_eq!(error.to_string(), "divmod: remainder: its shape is [1], but the result's is [2]");
    let error = out::divmod(&[7f32, 8.0], 2, Out::growable(&mut grown), &mut whole).unwrap_err();
    assert_eq!(error.to_string(), "divmod: remainder: a result of float32 cannot be cast to int8");
    let error = apply_joint(&ops::divmod::OP, &[7.into(), 2.into()], &mut [(&mut short).into()]).unwrap_err();
    assert_eq!(error.to_string(), "divmod: outs: 1 given, but the op takes 2");
    assert!(apply(&ops::divmod::OP, &[(&[7f32]).into(), 2.into()], (&mut short).into()).is_err());
    assert_eq!((grown, short, whole), (vec![9.0], [9.0], [9; 2]));
}

#[test]
fn outputs_may_interleave_but_not_overlap() {
    let mut memory = [0i32; 4];
    let data = memory.as_mut_ptr();
    // SAFETY: both elements lie within `memory`.
    let at =
        |first, strides| unsafe { Out::from_raw(data.add(first).cast(), DType::I32, &[2], Some(strides)) };
    for second in [0, 1] {
        let error = out::divmod(&[7, 8], 2, at(0, &[1]), at(second, &[1])).unwrap_err();
        assert_eq!(error.to_string(), "divmod: remainder: it overlaps another output");
    }
    out::divmod(&[7, 8], 2, at(0, &[2]), at(1, &[2])).unwrap();
    assert_eq!(memory, [3, 1, 4, 0]);
}
