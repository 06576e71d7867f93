//! A graph as text and as DOT.

use std::fmt::{self, Display, Formatter};

use stegun_circuit::text::{self, Line};
use stegun_ops::ops;

use super::{Graph, Node, Operation};
use crate::Expr;
use crate::print::{Tuple, references};

/// The values of a constant on one line. `None` for any other node.
pub(super) fn constant_text(value: &Expr) -> Option<String> {
    Some(text::constant_text(value.constant_elements()?.map(|bits| bits.text(value.dtype())), value.shape()))
}

impl Operation {
    /// A name such as `Input`, `Constant`, `Add`, `Sub`, `Mul`, `Div`, `LogNdtr` or `Sum`.
    pub fn name(&self) -> String {
        let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
        match self {
            Operation::Input(_) => "Input".into(),
            Operation::Constant(_) => "Constant".into(),
            Operation::Apply(op)
                if [&ops::subtract::OP, &ops::multiply::OP, &ops::divide::OP].contains(op) =>
            {
                capitalise(&op.name[..3])
            }
            Operation::Apply(op) => op.name.split('_').map(capitalise).collect(),
            Operation::View(_) => "View".into(),
            Operation::Scatter(_) => "Scatter".into(),
            Operation::Update(_) => "Update".into(),
            Operation::Reduce(reduction, _) => format!("{reduction:?}"),
            Operation::Cast | Operation::Broadcast | Operation::Dot => format!("{self:?}"),
        }
    }
}

/// The right-hand side of the node's line, such as `Sub(%1, %0)`.
impl Display for Node {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (name, operands) = (self.operation.name(), references(&self.operands));
        match &self.operation {
            Operation::Input(input) => write!(f, "{}", input.escape_debug()),
            Operation::Constant(values) => write!(f, "{name}({values})"),
            Operation::View(layout) | Operation::Scatter(layout) | Operation::Update(layout) => {
                write!(f, "{name}({operands}, offset={}, strides={})", layout.offset, Tuple(&layout.strides))
            }
            Operation::Reduce(_, axes) => write!(f, "{name}({operands}, axes={})", Tuple(axes)),
            _ => write!(f, "{name}({operands})"),
        }
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        text::write_listing(f, &self.lines(), &self.outputs)
    }
}

impl Graph {
    fn lines(&self) -> Vec<Line<'_>> {
        let lines = self.nodes.iter().map(|node| Line {
            definition: node.to_string(),
            value_type: node.value_type.to_string(),
            operands: &node.operands,
            is_encrypted: node.value_type.is_encrypted,
        });
        lines.collect()
    }

    /// The graph in Graphviz's DOT language. Encrypted nodes are shaded, outputs have a double border, and an
    /// edge is labelled with the position of its operand.
    pub fn to_dot(&self) -> String {
        text::to_dot(&self.lines(), &self.outputs)
    }
}
