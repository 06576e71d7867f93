//! What travels between a client and a server.

use serde::{Deserialize, Serialize};
use tfhe::shortint::ciphertext::{Degree, NoiseLevel};
use tfhe::shortint::parameters::CiphertextConformanceParams;
use tfhe::shortint::{self, ClassicPBSParameters};

use crate::envelope::{self, Reader};
use crate::{Error, KeyId, parameters};

const KIND: &str = "ciphertext";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Argument(usize),
    Result,
}

/// One argument of a circuit, or all its results. What the circuit declares as clear travels unencrypted.
#[derive(Clone)]
pub struct Ciphertext {
    pub(crate) key: KeyId,
    pub(crate) bits: u32,
    pub(crate) role: Role,
    pub(crate) clear: Vec<i64>,
    /// An element each. An argument's is its value modulo twice the modulus, and a result's modulo that itself.
    pub(crate) blocks: Vec<shortint::Ciphertext>,
}

/// What every block of a role says of itself, whatever it holds. An argument must be fresh.
pub(crate) fn conformance(set: &ClassicPBSParameters, role: Role) -> CiphertextConformanceParams {
    let noise = if role == Role::Result { set.max_noise_level.get() } else { 1 };
    CiphertextConformanceParams {
        degree: Degree::new(parameters::modulus(set) - 1),
        noise_level: NoiseLevel::NOMINAL * noise,
        ..set.to_shortint_conformance_param()
    }
}

impl Ciphertext {
    /// Whether any of it is encrypted.
    pub fn is_encrypted(&self) -> bool {
        !self.blocks.is_empty()
    }

    /// The ciphertext in a versioned format.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::write(KIND, &(self.key, self.bits, self.role, &self.clear, self.blocks.len()), &self.blocks)
    }

    /// Reads what [`Ciphertext::to_bytes`] wrote. The bytes need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Ciphertext, Error> {
        let ((key, bits, role, clear, count), mut reader) = Reader::open::<(_, _, _, _, usize)>(KIND, bytes)?;
        let set = parameters::holding(bits).map_err(|_| reader.refuse("they name no set of parameters"))?;
        let (expected, words) = (conformance(&set, role), parameters::dimension(&set) + 1);
        let blocks = (0..count).map(|_| reader.conformant(words, &expected)).collect::<Result<_, _>>()?;
        reader.finish(Ciphertext { key, bits, role, clear, blocks })
    }

    /// Refuses one that is not for this key and role, or has other numbers of encrypted and of clear elements.
    pub(crate) fn check(&self, key: KeyId, bits: u32, role: Role, sizes: [usize; 2]) -> Result<(), Error> {
        let name = |role| match role {
            Role::Argument(position) => format!("argument {position}"),
            Role::Result => "a result".into(),
        };
        if self.key == key && self.role != role {
            return Err(Error::Mismatch(format!(
                "this ciphertext is {}, not {}",
                name(self.role),
                name(role)
            )));
        }
        if (self.key, self.bits, [self.blocks.len(), self.clear.len()]) != (key, bits, sizes) {
            return Err(Error::Mismatch(format!("{} is for another key or circuit", name(role))));
        }
        Ok(())
    }
}

/// The numbers of encrypted and of clear elements in some nodes.
pub(crate) fn sizes<'a>(nodes: impl IntoIterator<Item = &'a stegun_circuit::Node>) -> [usize; 2] {
    let mut sizes = [0; 2];
    nodes.into_iter().for_each(|node| sizes[usize::from(!node.is_encrypted)] += node.size());
    sizes
}
