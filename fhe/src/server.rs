//! The holder of the evaluation key, which runs a circuit's schedule.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stegun_circuit::schedule::{Combination, Schedule};
use tfhe::conformance::ParameterSetConformant;
use tfhe::named::Named;
use tfhe::shortint::ciphertext::MaxDegree;
use tfhe::shortint::{self, ClassicPBSParameters, CompressedServerKey, ServerKey};
use tfhe_versionable::Versionize;

use crate::ciphertext::{Ciphertext, Role, conformance, sizes};
use crate::envelope::{self, Reader};
use crate::{Circuit, Error, KeyId, Watch, parameters};

const KIND: &str = "server";

/// The safe format needs a name, which tfhe-rs gives only to its keys of higher levels.
#[derive(Serialize, Deserialize, Versionize)]
#[versionize(transparent)]
struct EvaluationKey(CompressedServerKey);

impl Named for EvaluationKey {
    const NAME: &'static str = "stegun_fhe::EvaluationKey";
}

impl ParameterSetConformant for EvaluationKey {
    type ParameterSet = ClassicPBSParameters;

    fn is_conformant(&self, set: &ClassicPBSParameters) -> bool {
        let degree = MaxDegree::from_msg_carry_modulus(set.message_modulus, set.carry_modulus);
        self.0.is_conformant(&((*set).into(), degree))
    }
}

/// Runs one circuit on ciphertexts. It holds no secret.
pub struct Server {
    id: KeyId,
    circuit: Circuit,
    set: ClassicPBSParameters,
    compressed: EvaluationKey,
    /// It is several times larger, and a client that only sends the key never needs it.
    expanded: OnceLock<ServerKey>,
}

impl Server {
    pub(crate) fn new(
        id: KeyId,
        circuit: Circuit,
        set: ClassicPBSParameters,
        key: CompressedServerKey,
    ) -> Server {
        Server { id, circuit, set, compressed: EvaluationKey(key), expanded: OnceLock::new() }
    }

    /// The circuit that its key was made for.
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// The server's own elements for an argument that the circuit declares as clear.
    pub fn clear_argument(&self, position: usize, elements: Vec<i64>) -> Result<Ciphertext, Error> {
        if self.circuit.inputs().get(position).is_none_or(|input| input.is_encrypted) {
            return Err(Error::Mismatch(format!("argument {position} is not a clear input of the circuit")));
        }
        let (key, bits) = (self.id, self.circuit.bits());
        Ok(Ciphertext { key, bits, role: Role::Argument(position), clear: elements, blocks: Vec::new() })
    }

    /// All the results, as one ciphertext. Lookups that do not depend on each other run in parallel.
    pub fn run(&self, arguments: &[&Ciphertext], watch: &Watch) -> Result<Ciphertext, Error> {
        let (id, bits) = (self.id, self.circuit.bits());
        self.circuit.check_count(arguments.len())?;
        for (at, (argument, input)) in arguments.iter().zip(self.circuit.inputs()).enumerate() {
            argument.check(id, bits, Role::Argument(at), sizes([input]))?;
        }
        let clear: Vec<_> = arguments.iter().map(|argument| &argument.clear[..]).collect();
        let Schedule { lookups, outputs } =
            Schedule::new(&self.circuit, parameters::limits(&self.set), &clear)?;
        watch.start(lookups.len());
        let mut machine = Machine {
            key: self.expanded.get_or_init(|| self.compressed.0.decompress()),
            given: arguments.iter().flat_map(|argument| &argument.blocks).collect(),
            made: vec![None; lookups.len()],
        };

        let (mut rounds, mut depths) = (Vec::<Vec<usize>>::new(), vec![0; machine.given.len()]);
        for (at, lookup) in lookups.iter().enumerate() {
            let depth = lookup.input.terms.keys().map(|&read| depths[read]).max().unwrap_or(0);
            rounds.resize_with(rounds.len().max(depth + 1), Vec::new);
            rounds[depth].push(at);
            depths.push(depth + 1);
        }
        for round in rounds {
            let look_up = |&at: &usize| {
                let table =
                    machine.key.generate_lookup_table(|value| lookups[at].table[value as usize].into());
                let mut block = machine.combine(&lookups[at].input);
                machine.key.apply_lookup_table_assign(&mut block, &table);
                watch.step(block)
            };
            let blocks = round.par_iter().map(look_up).collect::<Result<Vec<_>, _>>()?;
            round.into_iter().zip(blocks).for_each(|(at, block)| machine.made[at] = Some(block));
        }

        let mut result =
            Ciphertext { key: id, bits, role: Role::Result, clear: Vec::new(), blocks: Vec::new() };
        let stated = conformance(&self.set, Role::Result);
        for (&at, elements) in self.circuit.outputs().iter().zip(outputs) {
            for element in elements {
                if self.circuit.nodes()[at].is_encrypted {
                    let mut block = machine.combine(&element);
                    block.degree = stated.degree;
                    block.set_noise_level(stated.noise_level, self.set.max_noise_level);
                    result.blocks.push(block);
                } else {
                    result.clear.push(element.constant);
                }
            }
        }
        Ok(result)
    }

    /// The server in a versioned format.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::write(KIND, &(self.id, self.circuit.to_bytes()), [&self.compressed])
    }

    /// Reads what [`Server::to_bytes`] wrote. The bytes need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Server, Error> {
        let ((id, circuit), mut reader) = Reader::open(KIND, bytes)?;
        let circuit = Circuit::from_bytes(circuit)?;
        let set = parameters::holding(circuit.bits())?;
        let rows = set.lwe_dimension.0 * set.pbs_level.0 * (set.glwe_dimension.0 + 1);
        let words = rows * set.polynomial_size.0 + parameters::dimension(&set) * set.ks_level.0;
        let EvaluationKey(key) = reader.conformant(words, &set)?;
        reader.finish(Server::new(id, circuit, set, key))
    }
}

/// The fresh ciphertexts of one run, as a schedule numbers them.
struct Machine<'a> {
    key: &'a ServerKey,
    given: Vec<&'a shortint::Ciphertext>,
    made: Vec<Option<shortint::Ciphertext>>,
}

impl Machine<'_> {
    fn combine(&self, combination: &Combination) -> shortint::Ciphertext {
        let key = self.key;
        let (mut sum, mut constant) = (key.unchecked_create_trivial(0), combination.constant as u64);
        for (&at, &factor) in &combination.terms {
            let made = || self.made[at - self.given.len()].as_ref().expect("it is of an earlier round");
            let mut term = self.given.get(at).copied().unwrap_or_else(made).clone();
            key.unchecked_scalar_mul_assign(&mut term, factor.unsigned_abs() as u8);
            if factor < 0 {
                constant = constant.wrapping_sub(key.unchecked_neg_assign_with_correcting_term(&mut term));
            }
            key.unchecked_add_assign(&mut sum, &term);
        }
        let period = 2 * key.message_modulus.0 * key.carry_modulus.0;
        key.unchecked_add_assign(&mut sum, &key.unchecked_create_trivial(constant % period));
        key.max_noise_level.validate(sum.noise_level()).expect("tfhe-rs counts noise as the schedule does");
        sum
    }
}
