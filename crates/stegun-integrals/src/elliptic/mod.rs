//! Elliptic integrals and functions.

mod carlson;

use stegun_math::numbers::*;

routines! {
    elliprf(x, y, z) -> F {
        derivatives: 1,
        value: carlson::rf(x, y, z),
    }
}
