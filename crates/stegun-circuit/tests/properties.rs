//! Seeded properties of schedules and of the byte form, on random circuits.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stegun_circuit::schedule::{Combination, Limits, Schedule};
use stegun_circuit::{Circuit, Draft, Step, Table};

const LENGTH: usize = 12;
const SAMPLES: usize = 3;

/// A kind of step, two operands, and some numbers for it.
type Choice = (u8, usize, usize, Vec<i64>);

/// The elements of two encrypted arguments and a clear one, in each sample; and the steps.
fn programs() -> impl Strategy<Value = (Vec<Vec<i64>>, Vec<Choice>)> {
    let choice = (0..7u8, any::<usize>(), any::<usize>(), vec(-3..4i64, LENGTH * LENGTH));
    (vec(vec(-1..2i64, LENGTH * SAMPLES), 3), vec(choice, 1..12))
}

/// A step is left out if its range is over `bits`, though the partial sums of the others may be far wider.
fn circuit(arguments: &[Vec<i64>], choices: &[Choice], bits: u32) -> Circuit {
    let mut draft = Draft::new(SAMPLES);
    let mut nodes: Vec<_> =
        (0..3).map(|at| draft.input("x", &[LENGTH], at < 2, arguments[at].clone()).unwrap()).collect();
    for (kind, a, b, numbers) in choices {
        let (a, b, few) = (nodes[a % nodes.len()], nodes[b % nodes.len()], &numbers[..LENGTH]);
        let range = draft.node(a).range;
        let (step, operands) = match kind {
            0 => (Step::Add, vec![a, b]),
            1 => (Step::Sub, vec![a, b]),
            2 => (Step::Mul, vec![a, 2]),
            3 => (Step::Mul, vec![draft.push(Step::Constant(few.into()), &[], &[LENGTH]).unwrap(), a]),
            4 => {
                (Step::Dot, vec![a, draft.push(Step::Constant(numbers.clone()), &[], &[LENGTH; 2]).unwrap()])
            }
            5 => (Step::View(few.iter().map(|it| (3 * it + 10) as u32).collect()), vec![a, b]),
            _ => {
                let values =
                    numbers.iter().cycle().take(range.width() as usize + 1).map(|it| it / 2).collect();
                (Step::Lookup(vec![draft.table(Table { first: range.low, values })]), vec![a])
            }
        };
        let node = draft.push(step, &operands, &[LENGTH]).unwrap();
        nodes.extend((draft.node(node).range.width() < 1 << bits).then_some(node));
    }
    draft.finish(&nodes).unwrap()
}

/// The outputs modulo M, on a model of the scheme that refuses too much noise.
fn simulate(circuit: &Circuit, limits: Limits, arguments: &[&[i64]]) -> Vec<Vec<i64>> {
    let schedule = Schedule::new(circuit, limits, &[&[], &[], arguments[2]]).unwrap();
    let (modulus, mut fresh) = (1i64 << limits.bits, arguments[..2].concat());
    let value = |fresh: &[i64], it: &Combination| {
        assert!(it.terms.values().map(|factor| factor.unsigned_abs()).sum::<u64>() <= limits.noise);
        it.terms
            .iter()
            .fold(it.constant, |sum, (&at, factor)| sum + factor * fresh[at])
            .rem_euclid(2 * modulus)
    };
    for lookup in &schedule.lookups {
        let input = value(&fresh, &lookup.input);
        let entry = i64::from(lookup.table[(input % modulus) as usize]);
        fresh.push(if input < modulus { entry } else { -entry });
    }
    schedule
        .outputs
        .iter()
        .map(|output| output.iter().map(|it| value(&fresh, it) % modulus).collect())
        .collect()
}

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_schedule_keeps_to_its_noise_and_gives_the_clear_results(
        (arguments, choices) in programs(),
        (bits, noise) in prop::sample::select(&[(2, 3), (4, 3), (4, 5), (6, 3), (6, 9), (8, 17)][..]),
    ) {
        let circuit = circuit(&arguments, &choices, bits);
        for sample in 0..SAMPLES {
            let given: Vec<_> = arguments.iter().map(|all| &all[sample * LENGTH..][..LENGTH]).collect();
            let mut expected = circuit.run(&given).unwrap();
            expected.iter_mut().flatten().for_each(|value| *value = value.rem_euclid(1 << bits));
            prop_assert_eq!(simulate(&circuit, Limits { bits, noise }, &given), expected);
        }
    }

    #[test]
    fn damaged_bytes_are_refused_or_run_safely(
        (arguments, choices) in programs(),
        changes in vec((any::<usize>(), prop_oneof![0..16u8, any::<u8>()]), 1..4),
    ) {
        let whole = circuit(&arguments, &choices, 6);
        let mut bytes = whole.to_bytes();
        prop_assert_eq!(&Circuit::from_bytes(&bytes).unwrap(), &whole);
        prop_assert!(Circuit::from_bytes(&bytes[..changes[0].0 % bytes.len()]).is_err());
        prop_assert!(Circuit::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
        let length = bytes.len();
        changes.iter().for_each(|&(at, byte)| bytes[at % length] = byte);
        if let Ok(read) = Circuit::from_bytes(&bytes) {
            let given: Vec<_> = read.inputs().iter().map(|input| vec![input.range.low; input.size()]).collect();
            let clear: Vec<_> = given.iter().map(Vec::as_slice).collect();
            _ = (read.run(&given), read.to_string(), read.to_dot());
            if read.bits() <= 8 {
                _ = Schedule::new(&read, Limits { bits: 8, noise: 17 }, &clear);
            }
        }
    }
}
