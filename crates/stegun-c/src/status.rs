//! Status codes and error messages.

use core::fmt::{self, Write};

use stegun_ops::out::{Error, Problem};

use crate::types::StegunError;

macro_rules! statuses {
    ($(#[doc = $doc:literal] $variant:ident as $name:literal = $code:literal,)+) => {
        #[repr(i32)]
        pub(crate) enum Status {
            $(#[doc = $doc] $variant = $code,)+
        }

        #[cfg(feature = "std")]
        pub(crate) const DECLARATION: &str = concat!(
            "typedef int32_t StegunStatus;\nenum {\n",
            $("    ", $name, " = ", $code, ", /*", $doc, " */\n",)+
            "};\n"
        );
    };
}
statuses! {
    /// The result was written.
    Ok as "STEGUN_OK" = 0,
    /// An argument is missing or malformed, or no op has that name.
    BadArgument as "STEGUN_BAD_ARGUMENT" = 1,
    /// The dtypes do not promote, the op does not take them, or `out` cannot hold the result.
    BadDType as "STEGUN_BAD_DTYPE" = 2,
    /// A scalar is out of range.
    BadValue as "STEGUN_BAD_VALUE" = 3,
    /// The inputs do not broadcast, or a rank or size is too large.
    BadShape as "STEGUN_BAD_SHAPE" = 4,
    /// `out` has the wrong shape, or too little capacity.
    BadOutShape as "STEGUN_BAD_OUT_SHAPE" = 5,
    /// `out` overlaps itself, another output, or an input that it is not.
    Overlap as "STEGUN_OVERLAP" = 6,
}

#[cold]
pub(crate) fn refuse(error: Option<&mut StegunError>, refusal: Error) -> Status {
    use Problem::*;
    let status = match refusal.problem {
        NoCommonDType | Unsupported(_) | Cast { .. } | NotPromotedDType { .. } => Status::BadDType,
        Unrepresentable { .. } | OrderTooLarge(_) => Status::BadValue,
        Rank(_) | TooLarge(_) | Broadcast { .. } => Status::BadShape,
        ShapeMismatch { .. } | Capacity { .. } => Status::BadOutShape,
        Overlap(_) | SelfOverlap(_) | SharedOutput => Status::Overlap,
        _ => Status::BadArgument,
    };
    fail(error, status, format_args!("{refusal}"))
}

#[cold]
pub(crate) fn fail(error: Option<&mut StegunError>, status: Status, message: fmt::Arguments) -> Status {
    if let Some(error) = error {
        error.message.fill(0);
        let [room @ .., _terminator] = &mut error.message;
        // A message that does not fit is cut short.
        let _ = Message(room.iter_mut()).write_fmt(message);
    }
    status
}

struct Message<'a>(core::slice::IterMut<'a, u8>);

impl Write for Message<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().try_for_each(|byte| self.0.next().map(|slot| *slot = byte).ok_or(fmt::Error))
    }
}
