//! The holder of the secret key.

use rayon::prelude::*;
use tfhe::core_crypto::prelude::LweSecretKeyOwned;
use tfhe::shortint::{ClassicPBSParameters, ClientKey};

use crate::ciphertext::{Ciphertext, Role, sizes};
use crate::envelope::{self, Reader};
use crate::{Circuit, CircuitError, Error, KeyId, Watch, parameters};

const KIND: &str = "client";

/// Encrypts the arguments of one circuit, and decrypts its results.
pub struct Client {
    pub(crate) id: KeyId,
    pub(crate) circuit: Circuit,
    pub(crate) set: ClassicPBSParameters,
    pub(crate) key: ClientKey,
}

impl Client {
    /// The circuit that its keys were made for.
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// A ciphertext for each argument, given its elements in row-major order. Each must be within its range.
    pub fn encrypt(&self, arguments: &[impl AsRef<[i64]>], watch: &Watch) -> Result<Vec<Ciphertext>, Error> {
        self.circuit.check_count(arguments.len())?;
        arguments.iter().enumerate().try_for_each(|(at, it)| self.circuit.check_values(at, it.as_ref()))?;
        watch.start(sizes(self.circuit.inputs())[0]);
        let period = 2 * parameters::modulus(&self.set) as i64;
        let block = |value: &i64| watch.step(self.key.unchecked_encrypt(value.rem_euclid(period) as u64));
        let argument = |(at, values): (usize, &[i64])| {
            let (hidden, clear) = values.split_at(sizes([&self.circuit.nodes()[at]])[0]);
            let blocks = hidden.par_iter().map(block).collect::<Result<_, _>>()?;
            let (key, bits) = (self.id, self.circuit.bits());
            Ok(Ciphertext { key, bits, role: Role::Argument(at), clear: clear.into(), blocks })
        };
        arguments.iter().map(AsRef::as_ref).enumerate().map(argument).collect()
    }

    /// The elements of each output.
    pub fn decrypt(&self, result: &Ciphertext) -> Result<Vec<Vec<i64>>, Error> {
        let (nodes, outputs) = (self.circuit.nodes(), self.circuit.outputs());
        result.check(
            self.id,
            self.circuit.bits(),
            Role::Result,
            sizes(outputs.iter().map(|&at| &nodes[at])),
        )?;
        let (mut blocks, mut clear) = (result.blocks.iter(), result.clear.iter().copied());
        let output = |&at: &usize| {
            let (node, modulus) = (&nodes[at], parameters::modulus(&self.set));
            let value = |block| {
                let above = self.key.decrypt_message_and_carry(block).wrapping_sub(node.range.low as u64);
                node.range.low.saturating_add_unsigned(above % modulus)
            };
            let values: Vec<_> = match node.is_encrypted {
                true => blocks.by_ref().take(node.size()).map(value).collect(),
                false => clear.by_ref().take(node.size()).collect(),
            };
            // What a forged block decrypts to tells of the key, so the error leaves that out.
            self.circuit.check_values(at, &values).map(|()| values).map_err(|_| {
                let why = "a value in the circuit left its range, or the ciphertext is damaged";
                CircuitError::Arguments(format!("%{at} = {node} is outside its range {}: {why}", node.range))
                    .into()
            })
        };
        outputs.iter().map(output).collect()
    }

    /// The client in a versioned format. These bytes hold the secret key.
    pub fn to_bytes(&self) -> Vec<u8> {
        let secret = LweSecretKeyOwned::from_container(self.key.encryption_key().as_ref().to_vec());
        envelope::write(KIND, &(self.id, self.circuit.to_bytes()), [&secret])
    }

    /// Reads what [`Client::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Client, Error> {
        let ((id, circuit), mut reader) = Reader::open(KIND, bytes)?;
        let circuit = Circuit::from_bytes(circuit)?;
        let set = parameters::holding(circuit.bits())?;
        let secret: LweSecretKeyOwned<u64> = reader.object(parameters::dimension(&set))?;
        let is_binary = secret.as_ref().iter().all(|&word| word <= 1);
        let key = ClientKey::try_from_lwe_encryption_key(secret, set).ok().filter(|_| is_binary);
        let key = key.ok_or(reader.refuse("its key does not conform to its parameters"))?;
        reader.finish(Client { id, circuit, set, key })
    }
}
