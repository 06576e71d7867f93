//! From a graph to a circuit, node by node.

use stegun_circuit::{Circuit, CircuitError, Draft};
use stegun_graph::tracing::{Graph, Node, Number, Operation};
use stegun_graph::{Expr, Reduction};
use stegun_ops::{DType, Kind, Promotion, ops};

use super::values::{Fault, Lowered, Lowering, Value};

/// The circuit of a graph on integers. Each item of `inputset` has the elements of every argument, in row-major order,
/// and the range of a node is that of its values on them all.
///
/// Every chain from one integer to another, through any functions, becomes one lookup table. The integers are exact,
/// as if each argument had 64 bits and a sign: only a cast to a narrower type makes them wrap.
///
/// ```
/// use stegun::DType;
/// use stegun::tracing::{Builder, Number, Operand, ValueType, lower};
///
/// let mut builder = Builder::new();
/// let x = builder.input("x", ValueType::encrypted(Number::Integer { bits: 3, is_signed: true }, &[]))?;
/// let share = builder.apply("expit", &[(&x).into()])?;
/// let percent = builder.apply("multiply", &[(&share).into(), Operand::Float(100.0)])?;
/// let whole = builder.cast(&percent, DType::I32)?;
/// let circuit = lower(&builder.finish(&[whole])?, &[[[-2]], [[2]]])?;
///
/// assert_eq!(circuit.tables()[0].values, [11, 26, 50, 73, 88]);
/// assert_eq!((circuit.bits(), circuit.run(&[[1]])?), (7, vec![vec![73]]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn lower<Elements: AsRef<[i64]>>(
    graph: &Graph,
    inputset: &[impl AsRef<[Elements]>],
) -> Result<Circuit, CircuitError> {
    lower_with_dtypes(graph, inputset).map(|lowered| lowered.0)
}

/// [`lower`], and the dtype that NumPy gives each output.
#[doc(hidden)]
pub fn lower_with_dtypes<Elements: AsRef<[i64]>>(
    graph: &Graph,
    inputset: &[impl AsRef<[Elements]>],
) -> Result<(Circuit, Vec<DType>), CircuitError> {
    let sizes = || graph.inputs().iter().map(|input| input.expr.size());
    if inputset.is_empty() {
        return Err(CircuitError::Arguments("the inputset is empty".into()));
    }
    if let Some(at) =
        inputset.iter().position(|it| !it.as_ref().iter().map(|it| it.as_ref().len()).eq(sizes()))
    {
        return Err(CircuitError::Arguments(format!(
            "item {at} of the inputset does not fit the graph's inputs"
        )));
    }
    let blame = |at: usize, fault| {
        let node = format!("%{at} = {}", graph.nodes()[at]);
        match fault {
            Fault::Unsupported(reason) => CircuitError::Unsupported { node, reason },
            Fault::Circuit(error) => CircuitError::TooLarge(format!("cannot lower {node}: {error}")),
        }
    };
    let mut lowering = Lowering { draft: Draft::new(inputset.len()) };
    let mut values = Vec::<Value>::new();
    for (at, node) in graph.nodes().iter().enumerate() {
        let value = match &node.operation {
            Operation::Input(name) => {
                let samples = inputset.iter().flat_map(|sample| sample.as_ref()[at].as_ref());
                lowering.input(node, name, samples.copied().collect())
            }
            _ => lowering.step(node, node.operands.iter().map(|&it| values[it].clone()).collect()),
        };
        values.push(value.map_err(|fault| blame(at, fault))?);
    }
    let mut output = |&at: &usize| match &values[at] {
        value if value.expr.dtype().is_float() => Err(blame(
            at,
            Fault::Unsupported("a result is a float: round it, and cast it to an integer".into()),
        )),
        value => {
            Ok((lowering.node(value).map_err(|fault| blame(at, fault))?, value.dtype.unwrap_or(DType::I64)))
        }
    };
    let (outputs, dtypes): (Vec<_>, _) = graph.outputs().iter().map(&mut output).collect::<Result<_, _>>()?;
    Ok((lowering.draft.finish(&outputs)?, dtypes))
}

/// A constant as it was written, before the graph gave it a storage type.
fn literal(node: &Node) -> &Expr {
    std::iter::successors(Some(&node.expr), |expr| expr.operands().first()).last().unwrap_or(&node.expr)
}

/// The integer dtype that NumPy gives to an op on these.
fn promoted<'a>(operands: impl Iterator<Item = &'a Value>) -> DType {
    let kinds = operands.filter_map(|operand| operand.dtype.map(Kind::Tensor));
    let dtype = Promotion::NumPy.resolve(&ops::add::OP, kinds.chain([Kind::Tensor(DType::Bool)]));
    dtype.filter(|dtype| dtype.is_integer()).unwrap_or(DType::I64)
}

impl Lowering {
    fn input(&mut self, node: &Node, name: &str, samples: Vec<i64>) -> Lowered {
        let (number, shape) = (node.value_type.number, &node.value_type.shape);
        if number.as_integer().is_none_or(|(bits, _)| bits > 64) {
            return Err(Fault::Unsupported("an input of a circuit is an integer of up to 64 bits".into()));
        }
        let input = self.draft.input(name, shape, node.value_type.is_encrypted, samples)?;
        Ok(self.root(input)?.as_dtype(if number == Number::Bool { DType::Bool } else { DType::I64 }))
    }

