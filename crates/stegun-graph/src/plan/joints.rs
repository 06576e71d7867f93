//! Instructions that one kernel could do together, as it can a value and its partial derivatives.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stegun_ops::{DType, MAX_RESULTS, Op, joint_ops};

use super::{Action, Instruction};

/// Two or more parts of an op that has a joint kernel, on the same operands.
#[derive(Debug)]
pub struct Joint {
    /// The op of several results.
    pub op: &'static Op,
    /// The dtype that selects its kernel.
    pub dtype: DType,
    /// The position of each part's instruction, if the loop needs that part. None is in two joints.
    pub parts: SmallVec<[Option<usize>; MAX_RESULTS]>,
}

pub(super) fn find(instructions: &[Instruction]) -> Vec<Joint> {
    let mut alike = FxHashMap::<_, SmallVec<[(&Op, usize); 2]>>::default();
    for (position, Instruction { action, .. }) in instructions.iter().enumerate() {
        if let Action::Apply { op, dtype, operands } = action
            && action.is_costly()
        {
            alike.entry((*dtype, &operands[..])).or_default().push((op, position));
        }
    }
    let mut joints = Vec::new();
    for ((dtype, _), mut free) in alike {
        while free.len() > 1
            && let Some(joint) = best(dtype, &free)
        {
            free.retain(|&mut (_, position)| !joint.parts.contains(&Some(position)));
            joints.push(joint);
        }
    }
    joints
}

/// The joint that does most of these instructions, and the least besides.
fn best(dtype: DType, free: &[(&Op, usize)]) -> Option<Joint> {
    let position = |part: &&Op| free.iter().find(|(op, _)| op == part).map(|&(_, position)| position);
    let needed = |joint: &Joint| joint.parts.iter().flatten().count();
    joint_ops()
        .filter(|op| (op.joint_kernel)(dtype).is_some())
        .map(|op| Joint { op, dtype, parts: op.parts.iter().map(position).collect() })
        .filter(|joint| needed(joint) > 1)
        .max_by_key(|joint| (needed(joint), std::cmp::Reverse(joint.parts.len())))
}
