//! Making keys. These are the steps of tfhe-rs's `CompressedServerKey::new`, through its own generators of chunks, so
//! that they can be followed and stopped.

use tfhe::conformance::ParameterSetConformant;
use tfhe::core_crypto::prelude::*;
use tfhe::shortint::atomic_pattern::compressed::{
    CompressedAtomicPatternServerKey, CompressedStandardAtomicPatternServerKey,
};
use tfhe::shortint::ciphertext::MaxDegree;
use tfhe::shortint::client_key::atomic_pattern::{AtomicPatternClientKey, StandardAtomicPatternClientKey};
use tfhe::shortint::server_key::{CompressedModulusSwitchConfiguration, ShortintCompressedBootstrappingKey};
use tfhe::shortint::{ClientKey, CompressedServerKey};

use crate::{Circuit, Client, Error, Server, Watch, parameters};

/// The rows of the key for switching that are made in one step.
const SWITCHING_CHUNK: usize = 128;

/// A client and a server for a circuit of up to 8 bits, with the smallest parameters that hold it.
pub fn keygen(circuit: &Circuit, watch: &Watch) -> Result<(Client, Server), Error> {
    let set = parameters::holding(circuit.bits())?;
    let secrets = StandardAtomicPatternClientKey::new(set.into(), None);
    let key = ClientKey { atomic_pattern: AtomicPatternClientKey::Standard(secrets.clone()) };
    let (glwe_key, small_key, ..) = secrets.into_raw_parts();
    let (large_key, mut seeder) = (glwe_key.as_lwe_secret_key(), new_seeder());
    let chunk = 2 * rayon::current_num_threads();
    watch.start(set.lwe_dimension.0.div_ceil(chunk) + parameters::dimension(&set).div_ceil(SWITCHING_CHUNK));

    let chunks = SeededLweBootstrapKeyChunkGenerator::new(
        ChunkSize(chunk),
        set.lwe_dimension,
        set.glwe_dimension.to_glwe_size(),
        set.polynomial_size,
        set.pbs_base_log,
        set.pbs_level,
        set.ciphertext_modulus,
        &small_key,
        &glwe_key,
        set.glwe_noise_distribution,
        seeder.seed().into(),
        seeder.as_mut(),
        true,
    );
    let chunks = chunks.map(|chunk| watch.step(chunk)).collect::<Result<Vec<_>, _>>()?;
    let bootstrapping = ShortintCompressedBootstrappingKey::Classic {
        bsk: allocate_and_assemble_seeded_lwe_bootstrap_key_from_chunks(&chunks),
        modulus_switch_noise_reduction_key: CompressedModulusSwitchConfiguration::CenteredMeanNoiseReduction,
    };
    drop(chunks);

    let chunks = SeededLweKeyswitchKeyChunkGenerator::new(
        ChunkSize(SWITCHING_CHUNK),
        set.ks_base_log,
        set.ks_level,
        set.ciphertext_modulus,
        &large_key,
        &small_key,
        set.lwe_noise_distribution,
        seeder.seed().into(),
        seeder.as_mut(),
    );
    let chunks = chunks.map(|chunk| watch.step(chunk)).collect::<Result<Vec<_>, _>>()?;
    let switching = allocate_and_assemble_seeded_lwe_keyswitch_key_from_chunks(&chunks);

    let order = set.encryption_key_choice.into();
    let both = CompressedStandardAtomicPatternServerKey::from_raw_parts(switching, bootstrapping, order);
    let degree = MaxDegree::from_msg_carry_modulus(set.message_modulus, set.carry_modulus);
    let public = CompressedServerKey::from_raw_parts(
        CompressedAtomicPatternServerKey::Standard(both),
        set.message_modulus,
        set.carry_modulus,
        degree,
        set.max_noise_level,
    );
    assert!(public.is_conformant(&(set.into(), degree)), "the key is made as its parameters say");
    let id = seeder.seed().0;
    Ok((Client { id, circuit: circuit.clone(), set, key }, Server::new(id, circuit.clone(), set, public)))
}
