//! The type rules. A value is an [`Expr`] in its storage type, and the builder remembers what was declared.

use rustc_hash::FxHashMap;
use stegun_ops::{Category, DType, Op, Promotion, find_op, ops};

use super::print::constant_text;
use super::{Graph, Node, Number, Operation, ValueType};
use crate::{Expr, GraphError, Primitive, Reduction};

/// An operand of [`Builder::apply`]. A plain number gets its type from the values beside it.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Operand {
    Value(Expr),
    Integer(i128),
    Float(f64),
}

impl From<&Expr> for Operand {
    fn from(value: &Expr) -> Self {
        Operand::Value(value.clone())
    }
}

/// A step as its author wrote it, with none of the casts that promotion puts around it.
#[derive(Clone, Debug)]
struct Step {
    operation: Operation,
    operands: Vec<Expr>,
    number: Number,
}

/// Builds a [`Graph`]. Constants, views and reshapes are made with the methods of [`Expr`].
#[derive(Debug, Default)]
pub struct Builder {
    inputs: Vec<(Expr, bool)>,
    /// By [`Expr::id`], which stays unique while the node is held here.
    steps: FxHashMap<usize, (Expr, Step)>,
    /// For the steps that are narrowed constants, [`Node::written_as`].
    written: FxHashMap<usize, Option<DType>>,
}

impl Builder {
    /// No nodes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares an input.
    pub fn input(&mut self, name: &str, declared: ValueType) -> Result<Expr, GraphError> {
        let number = declared.number.check()?;
        let input = Expr::input(name.to_owned(), number.storage(), &declared.shape)?;
        let step = Step { operation: Operation::Input(name.to_owned()), operands: Vec::new(), number };
        self.steps.insert(input.id(), (input.clone(), step));
        self.inputs.push((input.clone(), declared.is_encrypted));
        Ok(input)
    }

    /// Applies the op with this name or alias, such as `subtract` or `erf`.
    ///
    /// Beside an integer, an integer constant takes the narrowest type that holds its values, and `add`,
    /// `subtract` and `multiply` give the narrowest that holds both operands' types. Other ops give NumPy's
    /// result for the storage types, but `ceil`, `floor` and `trunc` of an integer give a 64-bit float.
    pub fn apply(&mut self, name: &str, operands: &[Operand]) -> Result<Expr, GraphError> {
        let op = find_op(name).ok_or_else(|| GraphError::UnknownOp(name.to_owned()))?;
        if operands.len() != op.params.len() {
            return Err(GraphError::Arity { op: op.name, expected: op.params.len(), given: operands.len() });
        }
        let operands = self.narrow_constants(op, operands)?;
        let declared = match &operands[..] {
            [Operand::Value(a), Operand::Value(b)] if is_ring_op(op) => {
                self.number(a)?.holding_both(self.number(b)?)
            }
            _ => None,
        };
        let dtype = declared.map_or_else(|| promote(op, &operands), Number::storage);
        let typed = |(index, operand)| match operand {
            Operand::Value(value) => value,
            Operand::Integer(value) if dtype.is_integer() => {
                Expr::integer(value as i64, op.operand_dtype(index, dtype))
            }
            Operand::Integer(value) => Expr::scalar(value as f64, op.operand_dtype(index, dtype)),
            Operand::Float(value) => Expr::scalar(value, op.operand_dtype(index, dtype)),
        };
        let operands: Vec<_> = operands.into_iter().enumerate().map(typed).collect();
        let cast =
            operands.iter().enumerate().map(|(index, value)| value.cast(op.operand_dtype(index, dtype)));
        let kernel = if *op == ops::power::OP && dtype.is_integer() { &ops::integer_power::OP } else { op };
        let result = Expr::apply_cheaply(kernel, cast.collect())?;
        let number = declared.map_or_else(|| Number::of(result.dtype()), Ok)?;
        Ok(self.record(result, Step { operation: Operation::Apply(op), operands, number }))
    }

    /// Converts to a dtype. Floats are truncated toward zero, and integers wrap.
    pub fn cast(&mut self, value: &Expr, dtype: DType) -> Result<Expr, GraphError> {
        let step =
            Step { operation: Operation::Cast, operands: vec![value.clone()], number: Number::of(dtype)? };
        Ok(self.record(value.cast(dtype), step))
    }

