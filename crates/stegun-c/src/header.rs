//! The text of `stegun.h`.

use stegun_ops::out::MAX_RANK;
use stegun_ops::{DType, Entry, Op, Visibility, entries};

use crate::{status, types};

/// The header for this build of the library.
pub fn header() -> String {
    let dtypes =
        DType::ALL.map(|dtype| format!("    STEGUN_{} = {},\n", dtype.name().to_uppercase(), dtype as u8));
    format!(
        include_str!("stegun.h.in"),
        version = env!("CARGO_PKG_VERSION"),
        max_rank = MAX_RANK,
        dtypes = dtypes.concat(),
        statuses = status::DECLARATION,
        structs = types::DECLARATIONS,
        ops = entries().filter(is_generated).map(|entry| prototype(entry.op)).collect::<String>(),
    )
}

/// The template declares `logit`, which has an optional argument.
fn is_generated(Entry { op, facts, .. }: &&Entry) -> bool {
    op.name != "logit" && (op.parts.is_empty() || facts.visibility != Visibility::Internal)
}

fn prototype(op: &Op) -> String {
    let doc = op.doc.trim_end().replace("*/", "* /").replace("/*", "/ *").replace('\n', "\n *");
    let inputs: String = op.params.iter().map(|param| format!("const StegunInput *{param}, ")).collect();
    let outs: String = match op.parts {
        [] => "StegunOutput *out, ".into(),
        parts => parts.iter().map(|part| format!("StegunOutput *{}, ", part.name)).collect(),
    };
    format!("\n/*{doc} */\nStegunStatus stegun_{}({inputs}{outs}StegunError *error);\n", op.name)
}
