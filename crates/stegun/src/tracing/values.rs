//! The values of a graph while it is lowered, and how one becomes a node of the circuit.
//!
//! A *root* is an input, or an integer node that depends on several others. Every element of a value depends on at
//! most one element of one root. So setting all the roots to a number, in the value's formula, gives each element's
//! entry for that number in its table.

use std::rc::Rc;

use stegun_circuit::{CircuitError, Draft, Step, Table};
use stegun_graph::{Expr, GraphError, Listing};
use stegun_ops::DType;

use crate::graph::{EvaluateError, Inputs};

/// A root, and the position of one of its elements.
pub(super) type Source = Option<(u32, u32)>;

#[derive(Clone)]
pub(super) struct Value {
    /// Its formula in the roots, each of which is an input tagged with its node. Every integer has 64 bits.
    pub expr: Expr,
    pub sources: Rc<[Source]>,
    /// Its node, if it needs no table of its own.
    pub node: Option<usize>,
    /// The dtype that NumPy gives it when the arguments are int64, or none for a plain integer.
    pub dtype: Option<DType>,
}

impl Value {
    pub fn shape(&self) -> &[usize] {
        self.expr.shape()
    }

    pub fn is_known(&self) -> bool {
        self.sources.iter().all(Option::is_none)
    }

    /// Whether a sum with it can do without a table.
    pub fn is_linear(&self) -> bool {
        !self.expr.dtype().is_float() && (self.node.is_some() || self.is_known())
    }

    pub fn known(expr: Expr) -> Value {
        Value { sources: vec![None; expr.size()].into(), node: None, dtype: Some(expr.dtype()), expr }
    }

    pub fn integer(value: i64) -> Value {
        Value { dtype: None, ..Value::known(Expr::integer(value, DType::I64)) }
    }

    /// The same numbers in another dtype, which holds them.
    pub fn as_dtype(&self, dtype: DType) -> Value {
        Value { expr: self.expr.cast(dtype), dtype: Some(dtype), ..self.clone() }
    }
}

/// Why a node could not be lowered.
pub(super) enum Fault {
    Unsupported(String),
    Circuit(CircuitError),
}

pub(super) type Lowered<T = Value> = Result<T, Fault>;

impl From<CircuitError> for Fault {
    fn from(error: CircuitError) -> Fault {
        Fault::Circuit(error)
    }
}

impl From<GraphError> for Fault {
    fn from(error: GraphError) -> Fault {
        Fault::Unsupported(error.to_string())
    }
}

impl From<EvaluateError> for Fault {
    fn from(error: EvaluateError) -> Fault {
        Fault::Unsupported(error.to_string())
    }
}

/// The source that two have in common, or an error if they differ.
pub(super) fn joined(a: Source, b: Source) -> Result<Source, [u32; 2]> {
    match (a, b) {
        (Some(a), Some(b)) if a != b => Err([a.0, b.0]),
        _ => Ok(a.or(b)),
    }
}

pub(super) struct Lowering {
    pub draft: Draft,
}

impl Lowering {
    /// A node as a root.
    pub fn root(&self, node: usize) -> Lowered {
        let expr = Expr::input(node, DType::I64, &self.draft.node(node).shape)?;
        let sources = (0..expr.size()).map(|position| Some((node as u32, position as u32))).collect();
        Ok(Value { expr, sources, node: Some(node), dtype: Some(DType::I64) })
    }

    /// A new node on some values, as a root.
    pub fn push(&mut self, step: Step, operands: &[&Value], shape: &[usize]) -> Lowered {
        let nodes = operands.iter().map(|operand| self.node(operand)).collect::<Lowered<Vec<_>>>()?;
        let node = self.draft.push(step, &nodes, shape)?;
        self.root(node)
    }

