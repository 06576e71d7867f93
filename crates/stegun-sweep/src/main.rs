//! `stegun-sweep OP` compares the f32 and f64 kernels of a one-argument op at all 2^32 inputs.
//!
//! It prints a line for each run of 2^16 consecutive bit patterns: the largest error in ULPs, the bits of its
//! input, the bits of the input with the largest absolute error, and a count that is 0 unless some result's
//! class or sign of zero differs. `tools/accuracy/sweep.py` reads them.

mod reference;

use std::error::Error;
use std::io::{BufWriter, Write, stdout};

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use stegun_ops::{BLOCK, DType, Kernel, Operand, find_op};

use crate::reference::{NODES, Shape, parabola, shape};

const RUN: u32 = 1 << 16;
const TILE: usize = 1024;
/// Infinity counts as the f32 after the largest.
const BEYOND: f64 = (1u128 << 127) as f64 * 2.0;

/// The most, relatively, by which a smooth reference falls below its least sample in a tile.
const SAG: f64 = 1.0 / 1024.0;
/// An error that passes the peak by fewer ULPs than this may be missed.
const SLACK: f64 = 1.0 / 8192.0;

/// A size with the position in its run in the low bits, so that one integer maximum finds both.
#[derive(Clone, Copy, Default)]
struct Peak(i64);

impl Peak {
    #[inline(always)]
    fn raise(&mut self, size: f64, input: u32) {
        self.0 = self.0.max(size.to_bits() as i64 & -i64::from(RUN) | i64::from(input % RUN));
    }

    fn size(self) -> f64 {
        f64::from_bits(self.0 as u64)
    }

    fn position(self) -> u32 {
        self.0 as u32 % RUN
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    ulps: Peak,
    absolute: Peak,
    mismatches: u64,
}

/// The reciprocal of the spacing of f32 at a value.
#[inline(always)]
fn ulps_in_unit(value: f64) -> f64 {
    let exponent = ((value.to_bits() >> 52) & 0x7ff).clamp(1023 - 126, 1023 + 127);
    f64::from_bits((2 * 1023 + 23 - exponent) << 52)
}

/// The distance between a result and its reference, in absolute terms and in ULPs; None if their classes differ.
#[inline(always)]
fn errors(got: f32, want: f64) -> Option<(f64, f64)> {
    let rounded = want as f32;
    let same_special = (got.is_nan() & want.is_nan()) | (got.is_infinite() & (got == rounded));
    let distance = if same_special { 0.0 } else { (f64::from(got).clamp(-BEYOND, BEYOND) - want).abs() };
    let ulps = distance * ulps_in_unit(want);
    let comparable = (got.is_finite() & rounded.is_finite()) | (ulps <= 1.0);
    let opposite_zeros = (got == rounded) & (got.to_bits() != rounded.to_bits());
    (comparable & !opposite_zeros).then_some((distance, ulps))
}

impl Summary {
    /// Takes in the results at consecutive inputs from `start`.
    #[inline(always)]
    fn compare(&mut self, start: u32, got: &[f32], want: impl Fn(usize) -> f64) {
        for (index, &got) in got.iter().enumerate() {
            let errors = errors(got, want(index));
            let (distance, ulps) = errors.unwrap_or((0.0, 0.0));
            self.ulps.raise(ulps, start + index as u32);
            self.absolute.raise(distance, start + index as u32);
            self.mismatches += u64::from(errors.is_none());
        }
    }

