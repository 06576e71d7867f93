//! Cheap ops as operations on vectors of one float type, in which a bool is a lane of ones or of zeros.
//!
//! Each has the bits of its kernel in `stegun_ops::loops`.

use std::collections::HashMap;

use stegun_graph::plan::{Action, Stage};
use stegun_ops::DType;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Constant {
    Zero,
    One,
    Infinity,
    Sign,
    Magnitude,
    True,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The result of the line at this position.
    Line(usize),
    /// The block at this offset among the scalars.
    Scalar(usize),
    Constant(Constant),
}

/// The numbers are x86's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Predicate {
    Equal = 0,
    Unordered = 3,
    NotEqual = 4,
    Less = 17,
    LessEqual = 18,
    GreaterEqual = 29,
    Greater = 30,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// The second operand, unless the first is less.
    Min,
    /// The second operand, unless the first is greater.
    Max,
    And,
    Or,
    Xor,
    Compare(Predicate),
}

/// An operand that is a number is the position of an earlier line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Line {
    Load { stream: usize, is_bool: bool },
    Store { stream: usize, is_bool: bool, value: usize },
    Copy(Source),
    Sqrt(Source),
    Binary(Binary, usize, Source),
    Select { condition: usize, chosen: Source, other: usize },
}

#[derive(PartialEq, Eq, Hash)]
pub struct Listing {
    pub(super) is_double: bool,
    pub(super) lines: Vec<Line>,
    pub(super) streams: usize,
    /// Whether it asks for the memory of its streams ahead of using it.
    pub(super) is_streaming: bool,
}

impl Listing {
    pub fn streaming(self, is_streaming: bool) -> Listing {
        Listing { is_streaming, ..self }
    }
}

/// The ops that `Lowering::apply` has for floats, and those that it has for bools.
const OF_FLOATS: &str = "absolute add chain clamp divide equal greater greater_equal isfinite isinf isnan less \
    less_equal maximum minimum multiply negative not_equal positive reciprocal select sqrt square subtract";
const OF_BOOLS: &str =
    "bitwise_and bitwise_or bitwise_xor invert logical_and logical_not logical_or logical_xor";

/// If an instruction can be part of a run, the float type that it needs, or else bool.
pub fn is_cheap(stage: &Stage, position: usize) -> Option<DType> {
    let instruction = &stage.instructions[position];
    match instruction.action {
        Action::Apply { op, dtype: dtype @ (DType::F32 | DType::F64 | DType::Bool), .. } => {
            let names = if dtype == DType::Bool { OF_BOOLS } else { OF_FLOATS };
            names.split_whitespace().any(|name| name == op.name).then_some(dtype)
        }
        Action::Cast(from) if stage.instructions[from].dtype == DType::Bool => {
            Some(instruction.dtype).filter(|dtype| matches!(dtype, DType::F32 | DType::F64))
        }
        _ => None,
    }
}

/// The listing of some cheap instructions, and the values that it reads from memory. It stores the `results`.
///
/// Each scalar is a block of `block_bytes`.
pub fn lower(
    stage: &Stage,
    members: &[usize],
    results: &[usize],
    block_bytes: usize,
) -> (Listing, Vec<usize>) {
    let (mut lowering, mut inputs) = (Lowering { lines: Vec::new() }, Vec::new());
    let mut sources = HashMap::new();
    let is_bool = |value: usize| stage.instructions[value].dtype == DType::Bool;
    for &member in members {
        let action = &stage.instructions[member].action;
        let mut read = |operand: usize| match stage.instructions[operand].action {
            Action::Scalar(index) if !is_bool(operand) => Source::Scalar(index * block_bytes),
            _ => {
                inputs.push(operand);
                lowering
                    .push(Line::Load { stream: results.len() + inputs.len() - 1, is_bool: is_bool(operand) })
            }
        };
        let operands: Vec<Source> =
            action.operands().iter().map(|&it| *sources.entry(it).or_insert_with(|| read(it))).collect();
        let value = match action {
            Action::Apply { op, .. } => lowering.apply(op.name, &operands),
            _ => lowering.binary(Binary::And, operands[0], Source::Constant(Constant::One)),
        };
        sources.insert(member, value);
        if let Some(stream) = results.iter().position(|&result| result == member) {
            let value = lowering.in_register(value);
            lowering.push(Line::Store { stream, is_bool: is_bool(member), value });
        }
    }
    let is_double = members.iter().all(|&member| is_cheap(stage, member) != Some(DType::F32));
    (
        Listing {
            is_double,
            lines: lowering.lines,
            streams: results.len() + inputs.len(),
            is_streaming: false,
        },
        inputs,
    )
}

