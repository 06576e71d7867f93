//! Runs stegun's integer circuits on ciphertexts.
//!
//! All the cryptography and every parameter is that of tfhe-rs, which its owner licenses free of charge only for
//! development, research and prototypes. Commercial use needs Zama's patent licence.
//!
//! Work is shared among the threads of rayon's current pool.
#![warn(missing_docs)]

mod ciphertext;
mod client;
mod envelope;
mod keygen;
mod parameters;
#[cfg(feature = "python")]
mod python;
mod server;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

pub use ciphertext::Ciphertext;
pub use client::Client;
pub use keygen::keygen;
pub use server::Server;
pub use stegun_circuit::{Circuit, CircuitError};

/// Why a call failed. None holds any part of a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A fault of the circuit, or of an argument for it.
    #[error(transparent)]
    Circuit(#[from] CircuitError),
    /// A circuit of this many bits.
    #[error("the circuit has {0} bits, and a ciphertext holds at most 8: quantise more coarsely")]
    TooWide(u32),
    /// What some bytes were read as, and why they are not that.
    #[error("these bytes are not a {0} of this version of stegun_fhe: {1}")]
    Malformed(&'static str, &'static str),
    /// A ciphertext that belongs elsewhere.
    #[error("{0}")]
    Mismatch(String),
    /// [`Watch::stop`] was called.
    #[error("interrupted")]
    Interrupted,
}

/// Lets another thread follow a long call, and stop it.
#[derive(Debug, Default)]
pub struct Watch {
    done: AtomicUsize,
    total: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Watch {
    /// The steps that are done, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    /// Ends the call after its present step.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    fn start(&self, total: usize) {
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// Counts a step, and passes on what it made.
    fn step<T>(&self, made: T) -> Result<T, Error> {
        self.done.fetch_add(1, Relaxed);
        if self.is_stopped.load(Relaxed) { Err(Error::Interrupted) } else { Ok(made) }
    }
}

/// Random, and shared by a client, its server and their ciphertexts. It tells mistakes apart, and proves nothing.
type KeyId = u128;
