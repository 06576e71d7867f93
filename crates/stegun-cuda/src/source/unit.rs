//! The source that symbols append to. It is thread-local because `Lanes` operations carry no context.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt::Arguments;
use std::mem::take;

/// A function with more lines is called, and not copied into each element of a packet.
const MAX_INLINE_LINES: usize = 400;

/// The functions and tables of one kernel.
#[derive(Default)]
pub(super) struct Unit {
    /// Each comes before its first use.
    pub definitions: String,
    functions: HashSet<String>,
    /// The number of each unnamed definition, by its text.
    shared: HashMap<String, usize>,
    /// The name of each outlined function, by the address of what traces it.
    outlined: HashMap<usize, String>,
    /// The function being written.
    body: Vec<String>,
}

thread_local!(static UNIT: RefCell<Unit> = RefCell::default());

impl Unit {
    /// Makes this the unit that symbols append to while `work` runs.
    pub fn lend(&mut self, work: impl FnOnce()) {
        UNIT.set(take(self));
        work();
        *self = UNIT.take();
    }

    /// Appends a line to the function being written, and gives its number.
    pub fn append(line: impl FnOnce(usize) -> String) -> usize {
        UNIT.with_borrow_mut(|unit| {
            unit.body.push(line(unit.body.len()));
            unit.body.len() - 1
        })
    }

    pub fn statement(text: Arguments) {
        Unit::append(|_| text.to_string());
    }

    /// Defines a function of `a0`, `a1` and so on, unless it is there. `trace` gives what it returns.
    pub fn define(name: &str, result: &str, parameters: &[String], trace: impl FnOnce() -> String) {
        if UNIT.with_borrow_mut(|unit| unit.functions.insert(name.to_owned())) {
            let function = Unit::function(parameters, trace);
            let linkage = if function.lines().count() > MAX_INLINE_LINES { "OUTLINED" } else { "INLINE" };
            UNIT.with_borrow_mut(|unit| unit.definitions += &format!("{linkage} {result} {name}{function}"));
        }
    }

    /// The parameter list and body of a function.
    pub fn function(parameters: &[String], trace: impl FnOnce() -> String) -> String {
        let caller = UNIT.with_borrow_mut(|unit| take(&mut unit.body));
        let result = trace();
        let body = UNIT.with_borrow_mut(|unit| std::mem::replace(&mut unit.body, caller));
        let parameters: Vec<_> =
            parameters.iter().enumerate().map(|(index, kind)| format!("{kind} a{index}")).collect();
        format!("({}) {{\n{}\nreturn {result};\n}}\n", parameters.join(", "), body.join("\n"))
    }

    /// The name that `define` gave when this key was first seen.
    pub fn once(key: usize, define: impl FnOnce() -> String) -> String {
        UNIT.with_borrow(|unit| unit.outlined.get(&key).cloned()).unwrap_or_else(|| {
            let name = define();
            UNIT.with_borrow_mut(|unit| unit.outlined.insert(key, name.clone()));
            name
        })
    }

    /// Defines something once, from what comes before and after its name, and gives that name.
    pub fn share(head: &str, tail: String) -> String {
        UNIT.with_borrow_mut(|unit| {
            let next = unit.shared.len();
            let number = *unit.shared.entry(format!("{head}{tail}")).or_insert(next);
            if number == next {
                unit.definitions += &format!("{head} shared{number}{tail}");
            }
            format!("shared{number}")
        })
    }
}
