//! Outputs with their axes in a given order in memory.

mod common;

use common::{Random, all_values, layout, run};
use stegun::graph::functions::exp;
use stegun::graph::{Expr, Reduction};
use stegun_graph::c_strides;
use stegun_graph::plan::{OutputOrder, Target, prepare};

fn row_major(input: &Expr) -> stegun_graph::Strides {
    c_strides(input.shape(), 8)
}

#[test]
fn every_kind_of_output_takes_every_order() {
    let random = &mut Random(1);
    let (x, wide) = (random.array(&[2, 3, 4]), random.array(&[2, 900, 3, 4]));
    let (y, row) = (exp(&x), random.array(&[4]));
    let outputs = [
        x.clone(),
        y.clone(),
        y.clone(),
        y.view(&[2, 3, 4], layout(23, &[-1, -2, -6])).unwrap(),
        row.broadcast_to(&[2, 3, 4]).unwrap(),
        row.scatter(&[2, 3, 4], layout(1, &[5])).unwrap(),
        y.update(layout(1, &[5]), &row).unwrap(),
        wide.reduce(Reduction::Max, &[1], false).unwrap(),
        random.array(&[2, 3, 1]) * &row,
    ];
    let expected = all_values(&outputs);
    let permutations = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    for _ in 0..50 {
        let asked = outputs.each_ref().map(|_| permutations[random.below(6)]);
        let orders = asked.map(|axes| OutputOrder::Axes(axes[..].into()));
        let prepared = prepare(&outputs, row_major, &orders, Target::Cpu).unwrap();
        let (results, plan) = (run(&prepared), prepared.0);
        for (((result, expected), axes), buffer) in
            results.iter().zip(&expected).zip(asked).zip(plan.output_buffers())
        {
            let ([_, b, c], mut strides) = (axes.map(|axis| axis + 2), [0; 3]);
            (strides[axes[0]], strides[axes[1]], strides[axes[2]]) = (b * c, c, 1);
            assert_eq!(buffer.strides[..], strides.map(|stride| 8 * stride as isize));
            let at =
                |index: usize| index / 12 * strides[0] + index / 4 % 3 * strides[1] + index % 4 * strides[2];
            assert_eq!(&(0..24).map(|index| result[at(index)]).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn an_order_is_a_permutation() {
    let outputs = [Random(2).array(&[2, 3])];
    for axes in [&[0][..], &[0, 0], &[0, 2], &[0, 1, 2]] {
        assert!(prepare(&outputs, row_major, &[OutputOrder::Axes(axes.into())], Target::Cpu).is_err());
    }
}