struct Lowering {
    lines: Vec<Line>,
}

impl Lowering {
    fn push(&mut self, line: Line) -> Source {
        self.lines.push(line);
        Source::Line(self.lines.len() - 1)
    }

    fn in_register(&mut self, source: Source) -> usize {
        if let Source::Line(line) = source {
            return line;
        }
        self.lines.push(Line::Copy(source));
        self.lines.len() - 1
    }

    fn binary(&mut self, op: Binary, a: Source, b: Source) -> Source {
        let commutes = matches!(op, Binary::Add | Binary::Multiply);
        let (a, b) = if commutes && !matches!(a, Source::Line(_)) { (b, a) } else { (a, b) };
        let a = self.in_register(a);
        self.push(Line::Binary(op, a, b))
    }

    fn compare(&mut self, predicate: Predicate, a: Source, b: Source) -> Source {
        self.binary(Binary::Compare(predicate), a, b)
    }

    fn select(&mut self, condition: Source, chosen: Source, other: Source) -> Source {
        let (condition, other) = (self.in_register(condition), self.in_register(other));
        self.push(Line::Select { condition, chosen, other })
    }

    /// `Min` or `Max`, but NaN if the first operand is.
    fn extreme(&mut self, op: Binary, a: Source, b: Source) -> Source {
        let a = Source::Line(self.in_register(a));
        let (ordered, is_nan) = (self.binary(op, a, b), self.compare(Predicate::Unordered, a, a));
        self.select(is_nan, a, ordered)
    }

    fn apply(&mut self, name: &str, operands: &[Source]) -> Source {
        use Binary::*;
        let [zero, one, infinity, sign, magnitude, truth] = [
            Constant::Zero,
            Constant::One,
            Constant::Infinity,
            Constant::Sign,
            Constant::Magnitude,
            Constant::True,
        ]
        .map(Source::Constant);
        match (name, operands) {
            ("add", &[a, b]) => self.binary(Add, a, b),
            ("subtract", &[a, b]) => self.binary(Subtract, a, b),
            ("multiply", &[a, b]) => self.binary(Multiply, a, b),
            ("divide", &[a, b]) => self.binary(Divide, a, b),
            ("square", &[x]) => self.binary(Multiply, x, x),
            ("reciprocal", &[x]) => self.binary(Divide, one, x),
            ("sqrt", &[x]) => self.push(Line::Sqrt(x)),
            ("positive", &[x]) => x,
            ("negative", &[x]) => self.binary(Xor, x, sign),
            ("absolute", &[x]) => self.binary(And, x, magnitude),
            ("minimum", &[a, b]) => self.extreme(Min, a, b),
            ("maximum", &[a, b]) => self.extreme(Max, a, b),
            ("clamp", &[x, low, high]) => {
                let raised = self.extreme(Max, low, x);
                self.extreme(Min, high, raised)
            }
            ("chain", &[factor, slope]) => {
                let product = self.binary(Multiply, factor, slope);
                let counts = self.compare(Predicate::NotEqual, factor, zero);
                self.binary(And, product, counts)
            }
            ("select", &[condition, a, b]) => self.select(condition, a, b),
            ("equal", &[a, b]) => self.compare(Predicate::Equal, a, b),
            ("not_equal", &[a, b]) => self.compare(Predicate::NotEqual, a, b),
            ("less", &[a, b]) => self.compare(Predicate::Less, a, b),
            ("less_equal", &[a, b]) => self.compare(Predicate::LessEqual, a, b),
            ("greater", &[a, b]) => self.compare(Predicate::Greater, a, b),
            ("greater_equal", &[a, b]) => self.compare(Predicate::GreaterEqual, a, b),
            ("isnan", &[x]) => self.compare(Predicate::Unordered, x, x),
            ("isfinite" | "isinf", &[x]) => {
                let size = self.binary(And, x, magnitude);
                self.compare(if name == "isinf" { Predicate::Equal } else { Predicate::Less }, size, infinity)
            }
            ("logical_and" | "bitwise_and", &[a, b]) => self.binary(And, a, b),
            ("logical_or" | "bitwise_or", &[a, b]) => self.binary(Or, a, b),
            ("logical_xor" | "bitwise_xor", &[a, b]) => self.binary(Xor, a, b),
            ("logical_not" | "invert", &[x]) => self.binary(Xor, x, truth),
            _ => unreachable!("`is_cheap` lists only these"),
        }
    }
}
