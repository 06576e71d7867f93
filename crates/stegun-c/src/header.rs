//! The text of `stegun.h`.

use stegun_ops::out::MAX_RANK;
use stegun_ops::{DType, Op, all_ops};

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
        ops = all_ops().filter(|op| op.name != "logit").map(prototype).collect::<String>(),
    )
}

fn prototype(op: &Op) -> String {
    let doc = op.doc.trim_end().replace("*/", "* /").replace("/*", "/ *").replace('\n', "\n *");
    let inputs: String = op.params.iter().map(|param| format!("const StegunInput *{param}, ")).collect();
    format!("\n/*{doc} */\nStegunStatus stegun_{}({inputs}StegunOutput *out, StegunError *error);\n", op.name)
}
