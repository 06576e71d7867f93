//! Loops that need several parts of one op call its joint kernel, and get the same bits.

mod common;

use common::{Random, plan, run};
use stegun::DType;
use stegun::graph::Expr;
use stegun::graph::functions::{less, select};
use stegun_graph::plan::Target;

/// Checks that a plan with joints has the bits of one without, and gives the number of parts in them.
fn joined_parts(outputs: &[Expr]) -> usize {
    let outputs: Vec<_> = outputs.iter().map(|output| output.cast(DType::F64)).collect();
    let [joint, apart] = [Target::Cpu, Target::Gpu].map(|target| plan(&outputs, target));
    assert!(apart.0.stages.iter().all(|stage| stage.joints.is_empty()));
    let bits = |results: Vec<Vec<f64>>| results.concat().into_iter().map(f64::to_bits).collect::<Vec<_>>();
    assert!(bits(run(&joint)) == bits(run(&apart)));
    joint.0.stages.iter().flat_map(|stage| &stage.joints).flat_map(|joint| &joint.parts).flatten().count()
}

#[test]
fn any_parts_in_any_branches_have_their_own_bits() {
    let (random, mut checked) = (&mut Random(1), 0);
    for (op, dtype) in stegun_ops::joint_ops().flat_map(|op| [(op, DType::F32), (op, DType::F64)]) {
        if (op.joint_kernel)(dtype).is_none() {
            continue;
        }
        for _ in 0..40 {
            let len = [1, 17, 2100][random.below(3)];
            let mut operand = |_| match random.below(6) {
                0 => random.array(&[]).broadcast_to(&[len]).unwrap().cast(dtype),
                _ => random.array(&[len]).cast(dtype),
            };
            let operands: Vec<_> = op.params.iter().map(&mut operand).collect();
            let (chance, first) = (random.array(&[len]), random.below(op.parts.len()));
            // No lanes, a few, most, and all.
            let masks = [0.0, 0.3, 0.8, 1.0].map(|limit| less(&chance, limit));
            let (shared, needed) = (random.below(5), 2 + random.below(op.parts.len() - 1));
            let part = |index: usize| {
                let value =
                    Expr::apply(op.parts[(first + index) % op.parts.len()], operands.clone()).unwrap();
                let masks = [random.below(8), shared].into_iter().filter_map(|mask| masks.get(mask));
                masks.fold(value, |value, mask| select(mask, value, -1.0))
            };
            assert_eq!(joined_parts(&(0..needed).map(part).collect::<Vec<_>>()), needed, "{}", op.name);
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn a_value_shares_a_kernel_with_its_partials_and_with_nothing_else() {
    use stegun::graph::functions::gammainc;
    let [a, x] = [1, 2].map(|seed| Random(seed).array(&[50]));
    let value = gammainc(&a, &x);
    let slopes = stegun::graph::gradients(std::slice::from_ref(&value), &[a.clone(), x.clone()]).unwrap();
    assert_eq!(joined_parts(&[value, slopes[0].clone(), slopes[1].clone()]), 3);
    assert_eq!(joined_parts(&[gammainc(&x, &a), slopes[0].clone()]), 0);
}