    /// As [`Expr::reduce`], but a sum of integers has 64 bits.
    pub fn reduce(
        &mut self,
        value: &Expr,
        reduction: Reduction,
        axes: &[usize],
        keep_axes: bool,
    ) -> Result<Expr, GraphError> {
        let dtype = match self.number(value)?.storage() {
            DType::U32 if reduction == Reduction::Sum => DType::U64,
            DType::I32 | DType::Bool if reduction == Reduction::Sum => DType::I64,
            dtype => dtype,
        };
        let (operation, operands) = (Operation::Reduce(reduction, axes.to_vec()), vec![value.clone()]);
        let result = value.cast(dtype).reduce(reduction, axes, keep_axes)?;
        Ok(self.record(result, Step { operation, operands, number: Number::of(dtype)? }))
    }

    /// As [`Expr::dot`], with promotion.
    pub fn dot(&mut self, a: &Expr, b: &Expr) -> Result<Expr, GraphError> {
        let operands = self.narrow_constants(&ops::multiply::OP, &[a.into(), b.into()])?;
        let dtype = promote(&ops::multiply::OP, &operands);
        let [Operand::Value(a), Operand::Value(b)] = &operands[..] else {
            unreachable!("values stay values")
        };
        let step = Step {
            operation: Operation::Dot,
            operands: vec![a.clone(), b.clone()],
            number: Number::of(dtype)?,
        };
        Ok(self.record(a.cast(dtype).dot(&b.cast(dtype))?, step))
    }

    /// The graph of the inputs and of everything that the outputs need.
    pub fn finish(&self, outputs: &[Expr]) -> Result<Graph, GraphError> {
        let (mut nodes, mut positions) = (Vec::<Node>::new(), FxHashMap::<usize, usize>::default());
        let roots = self.inputs.iter().map(|(input, _)| input).chain(outputs);
        let mut stack: Vec<(Expr, Option<Step>)> = roots.rev().map(|root| (root.clone(), None)).collect();
        while let Some((expr, opened)) = stack.pop() {
            let Some(Step { operation, operands, number }) = opened else {
                if !positions.contains_key(&expr.id()) {
                    let step = self.step(&expr)?;
                    stack.push((expr, Some(step.clone())));
                    stack.extend(step.operands.into_iter().rev().map(|operand| (operand, None)));
                }
                continue;
            };
            let operands: Vec<_> = operands.iter().map(|operand| positions[&operand.id()]).collect();
            let types = operands.iter().map(|&operand| &nodes[operand].value_type);
            if let Some(wide) = types.clone().find(|it| it.number.is_wide())
                && !(matches!(operation, Operation::Apply(op) if is_ring_op(op)) && number.is_wide())
            {
                return Err(GraphError::TooWide(operation.name(), wide.number));
            }
            let is_labelled_input = self.inputs.get(nodes.len()).is_some_and(|input| input.1);
            let is_encrypted = is_labelled_input || types.clone().any(|it| it.is_encrypted);
            let value_type = ValueType { number, shape: expr.shape().to_vec(), is_encrypted };
            positions.insert(expr.id(), nodes.len());
            let written_as = self.written.get(&expr.id()).copied().unwrap_or(Some(expr.dtype()));
            nodes.push(Node {
                operation,
                operands,
                value_type,
                expr: expr.cast(number.storage()),
                written_as,
            });
        }
        let outputs = outputs.iter().map(|output| positions[&output.id()]).collect();
        Ok(Graph { nodes, input_count: self.inputs.len(), outputs })
    }

    fn record(&mut self, value: Expr, step: Step) -> Expr {
        // The value can be an existing node, such as the operand of a cast that changes nothing.
        let distinct = value.cast(step.number.storage()).variable();
        self.steps.insert(distinct.id(), (distinct.clone(), step));
        distinct
    }