    fn step(&mut self, node: &Node, operands: Vec<Value>) -> Lowered {
        let (number, shape) = (node.value_type.number, &node.value_type.shape[..]);
        self.draft.reserve(Some(node.expr.size()))?;
        let (storage, is_integer) = (number.storage(), matches!(number, Number::Integer { .. }));
        let computed = if is_integer { DType::I64 } else { storage };
        match (&node.operation, &operands[..]) {
            (Operation::Constant(_), []) => self.constant(node),
            (Operation::Cast, [value]) => self.cast(value, number),
            (Operation::Broadcast, [value]) => self.broadcast(value, shape),
            (Operation::View(layout), [value]) => self.viewed(value, shape, layout),
            (Operation::Update(layout), [base, part]) => match self.updated(base, layout, part)? {
                result if result.dtype == Some(DType::U32) => self.wrapped(result, DType::U32),
                result => Ok(result),
            },
            (Operation::Scatter(layout), [part]) => {
                let zeros = Expr::integer(0, part.expr.dtype()).broadcast_to(shape)?;
                self.updated(&Value { dtype: part.dtype, ..Value::known(zeros) }, layout, part)
            }
            (Operation::Reduce(reduction, axes), [value]) => {
                let result = self.reduced(value, *reduction, axes, shape)?;
                let is_unsigned = value.dtype.is_some_and(|it| it.is_integer() && !it.is_signed());
                match *reduction == Reduction::Sum && is_integer {
                    true => self.wrapped(result, if is_unsigned { DType::U64 } else { DType::I64 }),
                    false => Ok(Value { dtype: value.dtype, ..result }),
                }
            }
            (Operation::Dot, [a, b]) => {
                let wide = if storage == DType::Bool { DType::I64 } else { computed };
                let result = self.contracted(&a.as_dtype(wide), &b.as_dtype(wide))?;
                if is_integer {
                    self.wrapped(result, promoted(operands.iter()))
                } else {
                    self.cast(&result, number)
                }
            }
            (Operation::Apply(op), _) if is_integer => {
                let promoting = || operands.iter().enumerate().filter(|it| op.promotes(it.0)).map(|it| it.1);
                let dtype = promoted(promoting());
                let exact = |(index, it): (usize, &Value)| {
                    if op.promotes(index) && it.expr.dtype() == DType::Bool {
                        it.as_dtype(DType::I64)
                    } else {
                        it.clone()
                    }
                };
                let result = self.apply(op, &operands.iter().enumerate().map(exact).collect::<Vec<_>>())?;
                self.wrapped(result, dtype)
            }
            (Operation::Apply(op), _) => self.apply(op, &operands),
            _ => Err(Fault::Unsupported("a circuit has no such step".into())),
        }
    }

    fn constant(&mut self, node: &Node) -> Lowered {
        let written = literal(node);
        if written.constant_bytes().is_none()
            || node.value_type.number.as_integer().is_some_and(|it| it.0 > 64)
        {
            return Err(Fault::Unsupported("a constant of a circuit has at most 64 bits".into()));
        }
        if !written.dtype().is_integer() {
            return Ok(Value::known(node.expr.clone()));
        }
        let is_huge = node.value_type.number == Number::Integer { bits: 64, is_signed: false };
        match node.written_as.or(is_huge.then_some(DType::U64)) {
            Some(dtype) if dtype.is_integer() => self.wrapped(Value::known(written.clone()), dtype),
            _ => Ok(Value { dtype: None, ..Value::known(written.clone()) }),
        }
    }

    fn cast(&mut self, value: &Value, number: Number) -> Lowered {
        let is_exact = !value.expr.dtype().is_float();
        match number {
            Number::Integer { bits, is_signed } => {
                let name = format!("{}int{bits}", if is_signed { "" } else { "u" });
                let dtype = DType::from_name(&name).unwrap_or(number.storage());
                self.wrapped(Value { node: value.node.filter(|_| is_exact), ..value.as_dtype(dtype) }, dtype)
            }
            Number::Bool if value.expr.dtype() == DType::Bool => Ok(value.clone()),
            _ => Ok(Value { node: None, ..value.as_dtype(number.storage()) }),
        }
    }

    /// An integer as NumPy keeps it in a dtype. Its node serves only if nothing wraps there.
    fn wrapped(&mut self, value: Value, dtype: DType) -> Lowered {
        let value = Value { expr: value.expr.cast(dtype).cast(DType::I64), dtype: Some(dtype), ..value };
        if dtype == DType::U64 {
            // As a root, it has its range checked whatever reads it.
            let node = self.node(&value)?;
            if self.draft.node(node).range.low < 0 {
                return Err(Fault::Unsupported(
                    "it is unsigned, and past the greatest signed integer of 64 bits".into(),
                ));
            }
            return Ok(if value.is_known() {
                value
            } else {
                Value { dtype: value.dtype, ..self.root(node)? }
            });
        }
        // A declared type is stored in this dtype, so a cast to it may be NumPy's own, which int64 would not have met.
        if dtype == DType::U32 {
            let node = self.node(&Value { node: None, ..value.clone() })?;
            if self.draft.node(node).range.high > i64::from(i32::MAX) {
                return Err(Fault::Unsupported(
                    "it may have wrapped as a uint32: cast its operands to int64".into(),
                ));
            }
        }
        let bits = 8 * dtype.size() as u32 - u32::from(dtype.is_signed());
        let holds = |end: i64| end >> bits == 0 || (dtype.is_signed() && end >> bits == -1);
        let fits =
            |&node: &usize| holds(self.draft.node(node).range.low) && holds(self.draft.node(node).range.high);
        Ok(Value { node: value.node.filter(fits), ..value })
    }
}
