//! Graphs and plans as text.

use std::fmt::{self, Display, Formatter};

pub(crate) use stegun_circuit::text::{Tuple, references};

use crate::plan::{Action, Plan};
use crate::{Entry, Expr, Kind, Listing};

fn definition(Entry { expr, operands }: &Entry) -> String {
    let operands = references(operands);
    match expr.kind() {
        Kind::Input(_) => {
            let name = expr.tag::<String>().map(String::as_str).or(expr.tag::<&str>().copied());
            name.unwrap_or("input").escape_debug().to_string()
        }
        Kind::Scalar(bits) => bits.text(expr.dtype()),
        Kind::Primitive(primitive) => primitive.rules().text(&operands),
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let line = |(position, entry)| format!("%{position} = {}", definition(entry));
        let lines: Vec<_> = self.entries.iter().enumerate().map(line).collect();
        let width = lines.iter().map(String::len).max().unwrap_or(0).min(60);
        for (line, Entry { expr, .. }) in lines.iter().zip(&self.entries) {
            writeln!(f, "{line:width$}  # {}{:?}", expr.dtype(), expr.shape())?;
        }
        write!(f, "return({})", references(&self.outputs))
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Listing::new(std::slice::from_ref(self)).fmt(f)
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "Expr({:?}, {}{:?})", self.kind(), self.dtype(), self.shape())
    }
}

impl Display for Plan {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (index, stage) in self.stages.iter().enumerate() {
            if let Some(call) = &stage.call {
                writeln!(
                    f,
                    "stage {index}: {} {:?}",
                    call.primitive.rules().text("").replace("(, ", "("),
                    stage.shape
                )?;
                continue;
            }
            let ops = stage.instructions.iter().filter(|step| matches!(step.action, Action::Apply { .. }));
            let reductions = stage.stores.iter().filter(|store| store.reduction.is_some()).count();
            writeln!(
                f,
                "stage {index}: loop {:?}, loads {}, ops {}, stores {}, reductions {reductions}",
                stage.shape,
                stage.loads.len(),
                ops.count(),
                stage.stores.len() - reductions,
            )?;
        }
        Ok(())
    }
}
