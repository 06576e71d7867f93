//! Element-wise calls on arrays in memory, and their totals, noted in a list and not yet as nodes.
//!
//! Making, walking and freeing nodes is most of a small call. A function that does nothing else needs none: its
//! list is the key of its plan. Whatever does need a node has them all built first, which empties the list.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use stegun_graph::plan::Plan;
use stegun_graph::{Expr, Kind, Listing, ScalarBits, Shape};
use stegun_ops::{DType, MAX_PARAMS};

use super::evaluate::Addresses;
use super::locked::Locked;
use super::rules::{Argument, Arguments, Rule};
use super::source::Source;

/// Past these, calls become nodes at once.
const MAX_CALLS: usize = 1024;
const MAX_ARRAYS: usize = 32;
/// The table of plans is emptied at this size.
const MAX_KEPT: usize = 256;

/// The result of a call on a tape.
#[derive(Clone, Copy)]
pub(super) struct Noted {
    call: u16,
    /// Its place among the tape's shapes.
    shape: u16,
    pub dtype: DType,
}

/// The place of the shape with no axes.
const SINGLE: u16 = 0;

impl Noted {
    pub fn is_single(self) -> bool {
        self.shape == SINGLE
    }
}

#[derive(Clone, Copy)]
enum Operand {
    Absent,
    Call(u16),
    Array(u16),
    Number(u16),
    /// A number whose value decides which nodes are built.
    Fixed(u16),
}

struct Call {
    /// With none, it is the sum of all the floats of its operand.
    rule: Option<&'static Rule>,
    operands: [Operand; MAX_PARAMS],
}

#[derive(Default)]
pub(super) struct Tape {
    calls: Vec<Call>,
    /// The nodes that read memory.
    arrays: Vec<Expr>,
    /// The place of each one's shape.
    array_shapes: SmallVec<[u16; 8]>,
    /// Each shape with axes, once.
    shapes: SmallVec<[Shape; 2]>,
    /// Each in the dtype of its operand.
    numbers: Vec<(ScalarBits, DType)>,
    /// The slot in the registry of each stand-in that was given a result. It may be another's by now.
    pub slots: Vec<u32>,
}

/// The nodes of a tape's calls and numbers that are needed.
pub(super) struct Built {
    calls: Vec<Option<Expr>>,
    numbers: Vec<Option<Expr>>,
}

impl Built {
    pub fn node(&self, result: Noted) -> Expr {
        self.calls[usize::from(result.call)].clone().expect("it was asked for")
    }
}

/// A plan, and where on a tape its arguments are.
struct Kept {
    plan: Arc<Plan>,
    arrays: Vec<usize>,
    /// The plan's scalars, each with the number that takes its place, and the first that the plan takes it to equal.
    scalars: Vec<(ScalarBits, Option<usize>, usize)>,
}

static KEPT: Locked<FxHashMap<Vec<u64>, Kept>> = Locked::new(FxHashMap::with_hasher(FxBuildHasher));

/// All that a run needs. The arrays keep its memory alive.
pub(super) struct Ready {
    pub plan: Arc<Plan>,
    pub scalars: Vec<ScalarBits>,
    pub addresses: Addresses,
    pub _arrays: SmallVec<[Expr; 4]>,
}

