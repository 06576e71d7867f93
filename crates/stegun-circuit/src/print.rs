//! A circuit as text and as DOT.

use std::fmt::{self, Display, Formatter};

use crate::text::{self, Line, constant_text, references, type_text};
use crate::{Circuit, Node, Range, Step};

impl Display for Range {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "[{}, {}]", self.low, self.high)
    }
}

/// The right-hand side of the node's line, such as `Lookup(%1, table=0)`.
impl Display for Node {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        fn listed(values: &[impl ToString], shape: &[usize]) -> String {
            constant_text(values.iter().map(ToString::to_string), shape)
        }
        let operands = references(&self.operands);
        match &self.step {
            Step::Input(name) => write!(f, "{}", name.escape_debug()),
            Step::Constant(values) => write!(f, "Constant({})", listed(values, &self.shape)),
            Step::View(positions) => write!(f, "View({operands}, at={})", listed(positions, &self.shape)),
            Step::Lookup(tables) if tables.len() == 1 => write!(f, "Lookup({operands}, table={})", tables[0]),
            Step::Lookup(tables) => write!(f, "Lookup({operands}, tables={})", listed(tables, &self.shape)),
            step => write!(f, "{step:?}({operands})"),
        }
    }
}

impl Circuit {
    fn lines(&self) -> Vec<Line<'_>> {
        let lines = self.nodes().iter().map(|node| Line {
            definition: node.to_string(),
            value_type: type_text(node.is_encrypted, node.range, &node.shape),
            operands: &node.operands,
            is_encrypted: node.is_encrypted,
        });
        lines.collect()
    }

    /// The circuit in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        text::to_dot(&self.lines(), self.outputs())
    }
}

impl Display for Circuit {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        text::write_listing(f, &self.lines(), self.outputs())
    }
}
