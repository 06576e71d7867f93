//! A graph as text and as DOT.

use std::fmt::{self, Display, Formatter};

use stegun_ops::ops;

use super::{Graph, Node, Operation};
use crate::Expr;
use crate::print::{Tuple, references};

/// A constant with more elements than this shows only its first few.
const LONG_CONSTANT: usize = 32;

/// The types line up after the longest definition, within these limits.
const COLUMN: (usize, usize) = (36, 100);

/// The values of a constant on one line, nested as NumPy prints them. `None` for any other node.
pub(super) fn constant_text(value: &Expr) -> Option<String> {
    let elements = value.constant_elements()?.map(|bits| bits.text(value.dtype()));
    if value.size() > LONG_CONSTANT {
        return Some(format!("[{} ...]", elements.take(3).collect::<Vec<_>>().join(" ")));
    }
    let nest = |items: Vec<String>, &extent: &usize| {
        items.chunks(extent.max(1)).map(|row| format!("[{}]", row.join(" "))).collect()
    };
    Some(value.shape().iter().rev().fold(elements.collect(), nest).pop().unwrap_or_else(|| "[]".into()))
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
        let lines: Vec<_> =
            self.nodes.iter().enumerate().map(|(at, node)| format!("%{at} = {node}")).collect();
        let width =
            lines.iter().map(|line| line.chars().count()).max().unwrap_or(0).clamp(COLUMN.0, COLUMN.1);
        for (line, node) in lines.iter().zip(&self.nodes) {
            writeln!(f, "{line:width$} # {}", node.value_type)?;
        }
        write!(f, "return({})", references(&self.outputs))
    }
}

impl Graph {
    /// The graph in Graphviz's DOT language. Encrypted nodes are shaded, outputs have a double border, and an
    /// edge is labelled with the position of its operand.
    pub fn to_dot(&self) -> String {
        let mut dot = String::from("digraph {\n  node [shape=box, fontname=monospace];\n");
        let mut borders = vec![1; self.nodes.len()];
        self.outputs.iter().for_each(|&output| borders[output] = 2);
        for (at, (node, borders)) in self.nodes.iter().zip(borders).enumerate() {
            let text = node.to_string().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            let style = if node.value_type.is_encrypted { "filled" } else { "solid" };
            let label = format!("%{at} = {text}\\n{}", node.value_type);
            dot += &format!("  n{at} [label=\"{label}\", style={style}, peripheries={borders}];\n");
            for (index, operand) in node.operands.iter().enumerate() {
                dot += &format!("  n{operand} -> n{at} [label={index}];\n");
            }
        }
        dot + "}\n"
    }
}