    /// The refusal of a float that these two roots meet in.
    pub fn two_sources(&self, roots: [u32; 2]) -> Fault {
        Fault::Unsupported(match roots.map(|root| self.draft.node(root as usize).is_encrypted) {
            [true, true] => "a float there depends on two encrypted values, and a table has only one argument".into(),
            _ => "a float there depends on two values that are not known yet, and a table has only one argument".into(),
        })
    }

    /// The node of an integer or a bool. What is neither known nor linear becomes a lookup.
    pub fn node(&mut self, value: &Value) -> Lowered<usize> {
        if let Some(node) = value.node {
            return Ok(node);
        }
        let Some(&first) = value.sources.iter().flatten().next() else {
            let elements = evaluate(&value.expr, 0..=0)?;
            return Ok(self.draft.push(Step::Constant(elements), &[], value.shape())?);
        };
        let sources: Vec<_> = value.sources.iter().map(|source| source.unwrap_or(first)).collect();
        let argument = self.picked(&sources, value.shape())?;
        let range = self.draft.node(argument).range;
        let entries = usize::try_from(range.width()).ok().and_then(|it| it.checked_add(1));
        let entries = entries.and_then(|it| it.checked_mul(sources.len()));
        self.draft.reserve(entries).map_err(|error| {
            CircuitError::TooLarge(format!("{error}, with a table over the range {range} for each element"))
        })?;
        let by_argument = evaluate(&value.expr, range.low..=range.high)?;
        let table = |position: usize| {
            let values = by_argument[position..].iter().step_by(sources.len()).copied().collect();
            self.draft.table(Table { first: range.low, values })
        };
        let mut tables: Vec<_> = (0..sources.len()).map(table).collect();
        if tables.iter().all(|&table| table == tables[0]) {
            tables.truncate(1);
        }
        Ok(self.draft.push(Step::Lookup(tables), &[argument], value.shape())?)
    }

    /// A node with these elements of roots.
    fn picked(&mut self, sources: &[(u32, u32)], shape: &[usize]) -> Lowered<usize> {
        let mut roots: Vec<_> = sources.iter().map(|source| source.0 as usize).collect();
        roots.sort_unstable();
        roots.dedup();
        let mut starts = vec![0];
        roots
            .iter()
            .for_each(|&root| starts.push(starts[starts.len() - 1] + self.draft.node(root).size() as u32));
        let position = |&(root, position): &(u32, u32)| {
            starts[roots.partition_point(|&it| it < root as usize)] + position
        };
        self.view(&roots, sources.iter().map(position).collect(), shape)
    }

    /// A view of some nodes, or the one itself if that changes nothing.
    pub fn view(&mut self, nodes: &[usize], positions: Vec<u32>, shape: &[usize]) -> Lowered<usize> {
        match nodes {
            &[node]
                if self.draft.node(node).shape == shape
                    && positions.iter().copied().eq(0..positions.len() as u32) =>
            {
                Ok(node)
            }
            _ => Ok(self.draft.push(Step::View(positions), nodes, shape)?),
        }
    }
}

/// The elements of a formula with all its roots at each of these numbers in turn.
fn evaluate(expr: &Expr, arguments: std::ops::RangeInclusive<i64>) -> Lowered<Vec<i64>> {
    let outputs = [expr.cast(DType::I64)];
    let nodes = Listing::new(&outputs).entries.into_iter().map(|entry| entry.expr);
    let roots: Vec<_> = nodes.filter(|node| node.tag::<usize>().is_some()).collect();
    let (mut filled, mut elements) =
        (vec![0; roots.iter().map(|root| root.size()).max().unwrap_or(0)], Vec::new());
    for argument in arguments {
        filled.fill(argument);
        let inputs =
            roots.iter().try_fold(Inputs::new(), |inputs, root| inputs.with(root, &filled[..root.size()]))?;
        elements.extend(inputs.evaluate(&outputs)?[0].as_slice::<i64>().expect("it was cast to that"));
    }
    Ok(elements)
}
