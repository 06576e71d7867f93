//! The rules that an entry must keep. They run at compile time, and so loop by index.

use super::Entry;
use crate::{MAX_PARAMS, MAX_RESULTS, Op, Pick};

/// Whether the condition holds for some item of a slice.
macro_rules! any {
    ($items:expr, |$item:ident| $condition:expr) => {{
        let (mut rest, mut found): (&[_], _) = ($items, false);
        while !found && let [$item, others @ ..] = rest {
            (rest, found) = (others, $condition);
        }
        found
    }};
}

/// Fails the build, with the op's name before the rule.
const fn require(op: &Op, holds: bool, rule: &str) {
    if !holds {
        let mut buffer = [0; 256];
        let (name, rest) = buffer.split_at_mut(op.name.len());
        let (colon, rest) = rest.split_at_mut(2);
        name.copy_from_slice(op.name.as_bytes());
        colon.copy_from_slice(b": ");
        rest.split_at_mut(rule.len()).0.copy_from_slice(rule.as_bytes());
        match str::from_utf8(buffer.split_at(op.name.len() + 2 + rule.len()).0) {
            Ok(message) => panic!("{}", message),
            Err(_) => unreachable!(),
        }
    }
}

pub(super) const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    if a.len() != b.len() {
        return false;
    }
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty()
}

pub(super) const fn holds(names: &[&str], wanted: &str) -> bool {
    any!(names, |name| same(name, wanted))
}

const fn meet(a: &[&str], b: &[&str]) -> bool {
    !b.is_empty() && any!(a, |name| holds(b, name))
}

const fn repeats(names: &[&str]) -> bool {
    matches!(names, [first, rest @ ..] if holds(rest, first) || repeats(rest))
}

pub(super) const fn find(name: &str, mut table: &[&Entry]) -> Option<&'static Op> {
    while let [entry, rest @ ..] = table {
        if same(entry.op.name, name) {
            return Some(entry.op);
        }
        table = rest;
    }
    None
}

/// A composition takes its slopes from the ops that it is made of.
pub(super) const fn slopes(op: &Op, source: &str, slopes: &[&str]) {
    let needed = op.params.len() - op.orders.count_ones() as usize;
    let rule = "each parameter but an order needs one slope, which may be flat() or none()";
    require(op, same(source, "composed") || slopes.len() == needed, rule);
}

pub(super) const fn routines(op: &Op, source: &str, real: Option<Pick>, complex: Option<Pick>) {
    if let Some(Pick { routine, result }) = real {
        let is_real = routine.complex == 0 && !routine.gives_complex;
        let fits = routine.arity == op.params.len() && result < routine.results;
        require(op, is_real && fits, "its routine must be real, and have its parameters and its result");
        let most = routine.kernels[1].is_some() as usize + routine.kernels[2].is_some() as usize;
        let needed = same(source, "dual") as usize + 2 * same(source, "dual_twice") as usize;
        require(op, needed <= most, "its routine has too few derivatives");
    }
    if let Some(Pick { routine, result }) = complex {
        let fits =
            routine.arity == op.params.len() && result < routine.results && routine.complex & op.orders == 0;
        require(op, fits, "its complex routine must have its parameters and its result");
    }
}

pub(super) const fn entry(entry: &Entry, table: &[&Entry]) {
    let op = entry.op;
    require(op, op.params.len() <= MAX_PARAMS, "it has more than MAX_PARAMS parameters");
    let is_misshapen = any!(op.special, |value| value.0.len() != op.params.len());
    require(op, !is_misshapen, "a special value needs one argument for each parameter");
    if let Some((name, param)) = entry.facts.slope_of {
        let fits = matches!(find(name, table), Some(of) if holds(of.params, param) && takes_the_same(op, of));
        require(op, fits, "slope_of must name an op with the same parameters, and one of those");
    }
    names(entry, table);
    if !op.parts.is_empty() {
        parts(op);
    }
}

/// Two entries cannot have one name, as they would be one module.
const fn names(entry: &Entry, table: &[&Entry]) {
    let Entry { op, facts, .. } = entry;
    let is_taken = !op.aliases.is_empty()
        && any!(table, |other| holds(op.aliases, other.op.name)
            || (meet(op.aliases, other.op.aliases) && !same(op.name, other.op.name)));
    require(op, !is_taken && !repeats(op.aliases), "an alias is already a name or an alias");
    let is_claimed = any!(table, |other| !same(op.name, other.op.name)
        && (meet(facts.numpy, other.facts.numpy)
            || meet(facts.scipy, other.facts.scipy)
            || meet(facts.torch, other.facts.torch)));
    require(op, !is_claimed, "another op has the same name in NumPy, SciPy or PyTorch");
}

const fn parts(op: &Op) {
    require(op, matches!(op.parts.len(), 2..=MAX_RESULTS), "it needs from 2 to MAX_RESULTS results");
    require(op, op.special.is_empty(), "special values belong to the parts");
    let is_unlike = any!(op.parts, |part| !part.parts.is_empty() || !takes_the_same(op, part));
    require(op, !is_unlike, "each part must have one result, and the same parameters and signature");
    let mut parts = op.parts;
    while let [first, rest @ ..] = parts {
        require(op, !any!(rest, |part| same(part.name, first.name)), "a part is listed twice");
        parts = rest;
    }
}

const fn takes_the_same(a: &Op, b: &Op) -> bool {
    let (mut ours, mut theirs) = (a.params, b.params);
    while let ([x, our_rest @ ..], [y, their_rest @ ..]) = (ours, theirs)
        && same(x, y)
    {
        (ours, theirs) = (our_rest, their_rest);
    }
    ours.is_empty() && theirs.is_empty() && a.orders == b.orders && a.signature as u8 == b.signature as u8
}
