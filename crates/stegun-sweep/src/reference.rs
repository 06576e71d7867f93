//! The f64 kernel over a tile of consecutive f32 inputs. Nearly everywhere a parabola gives it for far less.

use crate::TILE;

/// Where in a tile the kernel is always evaluated. The gaps are uneven, so that no period can hide in them.
pub const NODES: [usize; 16] = [0, 1, 58, 131, 216, 293, 372, 449, 512, 601, 682, 763, 858, 941, 1022, 1023];
const MIDDLE: usize = 8;
/// The parabola's largest relative error at any node: at most 2^-13 of an f32 ULP.
const TOLERANCE: f64 = 1.0 / (1u64 << 37) as f64;

/// What the nodes show.
#[derive(Debug, PartialEq)]
pub enum Shape {
    Constant(f64),
    /// Coefficients in the position, lowest first.
    Parabola([f64; 3]),
    Rough,
}

#[inline(always)]
pub fn parabola([constant, slope, curve]: [f64; 3], position: usize) -> f64 {
    let t = f64::from(position as i32);
    (curve * t + slope) * t + constant
}

/// The shape of a tile, from the values at its nodes.
#[inline(always)]
pub fn shape(values: &[f64; NODES.len()]) -> Shape {
    let first = values[0];
    if values.iter().all(|value| value.to_bits() == first.to_bits() || (value.is_nan() && first.is_nan())) {
        return Shape::Constant(first);
    }
    let (middle, last) = (NODES[MIDDLE] as f64, (TILE - 1) as f64);
    let (near, far) = ((values[MIDDLE] - first) / middle, (values[NODES.len() - 1] - first) / last);
    let curve = (far - near) / (last - middle);
    let coefficients = [first, near - curve * middle, curve];
    // Of one sign, so that no zero lies between two nodes.
    let fits = |(&node, &value): (&usize, &f64)| {
        (parabola(coefficients, node) - value).abs() < TOLERANCE * value * first.signum()
    };
    if NODES.iter().zip(values).all(fits) { Shape::Parabola(coefficients) } else { Shape::Rough }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(start: f32, position: usize) -> f64 {
        f32::from_bits(start.to_bits() + position as u32).into()
    }

    fn shape_of(function: fn(f64) -> f64, start: f32) -> Shape {
        shape(&NODES.map(|node| function(input(start, node))))
    }

    #[test]
    fn a_parabola_holds_between_its_nodes() {
        let Shape::Parabola(coefficients) = shape_of(f64::exp, 1.5) else { panic!("exp is smooth") };
        for position in 0..TILE {
            let ratio = parabola(coefficients, position) / input(1.5, position).exp();
            assert!((ratio - 1.0).abs() < 2.0 * TOLERANCE);
        }
    }

    #[test]
    fn waves_zeros_and_the_ends_of_a_domain_are_rough() {
        assert_eq!(shape_of(f64::sin, 1e6), Shape::Rough);
        assert_eq!(shape_of(|x| x - 1.00005, 1.0), Shape::Rough);
        assert_eq!(shape_of(f64::acos, 1.0), Shape::Rough);
        assert_eq!(shape_of(|x| -x, 0.0), Shape::Rough);
        assert_eq!(shape_of(f64::exp, 1e6), Shape::Constant(f64::INFINITY));
    }
}