    /// What made a value: a method of this builder, or else one of [`Expr`].
    fn step(&self, value: &Expr) -> Result<Step, GraphError> {
        if let Some((_, step)) = self.steps.get(&value.id()) {
            return Ok(step.clone());
        }
        let operation = match value.primitive() {
            None => Operation::Constant(constant_text(value).ok_or(GraphError::Undeclared)?),
            Some(Primitive::Apply(apply)) => Operation::Apply(apply.0),
            Some(Primitive::Variable(_) | Primitive::Detached(_) | Primitive::Cast(_)) => Operation::Cast,
            Some(Primitive::Broadcast(_)) => Operation::Broadcast,
            Some(Primitive::View(view)) => Operation::View(view.layout.clone()),
            Some(Primitive::Scatter(scatter)) => Operation::Scatter(scatter.layout.clone()),
            Some(Primitive::Update(update)) => Operation::Update(update.0.clone()),
            Some(Primitive::Reduce(it)) => Operation::Reduce(it.reduction, it.axes.iter().collect()),
            Some(other) => return Err(GraphError::Unsupported(other.name(), value.dtype())),
        };
        Ok(Step { operation, operands: value.operands().to_vec(), number: self.number(value)? })
    }

    /// The declared type of a value's elements. Moving them about does not change it.
    fn number(&self, mut value: &Expr) -> Result<Number, GraphError> {
        loop {
            match (self.steps.get(&value.id()), value.primitive()) {
                (Some((_, step)), _) => return Ok(step.number),
                (None, Some(Primitive::Broadcast(_) | Primitive::View(_) | Primitive::Scatter(_))) => {
                    value = &value.operands()[0]
                }
                (None, _) => return Number::of(value.dtype()),
            }
        }
    }

    /// Gives each integer constant that meets an integer the narrowest type that holds it.
    fn narrow_constants(&mut self, op: &Op, operands: &[Operand]) -> Result<Vec<Operand>, GraphError> {
        let is_integer = |(index, operand): (usize, &Operand)| {
            op.promotes(index) && matches!(operand, Operand::Value(value) if !value.dtype().is_float())
        };
        let meets_integer = operands.iter().enumerate().any(is_integer);
        let narrow = |(index, operand): (usize, &Operand)| {
            if meets_integer && op.promotes(index) { self.narrow(operand) } else { Ok(operand.clone()) }
        };
        operands.iter().enumerate().map(narrow).collect()
    }

    /// An integer constant in the narrowest type that holds it, or any other operand as it is.
    fn narrow(&mut self, operand: &Operand) -> Result<Operand, GraphError> {
        let (value, text, (least, greatest)) = match operand {
            Operand::Integer(n) => (Expr::integer(*n as i64, DType::I64), n.to_string(), (*n, *n)),
            Operand::Value(value) if value.dtype().is_integer() && !self.steps.contains_key(&value.id()) => {
                let Some(elements) = value.constant_elements() else { return Ok(operand.clone()) };
                let integers = elements.map(|bits| bits.integer(value.dtype()));
                let range = integers.fold((0, 0), |(low, high), n| (n.min(low), n.max(high)));
                (value.clone(), constant_text(value).ok_or(GraphError::Undeclared)?, range)
            }
            _ => return Ok(operand.clone()),
        };
        let (operation, number) = (Operation::Constant(text), Number::holding(least, greatest));
        let written_as = matches!(operand, Operand::Value(_)).then(|| value.dtype());
        let narrowed = self.record(value, Step { operation, operands: Vec::new(), number });
        self.written.insert(narrowed.id(), written_as);
        Ok(Operand::Value(narrowed))
    }
}

fn is_ring_op(op: &Op) -> bool {
    [&ops::add::OP, &ops::subtract::OP, &ops::multiply::OP].contains(&op)
}

/// The dtype that an op is applied at, by NumPy's rules on the storage types.
fn promote(op: &Op, operands: &[Operand]) -> DType {
    let kinds = operands.iter().map(|operand| match operand {
        Operand::Value(value) => {
            stegun_ops::Kind::Tensor(Number::of(value.dtype()).map_or(value.dtype(), Number::storage))
        }
        Operand::Integer(_) => stegun_ops::Kind::Scalar(Category::Integer),
        Operand::Float(_) => stegun_ops::Kind::Scalar(Category::Float),
    });
    let rule = if *op == ops::power::OP { &ops::integer_power::OP } else { op };
    match Promotion::NumPy.resolve(rule, kinds).expect("any dtypes promote in NumPy") {
        dtype if !dtype.is_float() && [&ops::ceil::OP, &ops::floor::OP, &ops::trunc::OP].contains(&op) => {
            DType::F64
        }
        DType::Bool if is_ring_op(op) || rule.compute_dtype(DType::Bool).is_none() => DType::U32,
        dtype => dtype,
    }
}
