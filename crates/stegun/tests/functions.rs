//! Slices, threads and `ndarray` give the same bits.

use std::num::NonZero;
use std::sync::Mutex;

use ndarray::{Array2, array, s};
use stegun::out::{self, Arg, Out};

#[test]
fn several_results_are_their_parts() {
    let parts = [stegun::airy_ai, stegun::airy_ai_prime, stegun::airy_bi, stegun::airy_bi_prime];
    let x = array![[-30.5f32, 0.25], [2.0, 9.0]];
    assert_eq!(stegun::airy(0.25f32), parts.map(|part| part(0.25)));
    assert_eq!(stegun::array::airy(&x).unwrap(), parts.map(|part| x.mapv(part)));
}

#[test]
fn arrays_broadcast_and_are_written_in_any_layout() {
    let (column, row) = (array![[2.0f32], [3.0]], array![[1.0f32, 2.0, 3.0]]);
    let powers = stegun::array::power(&column, &row).unwrap();
    assert_eq!(powers, array![[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]);
    let error = stegun::array::power(&powers, &row.t()).unwrap_err();
    assert!(error.to_string().ends_with("shape [3, 1] does not broadcast with [2, 3]"), "{error}");

    let mut wide = Array2::<f64>::zeros((3, 4));
    out::add(&powers.t(), &[0u8, 100], &mut wide.slice_mut(s![..;-1, ..;2])).unwrap();
    assert_eq!(wide, array![[8.0, 0.0, 127.0, 0.0], [4.0, 0.0, 109.0, 0.0], [2.0, 0.0, 103.0, 0.0]]);
    assert_eq!(stegun::array::erf(&Array2::<f32>::zeros((0, 5))).unwrap().shape(), [0, 5]);
}

#[test]
fn threads_cover_every_element_once() {
    stegun::set_num_threads(NonZero::new(3).unwrap());
    for count in [0, 4095, 4096, 100_001] {
        let ranges = Mutex::new(Vec::new());
        stegun::split(count, &|range| {
            std::thread::sleep(std::time::Duration::from_micros(100));
            ranges.lock().unwrap().push(range);
        });
        let mut ranges = ranges.into_inner().unwrap();
        ranges.sort_by_key(|range| range.start);
        assert!(ranges.into_iter().flatten().eq(0..count));
    }

    let mut x: Vec<f64> = (0..1_000_003).map(|index| f64::from(index) / 1e5).collect();
    let mut expected = Vec::new();
    out::erfc(&x, Out::growable(&mut expected)).unwrap();
    out::erfc(Arg::Out, stegun::threaded(&mut x)).unwrap();
    assert!(x == expected);
}

#[test]
fn every_alias_is_a_name_in_each_interface() {
    let mut names = Vec::new();
    macro_rules! check {
        ($alias:ident = $name:ident($($param:ident),+)) => {
            $(let $param = 0.75f64;)+
            let (expected, mut y) = (stegun::$name($($param),+), [0f64]);
            out::$alias($(&[$param]),+, &mut y).unwrap();
            let array: ndarray::Array1<f64> = stegun::array::$alias($(&array![$param]),+).unwrap();
            assert_eq!([stegun::$alias($($param),+), y[0], array[0]], [expected; 3]);
            assert!(stegun::graph::functions::$alias($($param),+).to_string().contains(stringify!($name)));
            names.push(stringify!($alias));
        };
        ($($entry:tt)*) => { stegun_ops::for_aliases!([check] $($entry)*) };
    }
    stegun_ops::families!(check);
    assert_eq!(names, stegun::all_ops().flat_map(|op| op.aliases).copied().collect::<Vec<_>>());
}

#[test]
fn complex_numbers_have_the_bits_of_slices() {
    use stegun::complex::{self, Complex};

    let (z, mut y) = (Complex::new(0.3f32, -2.0), [Complex::<f32>::default()]);
    out::eval_jacobi(3, 0.5, 1.5, &[z], &mut y).unwrap();
    assert_eq!(complex::eval_jacobi(3, 0.5, 1.5, z), y[0]);
    assert_eq!(complex::sici(z), [complex::sici_si(z), complex::sici_ci(z)]);
    assert!(complex::eval_legendre(1e9, z).re.is_nan());
}