    /// Whether results are so near a smooth reference, of which `values` are samples, that [`Summary::compare`]
    /// would find nothing new. Most tiles are, and this is several times cheaper.
    #[inline(always)]
    fn covers(&self, got: &[f32], values: &[f64], want: impl Fn(usize) -> f64) -> bool {
        let least = values.iter().fold(f64::INFINITY, |least, value| least.min(value.abs()));
        let ulp = 1.0 / ulps_in_unit(least * (1.0 - SAG));
        let limit = self.absolute.size().min(self.ulps.size() * ulp) + SLACK * ulp;
        let is_near = |(index, &got): (usize, &f32)| (f64::from(got) - want(index)).abs() <= limit;
        // A zero may have the wrong sign however near it is.
        least * (1.0 - SAG) > limit && got.iter().enumerate().fold(true, |all, result| all & is_near(result))
    }
}

#[repr(align(64))]
struct Aligned<T>(T);

/// Fills `values` with a kernel's results at the f32 inputs with these bit patterns.
#[inline(always)]
fn apply<T: From<f32>>(kernel: Kernel, values: &mut [T], bits: impl Fn(usize) -> u32) {
    for (index, value) in values.iter_mut().enumerate() {
        *value = f32::from_bits(bits(index)).into();
    }
    let data = values.as_mut_ptr().cast::<u8>();
    // SAFETY: the kernel takes one operand of type T, the blocks lie within it, and `out` is exactly the input.
    unsafe { kernel(&[Operand { data, uniform: false }], data, values.len() / BLOCK) }
}

#[inline(always)]
fn compare_run(narrow: Kernel, wide: Kernel, first: u32) -> Summary {
    let mut summary = Summary::default();
    let (Aligned(got), Aligned(want)) = (&mut Aligned([0f32; TILE]), &mut Aligned([0f64; TILE]));
    let mut nodes = [[0f64; NODES.len()]; RUN as usize / TILE];
    let position = |index: usize| index / NODES.len() * TILE + NODES[index % NODES.len()];
    apply(wide, nodes.as_flattened_mut(), |index| first + position(index) as u32);
    for (start, values) in (first..=first + (RUN - 1)).step_by(TILE).zip(&nodes) {
        apply(narrow, got, |index| start + index as u32);
        match shape(values) {
            Shape::Constant(value) => {
                let differences = got.iter().fold(0, |bits, y| bits | (y.to_bits() ^ got[0].to_bits()));
                summary.compare(start, &got[..if differences == 0 { 1 } else { TILE }], |_| value);
            }
            Shape::Parabola(coefficients) => {
                let want = |index| parabola(coefficients, index);
                if !summary.covers(got, values, want) {
                    summary.compare(start, got, want);
                }
            }
            Shape::Rough => {
                apply(wide, want, |index| start + index as u32);
                summary.compare(start, got, |index| want[index]);
            }
        }
    }
    summary
}

fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().nth(1).ok_or("usage: stegun-sweep OP")?;
    let kernels = find_op(&name)
        .filter(|op| op.params.len() == 1 && op.family != "arithmetic")
        .and_then(|op| (op.kernel)(DType::F32).zip((op.kernel)(DType::F64)));
    let (narrow, wide) = kernels.ok_or(format!("{name} is not a formula of one argument"))?;
    let level = Level::new();
    let summaries: Vec<Summary> = (0..RUN)
        .into_par_iter()
        .map(|run| dispatch!(level, _simd => compare_run(narrow, wide, run * RUN)))
        .collect();
    let mut out = BufWriter::new(stdout().lock());
    for (run, Summary { ulps, absolute, mismatches }) in (0..RUN).zip(summaries) {
        let input = |peak: Peak| run * RUN + peak.position();
        writeln!(out, "{:e} {} {} {mismatches}", ulps.size(), input(ulps), input(absolute))?;
    }
    Ok(out.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_ulps_of_the_reference() {
        let ulps = |got, want| errors(got, want).map(|(_, ulps)| ulps);
        assert_eq!(ulps(1.0, 1.0 + 3.0 * f64::from(f32::EPSILON)), Some(3.0));
        assert_eq!(ulps(0.0, f64::from(f32::from_bits(2))), Some(2.0));
        assert_eq!(ulps(f32::INFINITY, f64::from(f32::MAX)), Some(1.0));
        assert_eq!(ulps(f32::INFINITY, 1e300), Some(0.0));
        assert_eq!(ulps(f32::NAN, f64::NAN), Some(0.0));
    }

    #[test]
    fn a_tile_is_skipped_only_if_it_holds_nothing_new() {
        let mut summary = Summary::default();
        summary.compare(0, &[3f32.next_up()], |_| 3.0);
        let covers = |got: f32, want: f64| summary.covers(&[want as f32, got], &[want], |_| want);
        assert!(covers(3f32.next_down(), 3.0));
        assert!(!covers(3f32.next_up().next_up(), 3.0));
        assert!(!covers(1.5f32.next_up().next_up(), 1.5), "more ULPs, though no further");
        assert!(!covers(6f32.next_up(), 6.0), "further, though no more ULPs");
        assert!(!covers(f32::NAN, 3.0) && !covers(f32::INFINITY, 3.0) && !covers(-0.0, 1e-60));
    }

    #[test]
    fn another_class_or_sign_of_zero_is_a_mismatch() {
        for (got, want) in
            [(f32::NAN, 1.0), (1.0, f64::NAN), (f32::INFINITY, 1e38), (f32::MAX, 1e39), (0.0, -1e-60)]
        {
            assert_eq!(errors(got, want), None, "{got} for {want}");
        }
    }
}
