//! What each step means, over any kind of value; and running a circuit in the clear.

use crate::{Circuit, CircuitError, Node, Range, Step, Table};

/// Values that a circuit can compute with.
pub(crate) trait Arithmetic {
    type Value;

    fn constant(value: i64) -> Self::Value;
    fn copy(&mut self, value: &Self::Value) -> Option<Self::Value>;
    /// Adds `a` times `b` to `total`. One of those is not encrypted.
    fn add_product(&mut self, total: &mut Self::Value, a: &Self::Value, b: &Self::Value) -> Option<()>;
    /// The table's result, which is known to be in `range`.
    fn look_up(&mut self, table: &Table, range: Range, value: &Self::Value) -> Option<Self::Value>;
}

/// The elements of a node that is no input, unless the arithmetic gives out.
pub(crate) fn compute<A: Arithmetic>(
    arithmetic: &mut A,
    node: &Node,
    operands: &[(&Node, &[A::Value])],
    tables: &[Table],
) -> Option<Vec<A::Value>> {
    let at = |operand: usize, index: usize| &operands[operand].1[index % operands[operand].1.len()];
    let [one, minus_one] = [1, -1].map(A::constant);
    let length = operands.first().and_then(|first| first.0.shape.last().copied()).unwrap_or(1);
    let mut ends = Vec::with_capacity(operands.len());
    operands.iter().for_each(|operand| ends.push(ends.last().unwrap_or(&0) + operand.1.len()));
    let element = |index: usize| {
        let mut total = A::constant(0);
        let mut add = |a, b| arithmetic.add_product(&mut total, a, b);
        match &node.step {
            Step::Input(_) => unreachable!("an input is given"),
            Step::Constant(values) => return Some(A::constant(values[index])),
            Step::View(positions) => {
                let position = positions[index] as usize;
                let operand = ends.partition_point(|&end| end <= position);
                return arithmetic.copy(at(operand, position + operands[operand].1.len() - ends[operand]));
            }
            Step::Lookup(chosen) => {
                let table = &tables[chosen[index % chosen.len()] as usize];
                return arithmetic.look_up(table, node.range, at(0, index));
            }
            Step::Add => add(at(0, index), &one).and(add(at(1, index), &one)),
            Step::Sub => add(at(0, index), &one).and(add(at(1, index), &minus_one)),
            Step::Mul => add(at(0, index), at(1, index)),
            Step::Sum => (0..length).try_for_each(|k| add(at(0, index * length + k), &one)),
            Step::Dot => {
                let columns: usize = operands[1].0.shape[1..].iter().product();
                let (row, column) = (index / columns, index % columns);
                (0..length).try_for_each(|k| add(at(0, row * length + k), at(1, k * columns + column)))
            }
        }?;
        Some(total)
    };
    (0..node.size()).map(element).collect()
}

/// Integers of 64 bits, which give out if they overflow.
pub(crate) struct Exact;

impl Arithmetic for Exact {
    type Value = i64;

    fn constant(value: i64) -> i64 {
        value
    }

    fn copy(&mut self, value: &i64) -> Option<i64> {
        Some(*value)
    }

    fn add_product(&mut self, total: &mut i64, a: &i64, b: &i64) -> Option<()> {
        (i128::from(*total) + i128::from(*a) * i128::from(*b)).try_into().ok().map(|sum| *total = sum)
    }

    fn look_up(&mut self, table: &Table, _: Range, value: &i64) -> Option<i64> {
        table.values.get(usize::try_from(value.checked_sub(table.first)?).ok()?).copied()
    }
}

impl Circuit {
    /// The outputs for these arguments, in the clear. Every array is in row-major order.
    ///
    /// A value outside the range of its node is an error.
    pub fn run(&self, arguments: &[impl AsRef<[i64]>]) -> Result<Vec<Vec<i64>>, CircuitError> {
        self.check_count(arguments.len())?;
        let mut values: Vec<Vec<i64>> = Vec::with_capacity(self.nodes().len());
        for (at, node) in self.nodes().iter().enumerate() {
            let operands: Vec<_> =
                node.operands.iter().map(|&it| (&self.nodes()[it], &values[it][..])).collect();
            let elements = match arguments.get(at) {
                Some(given) => given.as_ref().to_vec(),
                None => compute(&mut Exact, node, &operands, self.tables())
                    .ok_or_else(|| CircuitError::TooLarge(format!("%{at} = {node} overflows 64 bits")))?,
            };
            self.check_values(at, &elements)?;
            values.push(elements);
        }
        Ok(self.outputs().iter().map(|&output| values[output].clone()).collect())
    }

    /// Refuses the wrong number of arguments.
    #[doc(hidden)]
    pub fn check_count(&self, given: usize) -> Result<(), CircuitError> {
        match self.inputs().len() {
            count if count == given => Ok(()),
            count => {
                Err(CircuitError::Arguments(format!("the circuit takes {count} arguments, not {given}")))
            }
        }
    }

    /// Refuses elements that the node at this position cannot have.
    #[doc(hidden)]
    pub fn check_values(&self, at: usize, elements: &[i64]) -> Result<(), CircuitError> {
        let node = &self.nodes()[at];
        if elements.len() != node.size() {
            let (size, given) = (node.size(), elements.len());
            return Err(CircuitError::Arguments(format!("%{at} = {node} has {size} elements, not {given}")));
        }
        elements.iter().find(|&&value| !node.range.contains(value)).map_or(Ok(()), |&value| {
            Err(CircuitError::OutOfRange { node: format!("%{at} = {node}"), value, range: node.range })
        })
    }
}
