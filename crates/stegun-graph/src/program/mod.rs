//! A graph with its data taken out, which can be compared, kept, sent and built again.

pub(crate) mod bytes;
mod partial;

pub use partial::{is_slight, worth_remembering};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use stegun_ops::DType;

use crate::primitives::{Broadcast, Primitive};
use crate::shape::{broadcast_with, check_size};
use crate::walk::{TYPICAL_NODES, walk};
use crate::{Expr, GraphError, Kind, ScalarBits, Shape, Type};

/// A list of primitives over numbered inputs and scalars. Graphs that differ only in their arrays and in the
/// values of their scalars have equal programs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program(pub(crate) Code);

/// The parts of a program, which need not fit together if they came as bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Code {
    pub inputs: Vec<Type>,
    pub scalars: Vec<ScalarType>,
    pub steps: Vec<Step>,
    pub outputs: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ScalarType(#[serde(with = "bytes::dtype_by_name")] pub DType);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Step {
    pub primitive: Primitive,
    pub operands: SmallVec<[Value; 3]>,
}

/// An index into one of the lists of a [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Value {
    Input(u32),
    Scalar(u32),
    Step(u32),
}

/// The data that a [`Program`] leaves out.
#[derive(Clone, Debug, Default)]
pub struct Arguments {
    /// The node in each input slot.
    pub inputs: Vec<Expr>,
    /// The value of each scalar.
    pub scalars: Vec<ScalarBits>,
}

impl Program {
    /// The program that computes `outputs`. The `cuts`, which can be any nodes, are its first inputs whether it
    /// reads them or not, and the input nodes that it reaches come next. A repeated cut is read from its first slot.
    pub fn capture(outputs: &[Expr], cuts: &[Expr]) -> (Program, Arguments) {
        Program::capture_reading(outputs, cuts, |_| None)
    }

    /// The program of the work that is left, in which a node whose value is remembered is an input.
    pub(crate) fn remaining(outputs: &[Expr]) -> (Program, Arguments) {
        Program::capture_reading(outputs, &[], Expr::known)
    }

    #[inline]
    fn capture_reading(
        outputs: &[Expr],
        cuts: &[Expr],
        leaf: impl Fn(&Expr) -> Option<&Expr>,
    ) -> (Program, Arguments) {
        let mut arguments = Arguments { inputs: cuts.to_vec(), scalars: Vec::with_capacity(16) };
        let (mut steps, mut scalars) = (Vec::with_capacity(TYPICAL_NODES), Vec::with_capacity(16));
        let known = cuts.iter().enumerate().rev().map(|(slot, cut)| (cut, Value::Input(slot as u32)));
        let outputs = walk(
            outputs,
            known,
            |expr| leaf(expr).is_some(),
            |expr, operands| {
                let expr = leaf(expr).filter(|_| operands.is_empty()).unwrap_or(expr);
                match expr.kind() {
                    Kind::Input(_) => Value::Input(push(&mut arguments.inputs, expr.clone())),
                    Kind::Scalar(bits) => {
                        scalars.push(ScalarType(expr.dtype()));
                        Value::Scalar(push(&mut arguments.scalars, *bits))
                    }
                    Kind::Primitive(primitive) => {
                        let operands = SmallVec::from_slice(operands);
                        Value::Step(push(&mut steps, Step { primitive: primitive.clone(), operands }))
                    }
                }
            },
        );
        let inputs = arguments.inputs.iter().map(|input| input.value_type().clone()).collect();
        (Program(Code { inputs, scalars, steps, outputs }), arguments)
    }

    /// The type of each input slot.
    pub fn inputs(&self) -> &[Type] {
        &self.0.inputs
    }

    /// The type of each output.
    pub(crate) fn outputs(&self) -> Vec<Type> {
        let types = self.0.types().expect("a program is well typed");
        self.0.outputs.iter().map(|&at| types[at].clone()).collect()
    }

    /// The primitive of each step.
    pub fn primitives(&self) -> impl Iterator<Item = &Primitive> {
        self.0.steps.iter().map(|step| &step.primitive)
    }

