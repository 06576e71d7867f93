//! The parts of a stage that only one side of a `select` reads.

use std::collections::HashMap;

use stegun_graph::plan::{Action, Stage};
use stegun_ops::ops;

/// The branch of whatever every lane needs.
pub(super) const TRUNK: usize = 0;

/// Deeper nests are not told apart, which keeps the search linear.
const MAX_DEPTH: usize = 8;

/// The lanes of a parent branch in which a value is, or is not, zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    pub parent: usize,
    /// The position of the instruction that makes that value.
    pub condition: usize,
    pub is_nonzero: bool,
    depth: usize,
    /// The last condition of this branch and those around it.
    known_after: usize,
    has_costly_work: bool,
}

/// The branches, and the narrowest that holds all the readers of each instruction and has something to save.
pub(super) fn find(stage: &Stage) -> (Vec<Branch>, Vec<usize>) {
    let instructions = &stage.instructions;
    // A cotangent is worth testing for zeros only if it has been through a `select`.
    let mut may_be_sparse = Vec::with_capacity(instructions.len());
    for action in instructions.iter().map(|instruction| &instruction.action) {
        let is_select = matches!(action, Action::Apply { op, .. } if **op == ops::select::OP);
        may_be_sparse.push(is_select || action.operands().first().is_some_and(|&first| may_be_sparse[first]));
    }

    let (mut branches, mut known) = (vec![Branch::default()], HashMap::new());
    let mut needs = vec![None; instructions.len()];
    stage.stores.iter().for_each(|store| needs[store.value] = Some(TRUNK));
    for (position, instruction) in instructions.iter().enumerate().rev() {
        let mut own = needs[position].unwrap_or(TRUNK);
        while own != TRUNK && branches[own].known_after >= position {
            own = branches[own].parent;
        }
        needs[position] = Some(own);
        branches[own].has_costly_work |= instruction.action.is_costly();
        let operands = instruction.action.operands();
        let has_sides = branches[own].depth < MAX_DEPTH
            && matches!(instruction.action, Action::Apply { op, .. }
                if *op == ops::select::OP || (*op == ops::chain::OP && may_be_sparse[operands[0]]));
        for (index, &operand) in operands.iter().enumerate() {
            let mut reader = own;
            if has_sides && index > 0 {
                let (condition, is_nonzero) = (operands[0], index == 1);
                reader = *known.entry((own, condition, is_nonzero)).or_insert_with(|| {
                    let (depth, known_after) =
                        (branches[own].depth + 1, branches[own].known_after.max(condition));
                    branches.push(Branch {
                        parent: own,
                        condition,
                        is_nonzero,
                        depth,
                        known_after,
                        has_costly_work: false,
                    });
                    branches.len() - 1
                });
            }
            needs[operand] = Some(needs[operand].map_or(reader, |other| common(&branches, reader, other)));
        }
    }

    for index in (1..branches.len()).rev() {
        let Branch { parent, has_costly_work, .. } = branches[index];
        branches[parent].has_costly_work |= has_costly_work;
    }
    let worthwhile = |need: Option<usize>| {
        let mut branch = need.unwrap_or(TRUNK);
        while branch != TRUNK && !branches[branch].has_costly_work {
            branch = branches[branch].parent;
        }
        branch
    };
    let of_instruction = needs.into_iter().map(worthwhile).collect();
    (branches, of_instruction)
}

/// The narrowest branch that holds both. A parent comes before its children.
pub(super) fn common(branches: &[Branch], mut a: usize, mut b: usize) -> usize {
    while a != b {
        (a, b) = (a.min(b), branches[a.max(b)].parent);
    }
    a
}
