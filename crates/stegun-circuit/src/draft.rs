//! A circuit while it is built. Each node is run on the whole inputset as it is added, which gives its range.

use std::collections::HashMap;

use crate::evaluate::{Exact, compute};
use crate::{Circuit, CircuitError, MAX_WORK, Node, Parts, Range, Step, Table};

/// The most values that are kept for the inputset, which take 2 GiB.
const MAX_MEASURED: usize = 1 << 28;

/// Its caller keeps to what [`Step`] says of each node's operands.
#[derive(Default)]
pub struct Draft {
    parts: Parts,
    samples: usize,
    /// For each node, its elements in each sample in turn.
    values: Vec<Vec<i64>>,
    known: HashMap<(Step, Vec<usize>, Vec<usize>), usize>,
    places: HashMap<Table, u32>,
    work: usize,
    measured: usize,
}

fn too_large(what: &str, limit: usize) -> CircuitError {
    CircuitError::TooLarge(format!("{what} more than 2^{} values", limit.ilog2()))
}

impl Draft {
    /// For an inputset of this many samples.
    pub fn new(samples: usize) -> Draft {
        Draft { samples, ..Draft::default() }
    }

    pub fn node(&self, at: usize) -> &Node {
        &self.parts.nodes[at]
    }

    /// Counts some work against the limit, before it is done.
    pub fn reserve(&mut self, work: Option<usize>) -> Result<(), CircuitError> {
        self.work = self.work.saturating_add(work.unwrap_or(usize::MAX));
        if self.work <= MAX_WORK { Ok(()) } else { Err(too_large("the circuit would have", MAX_WORK)) }
    }

    /// Adds an input, before any other node. `values` has its elements in each sample in turn.
    pub fn input(
        &mut self,
        name: &str,
        shape: &[usize],
        is_encrypted: bool,
        values: Vec<i64>,
    ) -> Result<usize, CircuitError> {
        let node = Node { is_encrypted, ..self.start(Step::Input(name.into()), &[], shape)? };
        Ok(self.measure(node, values))
    }

    /// Adds any other node, and gives its position. A step that is written twice is one node, and so one source.
    pub fn push(&mut self, step: Step, operands: &[usize], shape: &[usize]) -> Result<usize, CircuitError> {
        let key = (step.clone(), operands.to_vec(), shape.to_vec());
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let node = self.start(step, operands, shape)?;
        let mut values = Vec::with_capacity(node.size() * self.samples);
        for sample in 0..self.samples {
            let elements =
                |at: usize| &self.values[at][sample * self.node(at).size()..][..self.node(at).size()];
            let operands: Vec<_> = operands.iter().map(|&at| (self.node(at), elements(at))).collect();
            let computed = compute(&mut Exact, &node, &operands, &self.parts.tables);
            values
                .extend(computed.ok_or_else(|| CircuitError::TooLarge("a value overflows 64 bits".into()))?);
        }
        self.known.insert(key, self.values.len());
        Ok(self.measure(node, values))
    }

    fn start(&mut self, step: Step, operands: &[usize], shape: &[usize]) -> Result<Node, CircuitError> {
        let is_encrypted = operands.iter().any(|&at| self.node(at).is_encrypted);
        let node = Node {
            step,
            operands: operands.into(),
            shape: shape.into(),
            range: Range::default(),
            is_encrypted,
        };
        self.reserve(self.parts.work(&node))?;
        self.measured = self.measured.saturating_add(node.size().saturating_mul(self.samples));
        if self.measured <= MAX_MEASURED {
            Ok(node)
        } else {
            Err(too_large("the inputset would give", MAX_MEASURED))
        }
    }

    fn measure(&mut self, node: Node, values: Vec<i64>) -> usize {
        let ends = values.iter().min().zip(values.iter().max());
        let range = ends.map(|(&low, &high)| Range { low, high }).unwrap_or_default();
        self.parts.nodes.push(Node { range, ..node });
        self.values.push(values);
        self.values.len() - 1
    }

    /// The number of a table, whose entries have been reserved. Equal ones share it.
    pub fn table(&mut self, table: Table) -> u32 {
        *self.places.entry(table).or_insert_with_key(|table| {
            self.parts.tables.push(table.clone());
            self.parts.tables.len() as u32 - 1
        })
    }

    /// The circuit of the inputs, and of the nodes and tables that the outputs need.
    pub fn finish(mut self, outputs: &[usize]) -> Result<Circuit, CircuitError> {
        outputs.iter().try_for_each(|&output| self.reserve(Some(self.node(output).size())))?;
        let Parts { nodes, tables, .. } = self.parts;
        let mut is_needed: Vec<_> = nodes.iter().map(|node| matches!(node.step, Step::Input(_))).collect();
        outputs.iter().for_each(|&output| is_needed[output] = true);
        for (at, node) in nodes.iter().enumerate().rev() {
            node.operands.iter().for_each(|&operand| is_needed[operand] |= is_needed[at]);
        }
        let (mut kept, mut positions, mut numbers) = (Parts::default(), Vec::new(), HashMap::new());
        for (mut node, is_needed) in nodes.into_iter().zip(is_needed) {
            positions.push(kept.nodes.len());
            if !is_needed {
                continue;
            }
            node.operands.iter_mut().for_each(|operand| *operand = positions[*operand]);
            if let Step::Lookup(chosen) = &mut node.step {
                for number in chosen {
                    *number = *numbers.entry(*number).or_insert_with(|| {
                        kept.tables.push(tables[*number as usize].clone());
                        kept.tables.len() as u32 - 1
                    });
                }
            }
            kept.nodes.push(node);
        }
        kept.outputs = outputs.iter().map(|&output| positions[output]).collect();
        Ok(Circuit(kept))
    }
}
