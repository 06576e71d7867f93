//! The bytes of a client, a server or a ciphertext: a line that names it and the version, a head of our own, and then
//! objects in tfhe-rs's safe format.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tfhe::conformance::ParameterSetConformant;
use tfhe::named::Named;
use tfhe::safe_serialization::{safe_deserialize, safe_deserialize_conformant, safe_serialize};
use tfhe::{Unversionize, Versionize};

use crate::Error;

/// The bytes that an object of tfhe-rs may have beside its words.
const FRAMING: usize = 1024;

fn header(kind: &str) -> String {
    format!("stegun_fhe {kind} 1\n")
}

pub(crate) fn write<'a, T: Serialize + Versionize + Named + 'a>(
    kind: &str,
    head: &impl Serialize,
    objects: impl IntoIterator<Item = &'a T>,
) -> Vec<u8> {
    let mut bytes = postcard::to_extend(head, header(kind).into_bytes()).expect("a vector has room");
    for object in objects {
        safe_serialize(object, &mut bytes, u64::MAX).expect("a vector has room");
    }
    bytes
}

pub(crate) struct Reader<'a> {
    kind: &'static str,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// The head, and a reader of what follows it.
    pub fn open<Head: Deserialize<'a>>(kind: &'static str, bytes: &'a [u8]) -> Result<(Head, Self), Error> {
        let body = bytes
            .strip_prefix(header(kind).as_bytes())
            .ok_or(Error::Malformed(kind, "they have another header"))?;
        let (head, rest) = postcard::take_from_bytes(body)
            .map_err(|_| Error::Malformed(kind, "they are cut short or damaged"))?;
        Ok((head, Reader { kind, rest }))
    }

    pub fn refuse(&self, why: &'static str) -> Error {
        Error::Malformed(self.kind, why)
    }

    /// The words of tfhe-rs's own errors are dropped, since they may quote a secret. Its checks may panic on a shape
    /// that makes no sense.
    fn take<T>(
        &mut self,
        words: usize,
        read: impl FnOnce(&mut &'a [u8], u64) -> Result<T, String>,
    ) -> Result<T, Error> {
        let limit = (8 * words + FRAMING).min(self.rest.len()) as u64;
        let object = catch_unwind(AssertUnwindSafe(|| read(&mut self.rest, limit)));
        object
            .ok()
            .and_then(Result::ok)
            .ok_or(self.refuse("they are cut short, or do not conform to their parameters"))
    }

    /// The next object, of at most this many words.
    pub fn object<T: DeserializeOwned + Unversionize + Named>(&mut self, words: usize) -> Result<T, Error> {
        self.take(words, |bytes, limit| safe_deserialize(bytes, limit))
    }

    /// The same, if it conforms.
    pub fn conformant<T: DeserializeOwned + Unversionize + Named + ParameterSetConformant>(
        &mut self,
        words: usize,
        expected: &T::ParameterSet,
    ) -> Result<T, Error> {
        self.take(words, |bytes, limit| safe_deserialize_conformant(bytes, limit, expected))
    }

    pub fn finish<T>(self, value: T) -> Result<T, Error> {
        if self.rest.is_empty() { Ok(value) } else { Err(self.refuse("more bytes follow it")) }
    }
}
