//! Graphs from Rust: building, differentiating and running.

use std::num::NonZero;

use stegun::complex::Complex;
use stegun::graph::functions::{erf, exp, greater, log, select};
use stegun::graph::{
    EvaluateError, Expr, GraphError, Inputs, Reduction, grad, gradients, input, value_and_grad,
};
use stegun::tracing::{Builder, Number, Operand, ValueType};

fn values(inputs: &Inputs, output: &Expr) -> Vec<f64> {
    inputs.evaluate(std::slice::from_ref(output)).unwrap()[0].as_slice().unwrap().to_vec()
}

#[test]
fn a_fused_formula_has_the_bits_of_its_parts_on_any_number_of_threads() {
    let data: Vec<f64> = (0..300_001).map(|index| f64::from(index * 37 % 1001) / 200.0 - 2.0).collect();
    let x = input::<f64>("x", &[data.len()]).unwrap();
    let y = select(greater(&x, 2.0), erf(&x * 0.3 + 1.0), 1.0 - &x / 3.0);
    let part = |&x: &f64| if x > 2.0 { stegun::erf(x * 0.3 + 1.0) } else { 1.0 - x / 3.0 };
    let inputs = Inputs::new().with(&x, &data).unwrap();
    let sums = [1, 3].map(|threads| {
        stegun::set_num_threads(NonZero::new(threads).unwrap());
        assert_eq!(values(&inputs, &y), data.iter().map(part).collect::<Vec<_>>());
        values(&inputs, &y.sum().unwrap())
    });
    assert_eq!(sums[0], sums[1]);
}

#[test]
fn gradients_sum_over_broadcast_axes() {
    let (row, column) = (input::<f64>("row", &[3]).unwrap(), Expr::constant(&[1.0, 10.0], &[2, 1]).unwrap());
    let largest = (&row * &row * column).reduce(Reduction::Max, &[1], false).unwrap();
    let (value, slope) = value_and_grad(|largest| largest * 2.0, &largest).unwrap();
    let inputs = Inputs::new().with(&row, &[1.0, -3.0, 2.0]).unwrap();
    assert_eq!((values(&inputs, &value), values(&inputs, &slope)), (vec![18.0, 180.0], vec![2.0, 2.0]));
    assert_eq!(values(&inputs, &gradients(&[value], &[row]).unwrap()[0]), [0.0, -132.0, 0.0]);
}

#[test]
fn gradients_nest_and_ignore_the_unpicked_branch() {
    let x = input::<f64>("x", &[2]).unwrap();
    let function = |x: &Expr| select(greater(x, 0.0), log(x), exp(x));
    let second = grad(|x| grad(function, x).unwrap(), &x).unwrap();
    assert_eq!(values(&Inputs::new().with(&x, &[0.0, 2.0]).unwrap(), &second), [1.0, -0.25]);
}

#[test]
fn a_long_chain_needs_no_stack() {
    let x = input::<f64>("x", &[]).unwrap();
    let y = (0..100_000).fold(x.clone(), |y, _| y + &x);
    let slope = gradients(std::slice::from_ref(&y), std::slice::from_ref(&x)).unwrap().remove(0);
    let inputs = Inputs::new().with(&x, &[2.0]).unwrap();
    assert_eq!((values(&inputs, &y), values(&inputs, &slope)), (vec![200_002.0], vec![100_001.0]));
}

#[test]
fn bad_data_is_refused() {
    let x = input::<f64>("x", &[2]).unwrap();
    assert!(matches!(Inputs::new().with(&x, &[1.0f32, 2.0]), Err(EvaluateError::Mismatch { .. })));
    assert_eq!(Inputs::new().evaluate(&[exp(&x)]).unwrap_err(), EvaluateError::Missing("x".into()));
    assert!(Expr::constant(&[1, 2, 3], &[2, 2]).is_err());
}

