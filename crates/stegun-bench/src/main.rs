//! Prints `function,library,ns an element` for f64, for `benchmarks/rust.py`.

use std::hint::black_box;
use std::time::Instant;

use statrs::function::{erf, gamma, logistic};

const SIZE: usize = 1 << 14;
const REPEATS: usize = 60;

fn report(name: &str, who: &str, inputs: &[f64], run: impl Fn(&[f64], &mut [f64])) {
    let mut outputs = vec![0.0; SIZE];
    let times = (0..REPEATS).map(|_| {
        let start = Instant::now();
        run(black_box(inputs), black_box(&mut outputs));
        start.elapsed()
    });
    println!("{name},{who},{}", times.min().unwrap_or_default().as_secs_f64() * 1e9 / SIZE as f64);
}

fn each(function: impl Fn(f64) -> f64) -> impl Fn(&[f64], &mut [f64]) {
    move |inputs, outputs| outputs.iter_mut().zip(inputs).for_each(|(output, &x)| *output = function(x))
}

macro_rules! compare {
    ($($name:ident in $low:literal..$high:literal: $($who:ident = $peer:path),+;)+) => {$(
        // Multiples of the golden ratio fill the range evenly, in an order that no branch predictor learns.
        let inputs: Vec<f64> =
            (1..=SIZE).map(|index| $low + ($high - $low) * (index as f64 * 0.618_033_988_749_895).fract()).collect();
        let name = stringify!($name);
        report(name, "slice", &inputs, |inputs, outputs| {
            stegun::out::$name(inputs, outputs).expect("equal lengths");
        });
        report(name, "scalar", &inputs, each(stegun::$name));
        $(report(name, stringify!($who), &inputs, each($peer));)+
    )+};
}

fn main() {
    compare! {
        exp in -6.0..6.0: libm = libm::exp;
        log1p in 0.0..20.0: libm = libm::log1p;
        expit in -6.0..6.0: statrs = logistic::logistic;
        erf in -4.0..4.0: libm = libm::erf, statrs = erf::erf;
        erfc in -6.0..6.0: libm = libm::erfc, statrs = erf::erfc;
        erfinv in -1.0..1.0: statrs = erf::erf_inv;
        gamma in 0.0..20.0: libm = libm::tgamma, statrs = gamma::gamma;
        gammaln in 0.0..20.0: libm = libm::lgamma, statrs = gamma::ln_gamma;
        digamma in 0.0..20.0: statrs = gamma::digamma;
        bessel_j0 in 0.0..50.0: libm = libm::j0;
        bessel_y1 in 0.0..50.0: libm = libm::y1;
    }
}
