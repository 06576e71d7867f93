//! Views, scatters and updates, which plans rewrite and do in place, against arrays that are copied at each step.

mod common;

use common::{Random, all_values, assert_close, dot, layout, plan, run};
use stegun::DType;
use stegun::graph::functions::{exp, sin};
use stegun::graph::{Expr, Layout, Reduction, input};
use stegun_graph::plan::{Target, prepare};
use stegun_graph::{c_strides, jvp, pull_back};

/// A node, and the elements that it should have.
#[derive(Clone)]
struct Array(Expr, Vec<f64>);

fn positions(shape: &[usize], layout: &Layout) -> Vec<usize> {
    let along = |starts: Vec<isize>, (&extent, &stride): (&usize, &isize)| {
        starts
            .iter()
            .flat_map(|start| (0..extent as isize).map(move |index| start + index * stride))
            .collect()
    };
    shape.iter().zip(&layout.strides).fold(vec![layout.offset], along).iter().map(|&at| at as usize).collect()
}

/// Any slice, index, flip or transpose, perhaps after a reshape.
fn window(of: &[usize], random: &mut Random) -> (Vec<usize>, Layout) {
    let size: usize = of.iter().product();
    let rows = 1 + random.below(3);
    let of = if random.below(4) == 0 && size.is_multiple_of(rows) { &[rows, size / rows] } else { of };
    let (mut axes, mut offset) = (Vec::new(), 0);
    for (&extent, stride) in of.iter().zip(c_strides(of, 1)) {
        let (start, step) = (random.below(extent.max(1)), 1 + random.below(2));
        let (start, kept) = match random.below(8) {
            _ if extent == 0 => (0, Some((0, 1))),
            0..3 => (start, None),
            3 => (start, Some((1 + random.below((extent - start).div_ceil(step)), step as isize))),
            4 => (extent - 1, Some((extent, -1))),
            5 if random.below(20) == 0 => (0, Some((0, 1))),
            _ => (0, Some((extent, 1))),
        };
        offset += start as isize * stride;
        if let Some((extent, step)) = kept {
            axes.insert(random.below(axes.len() + 1), (extent, step * stride));
        }
    }
    (
        axes.iter().map(|axis| axis.0).collect(),
        Layout { offset, strides: axes.iter().map(|axis| axis.1).collect() },
    )
}

impl Array {
    fn view(&self, shape: &[usize], layout: Layout) -> Array {
        let elements = positions(shape, &layout).iter().map(|&at| self.1[at]).collect();
        Array(self.0.view(shape, layout).unwrap(), elements)
    }

    fn broadcast(&self, shape: &[usize]) -> Option<Array> {
        let (node, own) = (self.0.broadcast_to(shape).ok()?, self.0.shape());
        let mut strides = vec![0; shape.len() - own.len()];
        strides
            .extend(own.iter().zip(c_strides(own, 1)).map(|(&extent, it)| if extent == 1 { 0 } else { it }));
        Some(Array(node, positions(shape, &layout(0, &strides)).iter().map(|&at| self.1[at]).collect()))
    }

    fn sum(&self) -> Array {
        Array(self.0.sum().unwrap(), vec![self.1.iter().sum()])
    }
}

/// One more array. Most steps work on the newest of the first shape, as a loop would.
fn step(arrays: &[Array], random: &mut Random) -> Array {
    let newest = arrays.iter().rfind(|it| it.0.shape() == arrays[0].0.shape()).unwrap();
    let a = if random.below(3) > 0 {
        newest
    } else {
        &arrays[arrays.len() - 1 - random.below(arrays.len().min(5))]
    };
    let (shape, layout) = window(a.0.shape(), random);
    let skipped = random.below(3);
    let fitting = |shape: &[usize]| {
        let fits = arrays.iter().rev().skip(skipped).find_map(|it| Some((it, it.broadcast(shape)?)));
        fits.map(|(it, wide)| (it.0.clone(), wide))
            .unwrap_or_else(|| (a.sum().0, a.sum().broadcast(shape).unwrap()))
    };
    match random.below(12) {
        0..4 => a.view(&shape, layout),
        kind @ 4..9 => {
            let value = fitting(&shape).1;
            let (node, mut elements) = match kind {
                4 => (value.0.scatter(a.0.shape(), layout.clone()), vec![0.0; a.1.len()]),
                _ => (a.0.update(layout.clone(), &value.0), a.1.clone()),
            };
            positions(&shape, &layout).iter().zip(value.1).for_each(|(&at, value)| elements[at] = value);
            Array(node.unwrap(), elements)
        }
        9 => {
            let last = &arrays[arrays.len() - 1];
            Array(sin(&last.0), last.1.iter().map(|x| x.sin()).collect())
        }
        _ => {
            let (narrow, wide) = fitting(a.0.shape());
            Array(&a.0 * 0.5 - narrow, a.1.iter().zip(wide.1).map(|(a, b)| a * 0.5 - b).collect())
        }
    }
}