#[test]
fn a_name_stays_text() {
    let mut builder = Builder::new();
    let x = builder.input("a\"]; b [\n", ValueType::clear(Number::Float { bits: 32 }, &[])).unwrap();
    let graph = builder.finish(&[x]).unwrap();
    assert_eq!(graph.to_string().lines().count(), 2);
    assert!(graph.to_dot().contains(r#"label="%0 = a\\\"]; b [\\n\nClearScalar<Float<32 bits>>""#));
}

#[test]
fn a_wide_graph_is_built_but_not_run() {
    let mut builder = Builder::new();
    let x = builder
        .input("x", ValueType::encrypted(Number::Integer { bits: 64, is_signed: false }, &[]))
        .unwrap();
    let y = builder.apply("add", &[(&x).into(), Operand::Integer(-1)]).unwrap();
    let graph = builder.finish(&[y]).unwrap();
    assert_eq!(graph.nodes()[2].value_type.to_string(), "EncryptedScalar<Integer<signed, 65 bits>>");
    let refusal = Inputs::new().with(&x, &[1u64]).unwrap().run(&graph);
    assert!(matches!(refusal, Err(EvaluateError::Graph(GraphError::TooWide(..)))));
}

fn only<T: stegun::Element>(node: &Expr) -> Vec<T> {
    Inputs::new().evaluate(std::slice::from_ref(node)).unwrap()[0].as_slice().expect("its dtype").to_vec()
}

#[test]
fn a_number_that_integers_cannot_hold_promotes_them() {
    let (n, byte) = (Expr::constant(&[3, -1], &[2]).unwrap(), Expr::constant(&[200u8], &[1]).unwrap());
    assert_eq!(only::<f64>(&(&n * 0.5)), [1.5, -0.5]);
    assert_eq!(only::<f64>(&(&n / 2)), [1.5, -0.5]);
    assert_eq!(only::<i32>(&(2 * &n + 1.0)), [7, -1]);
    assert_eq!(only::<bool>(&n.less(3.5)), [true, true]);
    assert_eq!(only::<bool>(&n.equal(f64::NAN)), [false, false]);
    assert_eq!(only::<f64>(&n.clamp(&n - 1, 2.5)), [2.5, -1.0]);
    assert_eq!(only::<f64>(&(n.greater(0) + 1)), [2.0, 1.0]);
    assert_eq!(only::<f64>(&select(n.greater(0), &n, 0.5)), [3.0, 0.5]);
    assert_eq!([byte.less(256), byte.greater(-1)].map(|it| only::<bool>(&it)), [[true]; 2]);
    assert_eq!(only::<u8>(&byte.maximum(255)), [255]);
    assert_eq!(only::<bool>(&Expr::integer(i64::MAX, stegun::DType::I64).less(1e19)), [true]);
}

#[test]
#[should_panic(expected = "bitwise_and is not defined for float64")]
fn an_op_of_integers_refuses_such_a_number() {
    _ = Expr::constant(&[3], &[]).unwrap().bitwise_and(1.5);
}

#[test]
fn a_complex_number_lifts_nodes_but_does_not_widen_them() {
    let (x, z) = (Expr::constant(&[2f32], &[1]).unwrap(), Complex::new(0.0, 1.0));
    assert_eq!(only::<Complex<f32>>(&(z * &x + 1)), [Complex::new(1.0, 2.0)]);
    assert_eq!(only::<Complex<f32>>(&x.kv(z)), [stegun::complex::kv(2.0, Complex::i())]);
    assert_eq!(only::<Complex<f64>>(&(x.cast(stegun::DType::I8) * z)), [2.0 * z]);
}

#[test]
fn means_and_sums_of_exponentials() {
    let x = Expr::constant(&[1000.0, 1000.0, 0.0, -50.0], &[2, 2]).unwrap();
    let tiny = stegun::exp(-50.0);
    assert_eq!(only::<f64>(&x.logsumexp(&[1], false).unwrap()), [1000.0 + std::f64::consts::LN_2, tiny]);
    assert_eq!(only::<f64>(&x.softmax(&[1]).unwrap()), [0.5, 0.5, 1.0, tiny]);
    assert_eq!(only::<f64>(&x.log_softmax(&[1]).unwrap())[2..], [-tiny, -50.0]);
    let third = Expr::constant(&[0.0, 0.0, 1.0, 0.0], &[2, 2]).unwrap();
    let slope = grad(|x| x.log_softmax(&[1]).unwrap() * third, &x).unwrap();
    assert_eq!(only::<f64>(&slope), [0.0, 0.0, tiny, -tiny]);
    assert_eq!(x.logsumexp(&[0], true).unwrap().shape(), [1, 2]);

    let (counts, none) =
        (Expr::constant(&[255u8, 254], &[2]).unwrap(), Expr::constant(&[0f32; 0], &[0]).unwrap());
    assert_eq!(only::<f64>(&counts.mean().unwrap()), [254.5]);
    assert_eq!(only::<f64>(&x.mean_along(&[0], false).unwrap()), [500.0, 475.0]);
    assert_eq!(only::<f32>(&none.logsumexp(&[0], false).unwrap()), [f32::NEG_INFINITY]);
    assert!(only::<f32>(&none.mean().unwrap())[0].is_nan());
    assert!(matches!(x.mean_along(&[2], false), Err(GraphError::Axis { .. })));
}
