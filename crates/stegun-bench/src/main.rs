//! Prints `function,library,ns an element` for f64, for `benchmarks/rust.py`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use statrs::function::{erf, gamma, logistic};
// It defines the C entry points.
use stegun_c as _;

const SIZE: usize = 1 << 14;
const ROUNDS: usize = 10;
/// After scalar code, a processor takes some runs to bring its wide units up to speed.
const REPEATS: usize = 12;

type Run = Box<dyn Fn(&[f64], &mut [f64])>;

/// The rivals take turns, so that a busy spell slows them alike.
fn report(name: &str, inputs: &[f64], rivals: &[(&str, Run)]) {
    let (mut outputs, mut best) = (vec![0.0; SIZE], vec![Duration::MAX; rivals.len()]);
    for _ in 0..ROUNDS {
        for ((_, run), best) in rivals.iter().zip(&mut best) {
            for _ in 0..REPEATS {
                let start = Instant::now();
                run(black_box(inputs), black_box(&mut outputs));
                *best = start.elapsed().min(*best);
            }
        }
    }
    for ((who, _), best) in rivals.iter().zip(best) {
        println!("{name},{who},{}", best.as_secs_f64() * 1e9 / SIZE as f64);
    }
}

fn each(function: impl Fn(f64) -> f64 + 'static) -> Run {
    Box::new(move |inputs, outputs| {
        outputs.iter_mut().zip(inputs).for_each(|(output, &x)| *output = function(x))
    })
}

/// A C function, called through a pointer as one in a shared library is.
macro_rules! from_c {
    ($($symbol:expr),+) => {{
        unsafe extern "C" {
            #[link_name = concat!($($symbol),+)]
            safe fn function(x: f64) -> f64;
        }
        let function: extern "C" fn(f64) -> f64 = black_box(function);
        each(move |x| function(x))
    }};
}

macro_rules! compare {
    ($($name:ident in $low:literal..$high:literal: $(libm = $libm:ident)? $(,)? $(statrs = $statrs:path)?;)+) => {$(
        // Multiples of the golden ratio fill the range evenly, with no two neighbours close.
        let inputs: Vec<f64> =
            (1..=SIZE).map(|index| $low + ($high - $low) * (index as f64 * 0.618_033_988_749_895).fract()).collect();
        report(stringify!($name), &inputs, &[
            ("slice", Box::new(|inputs, outputs| {
                stegun::out::$name(inputs, outputs).expect("equal lengths");
            })),
            ("scalar", each(stegun::$name)),
            ("c_scalar", from_c!("stegun_", stringify!($name), "_f64")),
            $(("libm", each(libm::$libm)), ("c_libm", from_c!(stringify!($libm))),)?
            $(("statrs", each($statrs)),)?
        ]);
    )+};
}

fn main() {
    compare! {
        exp in -6.0..6.0: libm = exp;
        log1p in 0.0..20.0: libm = log1p;
        expit in -6.0..6.0: statrs = logistic::logistic;
        erf in -4.0..4.0: libm = erf, statrs = erf::erf;
        erfc in -6.0..6.0: libm = erfc, statrs = erf::erfc;
        erfinv in -1.0..1.0: statrs = erf::erf_inv;
        gamma in 0.0..20.0: libm = tgamma, statrs = gamma::gamma;
        gammaln in 0.0..20.0: libm = lgamma, statrs = gamma::ln_gamma;
        digamma in 0.0..20.0: statrs = gamma::digamma;
        bessel_j0 in 0.0..50.0: libm = j0;
        bessel_y1 in 0.0..50.0: libm = y1;
    }
}
