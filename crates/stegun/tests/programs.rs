//! Programs: capturing them, building them again, and sending them as bytes.

mod common;

use common::{Random, all_values, layout, plan, run, values};
use stegun::DType;
use stegun::graph::functions::{erf, exp};
use stegun::graph::{Expr, GraphError, Reduction, gradients};
use stegun_graph::Program;
use stegun_graph::plan::{Target, is_native};

/// Uses views, updates, casts, markers and a reduction.
fn model(x: &Expr, scale: f64) -> Expr {
    let tail = x.view(&[2, 2], layout(1, &[3, 1])).unwrap();
    let patched = x.variable().update(layout(0, &[3, 1]), &erf(&tail * scale)).unwrap();
    let spread = tail.cast(DType::F32).cast(DType::F64).scatter(&[2, 3], layout(0, &[1, 2])).unwrap();
    let peak = x.reduce(Reduction::Max, &[1], true).unwrap().detached();
    exp(patched - peak.broadcast_to(&[2, 3]).unwrap()) + spread + 1.0
}

#[test]
fn a_program_holds_no_arrays_and_no_values_of_scalars() {
    let random = &mut Random(1);
    let program = |x: &Expr, scale| Program::capture(&[model(x, scale)], &[]).0;
    let first = program(&random.array(&[2, 3]), 2.0);
    assert_eq!(first, program(&random.array(&[2, 3]), 1.0));
    assert_ne!(first, program(&random.array(&[2, 3]).cast(DType::F32).cast(DType::F64), 2.0));
}

#[test]
fn cuts_come_first_and_hide_what_is_behind_them() {
    let random = &mut Random(2);
    let [hidden, unused, other, replacement] = [(); 4].map(|()| random.array(&[3]));
    let cut = exp(&hidden);
    let (program, arguments) =
        Program::capture(&[&other * cut.detached() * &cut], &[unused.clone(), cut.clone()]);
    assert_eq!(
        arguments.inputs.iter().map(Expr::id).collect::<Vec<_>>(),
        [unused.id(), cut.id(), other.id()]
    );

    let rebuilt = program.instantiate(&[unused, replacement.clone(), other.clone()], &[]).unwrap();
    let slope = gradients(&rebuilt, std::slice::from_ref(&replacement)).unwrap();
    assert_eq!(values(&slope[0]), values(&(other * replacement)));
}

#[test]
fn only_element_wise_steps_take_other_shapes() {
    let random = &mut Random(3);
    let (x, block) = (random.array(&[2, 3]), random.array(&[5, 1, 2]));
    let formula = |x: &Expr| erf(x * 2.0) + Expr::scalar(1.0, DType::F64).broadcast_to(x.shape()).unwrap();
    let (program, arguments) = Program::capture(&[formula(&x)], &[]);
    assert!(program.is_elementwise());
    let rebuilt = program.instantiate(std::slice::from_ref(&block), &arguments.scalars).unwrap();
    assert_eq!((rebuilt[0].shape(), values(&rebuilt[0])), (block.shape(), values(&formula(&block))));
    assert!(program.instantiate(&[x.cast(DType::F32)], &arguments.scalars).is_err());
    assert!(program.instantiate(std::slice::from_ref(&x), &[]).is_err());

    let (program, arguments) = Program::capture(&[model(&x, 2.0)], &[]);
    let refusal = program.instantiate(&[random.array(&[3, 3])], &arguments.scalars);
    assert!(!program.is_elementwise() && matches!(refusal, Err(GraphError::Arguments(_))));
}

#[test]
fn bytes_give_the_program_back_and_damage_is_harmless() {
    let random = &mut Random(4);
    let outputs = [model(&random.array(&[2, 3]), 2.0)];
    let (program, arguments) = Program::capture(&outputs, &[]);
    let bytes = program.to_bytes(&arguments.scalars);
    let (decoded, scalars) = Program::from_bytes(&bytes).unwrap();
    assert_eq!(decoded, program);
    assert_eq!(all_values(&decoded.instantiate(&arguments.inputs, &scalars).unwrap()), all_values(&outputs));

    assert!((0..bytes.len()).all(|len| Program::from_bytes(&bytes[..len]).is_err()));
    assert!(Program::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    let mut runs = 0;
    for _ in 0..20_000 {
        let mut damaged = bytes.clone();
        damaged[random.below(bytes.len())] = random.next() as u8 >> random.below(8);
        let Ok((program, scalars)) = Program::from_bytes(&damaged) else { continue };
        assert_eq!(damaged[..4], bytes[..4]);
        let Ok(outputs) = program.instantiate(&arguments.inputs, &scalars) else { continue };
        let planned = plan(&[outputs[0].cast(DType::F64)], Target::Cpu);
        if planned.0.stages.iter().all(|it| it.call.as_ref().is_none_or(|call| is_native(&call.primitive))) {
            runs += run(&planned).len();
        }
    }
    assert!(runs > 100);
}
