//! A program and its scalars as bytes, for another process. Ops and dtypes go by name.

use super::{Code, Program};
use crate::{GraphError, ScalarBits};

/// The version of the format. Like the scalars it is in native order, so a machine with another refuses it.
const VERSION: [u8; 4] = 1u32.to_ne_bytes();

impl Program {
    /// The program with these values of its scalars. The inputs' data is left out.
    pub fn to_bytes(&self, scalars: &[ScalarBits]) -> Vec<u8> {
        let trimmed = scalars.iter().zip(&self.0.scalars).map(|(bits, dtype)| &bits.0[..dtype.0.size()]);
        postcard::to_extend(&(&self.0, trimmed.collect::<Vec<_>>()), VERSION.to_vec())
            .expect("every list has a length, and a vector has room")
    }

    /// Reads what [`Program::to_bytes`] wrote, and checks every step by its primitive's rule.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Program, Vec<ScalarBits>), GraphError> {
        let malformed = |why: &str| GraphError::Malformed(why.into());
        let body = bytes.strip_prefix(&VERSION).ok_or_else(|| malformed("it has another version"))?;
        let ((code, scalars), rest): ((Code, Vec<&[u8]>), _) =
            postcard::take_from_bytes(body).map_err(|error| match error {
                postcard::Error::SerdeDeCustom => malformed("it names an unknown op, dtype or primitive"),
                _ => malformed(&error.to_string()),
            })?;
        let sizes = code.scalars.iter().map(|dtype| dtype.0.size());
        if !rest.is_empty() || !scalars.iter().map(|bytes| bytes.len()).eq(sizes) {
            return Err(malformed("its length is wrong"));
        }
        code.types()?;
        Ok((Program(code), scalars.into_iter().map(ScalarBits::new).collect()))
    }
}

macro_rules! by_name {
    ($module:ident, $type:ty, $name:expr, $find:expr) => {
        pub(crate) mod $module {
            use serde::de::{Deserialize, Deserializer, Error};

            pub fn serialize<S: serde::Serializer>(value: &$type, serializer: S) -> Result<S::Ok, S::Error> {
                let name: fn($type) -> &'static str = $name;
                serializer.serialize_str(name(*value))
            }

            pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<$type, D::Error> {
                $find(<&str>::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("an unknown name"))
            }
        }
    };
}
by_name!(op_by_name, &'static stegun_ops::Op, |op| op.name, stegun_ops::find_op);
by_name!(dtype_by_name, stegun_ops::DType, stegun_ops::DType::name, stegun_ops::DType::from_name);
