//! Loops over elements take linear work and memory, and so do their derivatives.

mod common;

use std::slice::from_ref;

use common::{Random, assert_close, dot, layout, plan, run, values};
use stegun::DType;
use stegun::graph::functions::sin;
use stegun::graph::{Expr, gradients};
use stegun_graph::jvp;
use stegun_graph::plan::{Plan, Target};

const WIDTH: usize = 4;

fn at(x: &Expr, index: usize) -> Expr {
    x.view(&[], layout(index, &[])).unwrap()
}

fn put(x: Expr, index: usize, value: Expr) -> Expr {
    x.update(layout(index, &[]), &value).unwrap()
}

fn zeros(x: &Expr) -> Expr {
    Expr::scalar(0.0, DType::F64).broadcast_to(x.shape()).unwrap()
}

fn squares(x: &Expr) -> Expr {
    (0..x.size()).fold(at(x, 0), |total, index| total + at(x, index) * at(x, index))
}

fn recurrence(x: &Expr) -> Expr {
    (1..x.size()).fold(zeros(x), |v, t| put(v.clone(), t, sin(at(&v, t - 1) * 0.5 + at(x, t))))
}

/// It reads what it wrote long before, and what it is about to overwrite.
fn in_place(x: &Expr) -> Expr {
    let step = |(v, total): (Expr, Expr), t| {
        let new = sin(at(&v, t / 2) * 0.5 + at(&v, t));
        (put(v.clone(), t, new), total + at(&v, t * 7 % x.size()) * at(&v, t))
    };
    let (v, total) = (1..x.size()).fold((x.clone(), at(x, 0)), step);
    v + total / x.size() as f64
}

/// Each step reads `WIDTH` elements that are `stride` apart, and writes as many `step` further on.
fn lines(x: &Expr, step: usize, stride: usize) -> Expr {
    let line = |t: usize| layout(t * step, &[stride as isize]);
    (1..x.size() / WIDTH).fold(x * 2.0, |v, t| {
        let [last, own] = [t - 1, t].map(|t| v.view(&[WIDTH], line(t)).unwrap());
        v.update(line(t), &sin(last.sum().unwrap() * 0.1 + own)).unwrap()
    })
}

fn elements_of_slices(x: &Expr) -> Expr {
    let reversed = |v: &Expr| v.view(&[x.size()], layout(x.size() - 1, &[-1])).unwrap();
    (1..x.size()).fold(x.clone(), |v, t| put(v.clone(), t, sin(at(&reversed(&v), t)) * 0.5))
}

const LOOPS: &[fn(&Expr) -> Expr] = &[
    squares,
    recurrence,
    in_place,
    elements_of_slices,
    |x| lines(x, WIDTH, 1),
    |x| lines(x, 1, x.size() / WIDTH),
    |x| lines(x, 2, 1),
];

fn slope(y: &Expr, x: &Expr) -> Expr {
    gradients(&[y * y], from_ref(x)).unwrap().remove(0)
}

/// The elements that a plan computes, and those of all its buffers.
fn cost(plan: &Plan) -> usize {
    let work =
        plan.stages.iter().map(|stage| stage.shape.iter().product::<usize>() * stage.instructions.len());
    work.chain(plan.buffers.iter().map(|buffer| buffer.value_type.size())).sum()
}

#[test]
fn plans_grow_as_their_loops_do() {
    for (index, function) in LOOPS.iter().enumerate() {
        let costs = [400, 1600].map(|len| {
            let x = Random(1).array(&[len]);
            let y = function(&x);
            let (first, pushed) =
                (slope(&y, &x), jvp(from_ref(&y), from_ref(&x), from_ref(&x)).unwrap().remove(0));
            [slope(&first, &x), first, pushed.unwrap(), y].map(|output| {
                let [cpu, gpu] = [Target::Cpu, Target::Gpu].map(|target| plan(from_ref(&output), target));
                assert!(gpu.0.stages.iter().all(|stage| stage.loads.len() + stage.stores.len() < 600));
                assert_close(&run(&gpu)[0], &run(&cpu)[0], 1e-12);
                cost(&cpu.0).max(cost(&gpu.0))
            })
        });
        assert!(
            costs[0].iter().zip(costs[1]).all(|(small, large)| large < 5 * small),
            "loop {index}: {costs:?}"
        );
    }
}

#[test]
fn their_derivatives_agree_with_differences() {
    let random = &mut Random(2);
    for function in LOOPS {
        let (x, tangent) = (random.array(&[40]), random.array(&[40]));
        let first = |x: &Expr| slope(&function(x), x);
        for function in [function as &dyn Fn(&Expr) -> Expr, &first] {
            let total = |step: f64| {
                let y = function(&(&x + &tangent * step));
                values(&(&y * &y).sum().unwrap())[0]
            };
            let slope = dot(&[Some(slope(&function(&x), &x))], from_ref(&tangent));
            assert_close(&[slope], &[(total(1e-6) - total(-1e-6)) / 2e-6], 1e-6);
        }
    }
}

#[test]
fn a_hundred_thousand_steps_are_differentiated() {
    let x = Random(3).array(&[100_000]);
    let (data, mut v) = (values(&x), vec![0.0; x.size()]);
    (1..v.len()).for_each(|t| v[t] = (v[t - 1] * 0.5 + data[t]).sin());
    let (mut expected, mut carried) = (vec![0.0; v.len()], 0.0);
    for t in (1..v.len()).rev() {
        expected[t] = (2.0 * v[t] + carried) * (v[t - 1] * 0.5 + data[t]).cos();
        carried = 0.5 * expected[t];
    }
    assert_close(&values(&slope(&recurrence(&x), &x)), &expected, 1e-12);
}
