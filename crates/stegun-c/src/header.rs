//! The text of `stegun.h`.

use stegun_ops::out::MAX_RANK;
use stegun_ops::{DType, Entry, Op, Visibility, entries};

use crate::scalar::if_on_numbers;
use crate::{status, types};

/// The header for this build of the library.
pub fn header() -> String {
    let dtypes =
        DType::ALL.map(|dtype| format!("    STEGUN_{} = {},\n", dtype.name().to_uppercase(), dtype as u8));
    let on_numbers = on_numbers();
    format!(
        include_str!("stegun.h.in"),
        version = env!("CARGO_PKG_VERSION"),
        major = env!("CARGO_PKG_VERSION_MAJOR"),
        minor = env!("CARGO_PKG_VERSION_MINOR"),
        patch = env!("CARGO_PKG_VERSION_PATCH"),
        max_rank = MAX_RANK,
        dtypes = dtypes.concat(),
        statuses = status::DECLARATION,
        structs = types::DECLARATIONS,
        ops = entries().filter(is_public).map(|entry| prototypes(entry.op, &on_numbers)).collect::<String>(),
    )
}

fn is_public(Entry { op, facts, .. }: &&Entry) -> bool {
    op.parts.is_empty() || facts.visibility != Visibility::Internal
}

/// The name and the width of each entry point on plain numbers.
fn on_numbers() -> Vec<(&'static str, &'static str)> {
    let mut found = Vec::with_capacity(2 * entries().count());
    macro_rules! note {
        ($float:ident $name:ident $($signature:tt)*) => {
            found.push((stringify!($name), stringify!($float)));
        };
    }
    macro_rules! visit {
        ($($entry:tt)*) => {
            if_on_numbers!(note $($entry)*);
        };
    }
    stegun_ops::formula_families!(visit);
    found
}

fn prototypes(op: &Op, on_numbers: &[(&str, &str)]) -> String {
    let doc = op.doc.trim_end().replace("*/", "* /").replace("/*", "/ *").replace('\n', "\n *");
    let widths = on_numbers.iter().filter(|(name, _)| *name == op.name);
    let scalars: String = widths.map(|(_, width)| scalar_prototype(op, width)).collect();
    format!("\n/*{doc} */\n{}{scalars}", tensor_prototype(op))
}

fn tensor_prototype(op: &Op) -> String {
    let inputs: String = op.params.iter().map(|param| format!("const StegunInput *{param}, ")).collect();
    let options = if op.name == "logit" { "const double *eps, " } else { "" };
    let outs: String = match op.parts {
        [] => "StegunOutput *out, ".into(),
        parts => parts.iter().map(|part| format!("StegunOutput *{}, ", part.name)).collect(),
    };
    format!("StegunStatus stegun_{}({inputs}{options}{outs}StegunError *error);\n", op.name)
}

fn scalar_prototype(op: &Op, width: &str) -> String {
    let float = if width == "f32" { "float" } else { "double" };
    let inputs = op.params.iter().enumerate();
    let inputs =
        inputs.map(|(index, param)| format!("{} {param}", if op.is_order(index) { "double" } else { float }));
    let params: Vec<_> =
        inputs.chain(op.parts.iter().map(|part| format!("{float} *{}", part.name))).collect();
    let result = if op.parts.is_empty() { float } else { "void" };
    format!("{result} stegun_{}_{width}({});\n", op.name, params.join(", "))
}

#[test]
fn the_checked_in_header_is_current() {
    assert!(
        include_str!("../include/stegun.h").lines().eq(header().lines()),
        "run: cargo run --package stegun-c --example header > crates/stegun-c/include/stegun.h"
    );
}