impl Tape {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.arrays.is_empty()
    }

    pub fn shape(&self, result: Noted) -> &[usize] {
        self.shape_at(result.shape)
    }

    fn shape_at(&self, place: u16) -> &[usize] {
        usize::from(place).checked_sub(1).map_or(&[], |at| &self.shapes[at])
    }

    fn place_of(&mut self, shape: &[usize]) -> u16 {
        let known = self.shapes.iter().position(|it| it[..] == *shape);
        if known.is_none() {
            self.shapes.push(shape.into());
        }
        known.map_or(self.shapes.len(), |at| at + 1) as u16
    }

    /// The shape that two broadcast to, if they do and it is small enough that no node of it can be refused.
    #[inline]
    fn broadcast(&mut self, a: u16, b: u16) -> Option<u16> {
        if a == b || a.min(b) == SINGLE {
            return Some(a.max(b));
        }
        let (a, b) = (self.shape_at(a), self.shape_at(b));
        let (mut wide, other) = if a.len() < b.len() { (Shape::from(b), a) } else { (Shape::from(a), b) };
        for (extent, &other) in wide.iter_mut().rev().zip(other.iter().rev()) {
            *extent =
                if *extent == 1 { other } else { (other == 1 || other == *extent).then_some(*extent)? };
        }
        wide.iter().try_fold(1u32, |size, &it| size.checked_mul(u32::try_from(it.max(1)).ok()?))?;
        Some(self.place_of(&wide))
    }

    /// Notes a call that cannot fail, if it reads only numbers, arrays in memory and this tape's results.
    #[inline]
    pub fn note(&mut self, rule: &'static Rule, arguments: &[Argument]) -> Option<Noted> {
        if self.calls.len() == MAX_CALLS || self.numbers.len() > MAX_CALLS * MAX_PARAMS {
            return None;
        }
        if self.calls.capacity() == 0 {
            (self.calls, self.numbers, self.slots) =
                (Vec::with_capacity(32), Vec::with_capacity(32), Vec::with_capacity(32));
        }
        let (mut operands, mut shape) = ([Operand::Absent; MAX_PARAMS], SINGLE);
        for (index, argument) in arguments.iter().enumerate() {
            let (operand, own) = match argument {
                Argument::Noted(result) => (Operand::Call(result.call), result.shape),
                Argument::Node(node) if !node.shape().is_empty() => {
                    let at = self.array(node)?;
                    (Operand::Array(at), self.array_shapes[usize::from(at)])
                }
                _ => {
                    operands[index] = Operand::Number(self.numbers.len() as u16);
                    self.numbers.push(rule.number(index, argument)?);
                    continue;
                }
            };
            (operands[index], shape) = (operand, self.broadcast(shape, own)?);
        }
        // A single integer has a class of its own, and a single bool is usually read at once.
        if shape == SINGLE && !rule.result.is_float() {
            return None;
        }
        if let Operand::Number(at) = operands[1]
            && rule.has_shortcut(self.numbers[usize::from(at)])
        {
            operands[1] = Operand::Fixed(at);
        }
        self.calls.push(Call { rule: Some(rule), operands });
        Some(Noted { call: self.calls.len() as u16 - 1, shape, dtype: rule.result })
    }

    /// Notes the sum of all of a result, if that is of floats.
    pub fn note_total(&mut self, terms: Noted) -> Option<Noted> {
        let mut operands = [Operand::Absent; MAX_PARAMS];
        operands[0] = Operand::Call(terms.call);
        (terms.dtype.is_float() && self.calls.len() < MAX_CALLS).then(|| {
            self.calls.push(Call { rule: None, operands });
            Noted { call: self.calls.len() as u16 - 1, shape: SINGLE, ..terms }
        })
    }

    #[inline]
    fn array(&mut self, node: &Expr) -> Option<u16> {
        let known = self.arrays.iter().position(|it| it.id() == node.id());
        if known.is_none() {
            node.tag::<Source>().filter(|_| self.arrays.len() < MAX_ARRAYS)?;
            let shape = self.place_of(node.shape());
            self.arrays.push(node.clone());
            self.array_shapes.push(shape);
        }
        Some(known.unwrap_or(self.arrays.len() - 1) as u16)
    }

    /// The nodes that some results need.
    pub fn build(&self, results: impl Iterator<Item = Noted>) -> Built {
        let mut is_needed = vec![false; self.calls.len()];
        results.for_each(|result| is_needed[usize::from(result.call)] = true);
        for (at, call) in self.calls.iter().enumerate().rev() {
            for operand in call.operands {
                if let Operand::Call(earlier) = operand {
                    is_needed[usize::from(earlier)] |= is_needed[at];
                }
            }
        }
        let mut built =
            Built { calls: Vec::with_capacity(self.calls.len()), numbers: vec![None; self.numbers.len()] };
        for (call, is_needed) in self.calls.iter().zip(is_needed) {
            let node = is_needed.then(|| {
                let argument = |operand| {
                    let number = |at: u16| {
                        Expr::from_bits(self.numbers[usize::from(at)].0, self.numbers[usize::from(at)].1)
                    };
                    Some(Argument::Node(match operand {
                        Operand::Absent => return None,
                        Operand::Call(at) => built.calls[usize::from(at)].clone()?,
                        Operand::Array(at) => self.arrays[usize::from(at)].clone(),
                        Operand::Number(at) => built.numbers[usize::from(at)].insert(number(at)).clone(),
                        Operand::Fixed(at) => number(at),
                    }))
                };
                let arguments: Arguments = call.operands.into_iter().map_while(argument).collect();
                let node = match (call.rule, &arguments[..]) {
                    (Some(rule), _) => rule.build(arguments).ok().flatten(),
                    (None, [Argument::Node(terms)]) => terms.sum().ok(),
                    (None, _) => None,
                };
                node.expect("the call has worked for these dtypes")
            });
            built.calls.push(node);
        }
        built
    }

    /// All that the plan of some results depends on, but for which scalars are equal.
    pub fn key(&self, results: &[Noted]) -> Vec<u64> {
        let mut key = Vec::with_capacity(2 * self.calls.len() + 8 * self.arrays.len() + 16);
        key.extend([results.len(), self.arrays.len()].map(|it| it as u64));
        key.extend(results.iter().map(|result| u64::from(result.call)));
        for array in &self.arrays {
            key.extend([array.dtype() as u64, array.shape().len() as u64]);
            key.extend(array.shape().iter().map(|&it| it as u64));
            key.extend(source(array).strides().iter().map(|&it| it as u64));
        }
        for Call { rule, operands } in &self.calls {
            let code = |operand| match operand {
                Operand::Absent => 0,
                Operand::Call(at) => 1 << 13 | at,
                Operand::Array(at) => 2 << 13 | at,
                Operand::Number(at) => 3 << 13 | at,
                Operand::Fixed(at) => 4 << 13 | at,
            };
            let codes = operands.iter().fold(0, |codes, &it| codes << 16 | u64::from(code(it)));
            key.extend([rule.map_or(0, |it| std::ptr::from_ref(it).addr() as u64), codes]);
            if let Operand::Fixed(at) = operands[1] {
                key.push(u128::from_le_bytes(self.numbers[usize::from(at)].0.0) as u64);
            }
        }
        key
    }

    /// The plan that is kept for a key, if it suits this tape's numbers.
    pub fn find(&self, key: &[u64]) -> Option<Ready> {
        let ready = |kept: &Kept| {
            let value =
                |&(own, number, _): &(_, Option<usize>, _)| number.map_or(own, |at| self.numbers[at].0);
            let scalars: Vec<_> = kept.scalars.iter().map(value).collect();
            kept.scalars.iter().zip(&scalars).all(|(kept, own)| scalars[kept.2] == *own).then(|| Ready {
                plan: kept.plan.clone(),
                scalars,
                addresses: kept.arrays.iter().map(|&at| source(&self.arrays[at]).address()).collect(),
                _arrays: self.arrays.iter().cloned().collect(),
            })
        };
        // SAFETY: a tape is used only by a thread that is attached, and this runs no Python code.
        unsafe { KEPT.with(|kept| ready(kept.get(key)?)) }
    }

    /// Keeps the plan of the nodes that were built, which reads these inputs, if each number is a scalar of it.
    pub fn keep(
        &self,
        key: Vec<u64>,
        (built, outputs): (&Built, &[Expr]),
        plan: &Arc<Plan>,
        inputs: &[Expr],
    ) {
        let numbers = built.numbers.iter().enumerate().filter_map(|(at, it)| Some((it.as_ref()?.id(), at)));
        let (mut numbers, mut firsts): (FxHashMap<_, _>, _) = (numbers.collect(), FxHashMap::default());
        // A listing meets the scalars in the order that a program numbers them.
        let listed = Listing::new(outputs).entries.into_iter().filter_map(|entry| match entry.expr.kind() {
            Kind::Scalar(bits) => Some((*bits, numbers.remove(&entry.expr.id()))),
            _ => None,
        });
        let scalars =
            listed.enumerate().map(|(at, (bits, number))| (bits, number, *firsts.entry(bits).or_insert(at)));
        let scalars = scalars.collect();
        let arrays = inputs.iter().map(|input| self.arrays.iter().position(|it| it.id() == input.id()));
        if let Some(arrays) = arrays.collect::<Option<_>>().filter(|_| numbers.is_empty()) {
            // SAFETY: as in `find`. A plan holds nothing of Python's.
            unsafe {
                KEPT.with(|kept| {
                    if kept.len() == MAX_KEPT {
                        kept.clear();
                    }
                    kept.insert(key, Kept { plan: plan.clone(), arrays, scalars });
                });
            }
        }
    }
}

fn source(array: &Expr) -> &Source {
    array.tag().expect("only a node that reads memory is noted")
}