#[test]
fn random_programs_have_the_right_values_and_derivatives() {
    let random = &mut Random(1);
    for case in 0..3000 {
        let shape: &[usize] =
            if case % 100 == 99 { &[3, 2100] } else { [&[6][..], &[3, 4], &[2, 3, 4], &[]][case % 4] };
        let inputs = [shape, &shape[shape.len().min(1)..], &[]].map(|shape| random.array(shape));
        let mut arrays: Vec<_> =
            inputs.iter().cloned().zip(all_values(&inputs)).map(|(x, data)| Array(x, data)).collect();
        let is_long = case % 100 == 50;
        for _ in 0..if is_long { 1500 } else { 2 + random.below(25) } {
            arrays.push(step(&arrays, random));
        }
        let mut picked = vec![arrays[arrays.len() - 1].clone()];
        picked.extend(
            (0..if is_long { 300 } else { random.below(4) })
                .map(|_| arrays[random.below(arrays.len())].clone()),
        );
        let outputs: Vec<_> = picked.iter().map(|it| it.0.clone()).collect();
        for target in [Target::Cpu, Target::Gpu] {
            for (result, expected) in run(&plan(&outputs, target)).iter().zip(&picked) {
                assert_close(result, &expected.1, 1e-9);
            }
        }
        if !is_long {
            let mut seeds =
                |nodes: &[Expr]| nodes.iter().map(|it| random.array(it.shape())).collect::<Vec<_>>();
            let (tangents, cotangents) = (seeds(&inputs), seeds(&outputs));
            let pushed = dot(&jvp(&outputs, &inputs, &tangents).unwrap(), &cotangents);
            assert_close(
                &[dot(&pull_back(&outputs, &cotangents, &inputs).unwrap(), &tangents)],
                &[pushed],
                1e-9,
            );
        }
    }
}

#[test]
fn views_read_an_input_of_any_strides() {
    let random = &mut Random(2);
    for _ in 0..500 {
        let (memory, strides) =
            (random.numbers(24), [[1, 2, 6], [4, 8, 1], [0, 4, 1], [12, 1, 3]][random.below(4)]);
        let x = Array(
            Expr::constant(&memory, &[2, 3, 4]).unwrap(),
            positions(&[2, 3, 4], &layout(0, &strides)).iter().map(|&at| memory[at]).collect(),
        );
        let views =
            [(); 2].map(|()| window(&[2, 3, 4], random)).map(|(shape, layout)| x.view(&shape, layout));
        let in_bytes = |_: &Expr| strides.iter().map(|stride| 8 * stride).collect();
        let prepared = prepare(&views.each_ref().map(|it| it.0.clone()), in_bytes, &[], Target::Cpu).unwrap();
        assert_eq!(run(&prepared), views.map(|it| it.1));
    }
}

#[test]
fn a_transposed_grid_is_summed_without_being_stored() {
    let (a, b) = (input::<f64>("a", &[300]).unwrap(), input::<f32>("b", &[200]).unwrap());
    let grid = exp(a.reshape(&[300, 1]).unwrap() - b.cast(DType::F64));
    let sums =
        grid.view(&[200, 300], layout(0, &[1, 200])).unwrap().reduce(Reduction::Sum, &[1], false).unwrap();
    assert!(plan(&[sums], Target::Cpu).0.buffers.iter().all(|buffer| buffer.value_type.size() <= 300));
}
