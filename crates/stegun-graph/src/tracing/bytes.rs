//! A graph as bytes: its nodes as they were declared, the program of their values, and its constants.

use serde::{Deserialize, Serialize};
use stegun_ops::DType;

use super::{Graph, Node, Operation, ValueType};
use crate::{Expr, GraphError, Program};

/// The name and the version of the format.
const HEADER: &[u8] = b"stegun graph 1\n";

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    /// The operation, operands, type and written dtype of each.
    #[serde(borrow)]
    nodes: Vec<(Operation, Vec<usize>, ValueType, Option<&'a str>)>,
    outputs: Vec<usize>,
    /// It has an output for each node. Its inputs are the graph's, and then the constants.
    program: &'a [u8],
    constants: Vec<&'a [u8]>,
}

impl Graph {
    /// The graph in a versioned format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let exprs: Vec<_> = self.nodes.iter().map(|node| node.expr.clone()).collect();
        let (program, arguments) = Program::capture(&exprs, &exprs[..self.input_count]);
        let declared = |it: &Node| {
            (it.operation.clone(), it.operands.clone(), it.value_type.clone(), it.written_as.map(DType::name))
        };
        let stored = Stored {
            nodes: self.nodes.iter().map(declared).collect(),
            outputs: self.outputs.clone(),
            program: &program.to_bytes(&arguments.scalars),
            constants: arguments.inputs.iter().filter_map(Expr::constant_bytes).collect(),
        };
        postcard::to_extend(&stored, HEADER.to_vec()).expect("every list has a length, and a vector has room")
    }

    /// Reads what [`Graph::to_bytes`] wrote, and checks it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Graph, GraphError> {
        let malformed = |why: &str| GraphError::Malformed(why.into());
        let body = bytes.strip_prefix(HEADER).ok_or_else(|| malformed("they have another header"))?;
        let Ok((stored, [])) = postcard::take_from_bytes::<Stored>(body) else {
            return Err(malformed("they are cut short, too long or damaged"));
        };
        match stored.into_graph() {
            Ok(Some(graph)) => Ok(graph),
            Ok(None) => Err(malformed("its nodes do not fit together")),
            Err(error @ GraphError::Malformed(_)) => Err(error),
            Err(error) => Err(malformed(&error.to_string())),
        }
    }
}

impl Stored<'_> {
    fn into_graph(self) -> Result<Option<Graph>, GraphError> {
        let (program, scalars) = Program::from_bytes(self.program)?;
        let names = self.nodes.iter().map_while(|node| match &node.0 {
            Operation::Input(name) => Some(name),
            _ => None,
        });
        let named =
            names.zip(program.inputs()).map(|(name, it)| Expr::input(name.clone(), it.dtype, &it.shape));
        let mut inputs = named.collect::<Result<Vec<_>, _>>()?;
        let input_count = inputs.len();
        for (bytes, slot) in self.constants.iter().zip(&program.inputs()[input_count..]) {
            inputs.push(Expr::from_bytes(bytes, slot.dtype, &slot.shape)?);
        }
        let exprs = program.instantiate(&inputs, &scalars)?;
        let count = self.nodes.len();
        let node = |((operation, operands, value_type, written), expr): ((_, _, _, Option<&str>), _)| Node {
            operation,
            operands,
            value_type,
            expr,
            written_as: written.and_then(DType::from_name),
        };
        let nodes: Vec<_> = self.nodes.into_iter().zip(exprs).map(node).collect();
        let fits = |(at, node): (usize, &Node)| {
            let arity = match &node.operation {
                Operation::Input(_) if at >= input_count || node.expr.id() != inputs[at].id() => {
                    return false;
                }
                Operation::Input(_) | Operation::Constant(_) => 0,
                Operation::Apply(op) => op.params.len(),
                Operation::Dot | Operation::Update(_) => 2,
                _ => 1,
            };
            let ValueType { number, shape, .. } = &node.value_type;
            node.operands.len() == arity
                && node.operands.iter().all(|&operand| operand < at)
                && number.check().is_ok()
                && (number.storage(), &shape[..]) == (node.expr.dtype(), node.expr.shape())
        };
        let is_whole = nodes.len() == count && self.outputs.iter().all(|&output| output < count);
        Ok((is_whole && nodes.iter().enumerate().all(fits)).then_some(Graph {
            nodes,
            input_count,
            outputs: self.outputs,
        }))
    }
}
