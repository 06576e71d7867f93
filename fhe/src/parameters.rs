//! The parameter sets of tfhe-rs that have 128 bits of security, and a lookup that fails once in 2^128.

use stegun_circuit::schedule::Limits;
use tfhe::shortint::ClassicPBSParameters;
use tfhe::shortint::parameters::v1_8::*;

use crate::Error;

/// Stored bytes name a set by its bits, so another would need a new version of the format.
const SETS: [ClassicPBSParameters; 4] = [
    V1_8_PARAM_MESSAGE_1_CARRY_1_KS_PBS_GAUSSIAN_2M128,
    V1_8_PARAM_MESSAGE_2_CARRY_2_KS_PBS_GAUSSIAN_2M128,
    V1_8_PARAM_MESSAGE_3_CARRY_3_KS_PBS_GAUSSIAN_2M128,
    V1_8_PARAM_MESSAGE_4_CARRY_4_KS_PBS_GAUSSIAN_2M128,
];

/// The smallest set whose message and carry together have this many bits.
pub(crate) fn holding(bits: u32) -> Result<ClassicPBSParameters, Error> {
    SETS.into_iter().find(|set| limits(set).bits >= bits).ok_or(Error::TooWide(bits))
}

/// The number of values that a ciphertext holds.
pub(crate) fn modulus(set: &ClassicPBSParameters) -> u64 {
    set.message_modulus.0 * set.carry_modulus.0
}

pub(crate) fn limits(set: &ClassicPBSParameters) -> Limits {
    Limits { bits: modulus(set).ilog2(), noise: set.max_noise_level.get() }
}

/// The words of the client's key, and of a ciphertext's mask.
pub(crate) fn dimension(set: &ClassicPBSParameters) -> usize {
    set.glwe_dimension.0 * set.polynomial_size.0
}