    /// Whether every step works element by element, so that the program can run on blocks of its inputs.
    pub fn is_elementwise(&self) -> bool {
        self.primitives().all(|primitive| primitive.rules().is_elementwise())
    }

    /// Builds the outputs on other nodes of the same dtypes.
    ///
    /// Their shapes may differ too, as long as only element-wise steps see that. A broadcast to the joint shape
    /// of the old inputs then becomes one to that of the new.
    pub fn instantiate(&self, inputs: &[Expr], scalars: &[ScalarBits]) -> Result<Vec<Expr>, GraphError> {
        let code = &self.0;
        let dtypes_fit = inputs.iter().map(Expr::dtype).eq(code.inputs.iter().map(|slot| slot.dtype));
        if !dtypes_fit || scalars.len() != code.scalars.len() {
            return Err(GraphError::Arguments("their number or dtypes differ"));
        }
        let (old, new) = (code.inputs.iter().map(|slot| &slot.shape[..]), inputs.iter().map(Expr::shape));
        let resized = if old.clone().eq(new.clone()) { None } else { Some(code.types()?) };
        let joint_shapes = resized.as_ref().and_then(|_| joint_shape(old).zip(joint_shape(new)));

        let scalars = scalars.iter().zip(&code.scalars).map(|(&bits, dtype)| Expr::from_bits(bits, dtype.0));
        let mut nodes = Values { inputs: inputs.to_vec(), scalars: scalars.collect(), steps: Vec::new() };
        for Step { primitive, operands } in &code.steps {
            if let Some(types) = &resized
                && !primitive.rules().is_elementwise()
                && operands.iter().any(|&at| nodes[at].value_type() != &types[at])
            {
                return Err(GraphError::Arguments("a step that is not element-wise would see another shape"));
            }
            let primitive = match (primitive, &joint_shapes) {
                (Primitive::Broadcast(to), Some((old, new))) if to.0 == *old => Broadcast(new.clone()).into(),
                _ => primitive.clone(),
            };
            let node = Expr::bind_all(primitive, operands.iter().map(|&at| nodes[at].clone()).collect())?;
            nodes.steps.push(node);
        }
        Ok(code.outputs.iter().map(|&at| nodes[at].clone()).collect())
    }
}

impl Code {
    /// The type of every value, by the primitives' rules. It checks all that could be wrong.
    fn types(&self) -> Result<Values<Type>, GraphError> {
        self.inputs.iter().try_for_each(|input| check_size(&input.shape))?;
        let scalars = self.scalars.iter().map(|scalar| Type::new(scalar.0, &[])).collect();
        let mut types = Values { inputs: self.inputs.clone(), scalars, steps: Vec::new() };
        let undefined = || GraphError::Malformed("a value is used before it is defined".into());
        for Step { primitive, operands } in &self.steps {
            let operands: Option<Vec<_>> = operands.iter().map(|&at| types.get(at)).collect();
            let result = primitive.rules().result_type(&operands.ok_or_else(undefined)?)?;
            types.steps.push(result);
        }
        if self.outputs.iter().all(|&at| types.get(at).is_some()) { Ok(types) } else { Err(undefined()) }
    }
}

/// Something for each value of a program.
struct Values<T> {
    inputs: Vec<T>,
    scalars: Vec<T>,
    steps: Vec<T>,
}

impl<T> Values<T> {
    fn get(&self, value: Value) -> Option<&T> {
        match value {
            Value::Input(index) => self.inputs.get(index as usize),
            Value::Scalar(index) => self.scalars.get(index as usize),
            Value::Step(index) => self.steps.get(index as usize),
        }
    }
}

impl<T> std::ops::Index<Value> for Values<T> {
    type Output = T;

    fn index(&self, value: Value) -> &T {
        self.get(value).expect("a program defines each value before its use")
    }
}

/// Appends an item and gives its index. Memory runs out long before a graph has 2^32 nodes.
#[inline]
fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

fn joint_shape<'a>(mut shapes: impl Iterator<Item = &'a [usize]>) -> Option<Shape> {
    let mut joint = Shape::new();
    shapes.try_for_each(|shape| broadcast_with(&mut joint, shape)).ok().map(|()| joint)
}
