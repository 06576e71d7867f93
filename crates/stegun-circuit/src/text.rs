//! The printed forms that circuits and graphs share.

use std::fmt::{self, Display, Formatter};

/// The types line up after the longest definition, within these limits.
const COLUMN: (usize, usize) = (36, 100);

/// Prints as Python's tuples do, which is how the users of array libraries write shapes.
pub struct Tuple<'a, T>(pub &'a [T]);

impl<T: Display> Display for Tuple<'_, T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let items: Vec<_> = self.0.iter().map(T::to_string).collect();
        write!(f, "({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
    }
}

pub fn references(positions: &[usize]) -> String {
    positions.iter().map(|position| format!("%{position}")).collect::<Vec<_>>().join(", ")
}

/// A type such as `EncryptedTensor<element, shape=(2,)>`.
pub fn type_text(is_encrypted: bool, element: impl Display, shape: &[usize]) -> String {
    let label = if is_encrypted { "Encrypted" } else { "Clear" };
    match shape {
        [] => format!("{label}Scalar<{element}>"),
        _ => format!("{label}Tensor<{element}, shape={}>", Tuple(shape)),
    }
}

/// The elements of a constant on one line, nested as NumPy prints them. A long one shows only its first few.
pub fn constant_text(elements: impl Iterator<Item = String>, shape: &[usize]) -> String {
    const LONG: usize = 32;
    if shape.iter().product::<usize>() > LONG {
        return format!("[{} ...]", elements.take(3).collect::<Vec<_>>().join(" "));
    }
    let nest = |items: Vec<String>, &extent: &usize| {
        items.chunks(extent.max(1)).map(|row| format!("[{}]", row.join(" "))).collect()
    };
    shape.iter().rev().fold(elements.collect(), nest).pop().unwrap_or_else(|| "[]".into())
}

/// What is shown of a node.
pub struct Line<'a> {
    pub definition: String,
    pub value_type: String,
    pub operands: &'a [usize],
    pub is_encrypted: bool,
}

/// One aligned line a node, and then the outputs.
pub fn write_listing(f: &mut Formatter, lines: &[Line], outputs: &[usize]) -> fmt::Result {
    let left: Vec<_> =
        lines.iter().enumerate().map(|(at, line)| format!("%{at} = {}", line.definition)).collect();
    let width = left.iter().map(|text| text.chars().count()).max().unwrap_or(0).clamp(COLUMN.0, COLUMN.1);
    for (text, line) in left.iter().zip(lines) {
        writeln!(f, "{text:width$} # {}", line.value_type)?;
    }
    write!(f, "return({})", references(outputs))
}

/// Graphviz's DOT language. Encrypted nodes are shaded, outputs have a double border, and an edge is labelled
/// with the position of its operand.
pub fn to_dot(lines: &[Line], outputs: &[usize]) -> String {
    let mut dot = String::from("digraph {\n  node [shape=box, fontname=monospace];\n");
    let mut borders = vec![1; lines.len()];
    outputs.iter().for_each(|&output| borders[output] = 2);
    for (at, (line, borders)) in lines.iter().zip(borders).enumerate() {
        let text = line.definition.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let style = if line.is_encrypted { "filled" } else { "solid" };
        let label = format!("%{at} = {text}\\n{}", line.value_type);
        dot += &format!("  n{at} [label=\"{label}\", style={style}, peripheries={borders}];\n");
        for (index, operand) in line.operands.iter().enumerate() {
            dot += &format!("  n{operand} -> n{at} [label={index}];\n");
        }
    }
    dot + "}\n"
}
