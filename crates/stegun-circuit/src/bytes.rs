//! A circuit as bytes, and the checks that make any bytes safe to run.

use crate::{Circuit, CircuitError, MAX_WORK, Node, Parts, Step};

/// The name and the version of the format.
const HEADER: &[u8] = b"stegun circuit 1\n";
const MAX_RANK: usize = 64;

impl Circuit {
    /// The circuit in a versioned format, which is the same on every machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(&self.0, HEADER.to_vec()).expect("every list has a length, and a vector has room")
    }

    /// Reads what [`Circuit::to_bytes`] wrote. The bytes need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Circuit, CircuitError> {
        let read = || {
            let body = bytes.strip_prefix(HEADER).ok_or("they have another header")?;
            match postcard::take_from_bytes::<Parts>(body).map_err(|_| "they are cut short or damaged")? {
                (parts, []) => parts.check().map(|()| Circuit(parts)),
                _ => Err("more bytes follow it"),
            }
        };
        read().map_err(|why| CircuitError::Malformed(why.into()))
    }
}

/// The elements of a shape, with an empty axis counted as one, if they are within the limit.
pub(crate) fn extent(shape: &[usize]) -> Option<usize> {
    let size = shape.iter().try_fold(1usize, |size, &length| size.checked_mul(length.max(1)));
    size.filter(|&size| size <= MAX_WORK && shape.len() <= MAX_RANK)
}

impl Parts {
    fn check(&self) -> Result<(), &'static str> {
        let mut work = self.tables.iter().map(|table| table.values.len()).sum::<usize>();
        for (at, node) in self.nodes.iter().enumerate() {
            if node.operands.iter().any(|&operand| operand >= at) {
                return Err("a node is used before it is defined");
            }
            work = work.saturating_add(self.work(node).ok_or("a shape is too large")?);
            if !self.fits(at) || node.range.low > node.range.high {
                return Err("a node does not fit its operands");
            }
        }
        for &output in &self.outputs {
            work = work.saturating_add(self.nodes.get(output).ok_or("an output is not defined")?.size());
        }
        if work <= MAX_WORK { Ok(()) } else { Err("it is too large") }
    }

    /// The steps of arithmetic in a node, whose operands exist.
    pub(crate) fn work(&self, node: &Node) -> Option<usize> {
        let terms = match (&node.step, node.operands.first()) {
            (Step::Sum | Step::Dot, Some(&first)) => *self.nodes[first].shape.last()?,
            _ => 1,
        };
        extent(&node.shape)?.checked_mul(terms.max(1))
    }

    fn fits(&self, at: usize) -> bool {
        let (node, size) = (&self.nodes[at], self.nodes[at].size());
        let operands: Vec<_> = node.operands.iter().map(|&operand| &self.nodes[operand]).collect();
        let encrypted = operands.iter().filter(|operand| operand.is_encrypted).count();
        let spreads = |operand: &Node| [1, size].contains(&operand.size());
        let leading = |operand: &Node| operand.shape.len().saturating_sub(1);
        let has_shape = match (&node.step, &operands[..]) {
            (Step::Input(_), []) => return at == 0 || matches!(self.nodes[at - 1].step, Step::Input(_)),
            (Step::Constant(values), []) => values.len() == size,
            (Step::Add | Step::Sub, [a, b]) => spreads(a) && spreads(b),
            (Step::Mul, [a, b]) => spreads(a) && spreads(b) && encrypted < 2,
            (Step::Sum, [a]) => node.shape == a.shape[..leading(a)],
            (Step::Dot, [a, b]) => {
                a.shape.last() == b.shape.first()
                    && node.shape.iter().eq(a.shape[..leading(a)].iter().chain(b.shape.iter().skip(1)))
                    && encrypted < 2
            }
            (Step::View(positions), _) => {
                let available =
                    operands.iter().fold(0usize, |sum, operand| sum.saturating_add(operand.size()));
                positions.len() == size && positions.iter().all(|&position| (position as usize) < available)
            }
            (Step::Lookup(tables), [a]) => {
                let covers = |&table: &u32| {
                    self.tables.get(table as usize).is_some_and(|table| {
                        let last = (table.values.len() as u64).checked_sub(1);
                        (table.first, last) == (a.range.low, Some(a.range.width()))
                    })
                };
                a.size() == size && [1, size].contains(&tables.len()) && tables.iter().all(covers)
            }
            _ => false,
        };
        has_shape && node.is_encrypted == (encrypted > 0)
    }
}
