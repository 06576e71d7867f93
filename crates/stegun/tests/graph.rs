//! Graphs from Rust: building, differentiating and running.

use std::num::NonZero;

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
