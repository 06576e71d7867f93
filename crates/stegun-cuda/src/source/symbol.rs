//! Lanes whose operations append C++: a patch becomes an `if`, and a capped loop a `for`.

use std::array::from_fn;
use std::fmt::{self, Arguments, Display};
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use stegun_math::{Bits, Bundle, Element, Lanes, Mask, Table};

use super::unit::Unit;

/// An f32 or f64 value in the function being written.
#[derive(Clone, Copy)]
pub(super) enum Symbol<const DOUBLE: bool> {
    /// The variable that this line declares.
    Line(usize),
    Pattern(u64),
}

/// The `bool` or loop counter that this line declares.
#[derive(Clone, Copy)]
pub(super) struct Local(usize);

fn declare(kind: &str, value: Arguments) -> usize {
    Unit::append(|line| format!("{kind} s{line} = {value};"))
}

fn flag(value: Arguments) -> Local {
    Local(declare("const bool", value))
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl<const DOUBLE: bool> Symbol<DOUBLE> {
    const TYPE: &str = if DOUBLE { "f64" } else { "f32" };

    pub fn of(value: Arguments) -> Self {
        Symbol::Line(declare(Self::TYPE, value))
    }

    fn copy(self) -> Self {
        Self::of(format_args!("{self}"))
    }

    fn on_bits(self, operator: &str, other: Self) -> Self {
        Self::of(format_args!("from_bits(bits({self}) {operator} bits({other}))"))
    }

    fn words(bundle: impl Bundle<Lanes = Self>) -> Vec<Self> {
        let mut words = Vec::new();
        bundle.each(&mut |word| words.push(word));
        words
    }

    /// A bundle whose words are made from their positions.
    fn numbered<B: Bundle<Lanes = Self>>(word: impl Fn(usize) -> Self) -> B {
        let mut positions = 0..;
        B::build(&mut || word(positions.next().unwrap_or_default()))
    }

    fn copies<B: Bundle<Lanes = Self>>(bundle: B) -> B {
        let words = Self::words(bundle);
        Self::numbered(|index| words[index].copy())
    }

    fn assign<B: Bundle<Lanes = Self>>(variables: B, values: B) {
        for (variable, value) in Self::words(variables).into_iter().zip(Self::words(values)) {
            Unit::statement(format_args!("{variable} = {value};"));
        }
    }
}

impl<const DOUBLE: bool> Display for Symbol<DOUBLE> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Symbol::Line(line) => write!(formatter, "s{line}"),
            Symbol::Pattern(bits) => {
                write!(formatter, "from_bits({bits:#x}{})", if DOUBLE { "ull" } else { "u" })
            }
        }
    }
}

impl Display for Local {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "s{}", self.0)
    }
}

impl<const DOUBLE: bool> From<f64> for Symbol<DOUBLE> {
    fn from(value: f64) -> Self {
        Symbol::Pattern(if DOUBLE { value.to_bits() } else { (value as f32).to_bits().into() })
    }
}

impl<const DOUBLE: bool> Neg for Symbol<DOUBLE> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::of(format_args!("-{self}"))
    }
}

impl Not for Local {
    type Output = Self;
    fn not(self) -> Self {
        flag(format_args!("!{self}"))
    }
}

macro_rules! operators {
    (arithmetic: $($trait:ident $method:ident $sign:literal),+; logic: $($logic:ident $connective:ident $symbol:literal),+) => {
        $(impl<T: Into<Self>, const DOUBLE: bool> $trait<T> for Symbol<DOUBLE> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                Self::of(format_args!("{self} {} {}", $sign, other.into()))
            }
        })+
        $(impl $logic for Local {
            type Output = Self;
            fn $connective(self, other: Self) -> Self {
                flag(format_args!("{self} {} {other}", $symbol))
            }
        })+
    };
}
operators!(
    arithmetic: Add add "+", Sub sub "-", Mul mul "*", Div div "/";
    logic: BitAnd bitand "&&", BitOr bitor "||", BitXor bitxor "!="
);

macro_rules! methods {
    (unary: $($unary:ident),+; comparisons: $($test:ident $sign:literal),+; bits: $($bit:ident $operator:literal),+;
     shifts: $($shift:ident $arrow:literal),+) => {
        $(fn $unary(self) -> Self {
            Self::of(format_args!("op_{}({self})", stringify!($unary)))
        })+
        $(fn $test(self, other: impl Into<Self>) -> Mask<Self> {
            Mask(flag(format_args!("{self} {} {}", $sign, other.into())))
        })+
        $(fn $bit(self, other: Self) -> Self {
            self.on_bits($operator, other)
        })+
        $(fn $shift(self, count: u32) -> Self {
            Self::of(format_args!("from_bits(bits({self}) {} {count})", $arrow))
        })+
    };
}

impl<const DOUBLE: bool> Lanes for Symbol<DOUBLE> {
    type Wide = Symbol<true>;
    type Flags = Local;
    type Pass = Local;
    const DOUBLE: bool = DOUBLE;

    methods!(
        unary: sqrt, floor, rint;
        comparisons: lt "<", le "<=", eq "==";
        bits: bit_and "&", bit_or "|", bit_xor "^", bit_add "+", bit_sub "-";
        shifts: bit_shl "<<", bit_shr ">>"
    );

    fn fma(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self::of(format_args!("fused({self}, {}, {})", factor.into(), addend.into()))
    }

    fn select(flags: Local, yes: Self, no: Self) -> Self {
        Self::of(format_args!("{flags} ? {yes} : {no}"))
    }

    fn from_pattern(bits: u64) -> Self {
        Symbol::Pattern(if DOUBLE { bits } else { bits & u64::from(u32::MAX) })
    }

    fn widen(self) -> Symbol<true> {
        Symbol::of(format_args!("f64({self})"))
    }

    fn narrow(wide: Symbol<true>) -> Self {
        Self::of(format_args!("{}({wide})", Self::TYPE))
    }

    /// Tables stay in global memory, since constant memory serves one address a warp at a time.
    fn row<T: Element, const ROWS: usize, const COLUMNS: usize>(
        table: &'static Table<T, ROWS, COLUMNS>,
        index: Bits<Self>,
    ) -> [Self; COLUMNS] {
        let rows = (0..ROWS)
            .map(|row| format!("\n{{{{{}}}}}", joined(table.row(row).map(|entry| literal(entry.into())))));
        let kind = format!("Pack<{}, {COLUMNS}>", Self::TYPE);
        let name =
            Unit::share(&format!("__device__ const {kind}"), format!("[{ROWS}] = {{{}}};\n", joined(rows)));
        let row = declare(&kind, format_args!("{name}[bits({}) % {ROWS}]", index.float()));
        from_fn(|column| Self::of(format_args!("s{row}.at[{column}]")))
    }

    fn patch<B: Bundle<Lanes = Self>>(values: B, mask: Mask<Self>, rare: impl FnOnce() -> B) -> B {
        let results = Self::copies(values);
        Unit::statement(format_args!("if ({}) {{", mask.0));
        Self::assign(results, rare());
        Unit::statement(format_args!("}}"));
        results
    }

    fn iterate<B: Bundle<Lanes = Self>, const SHORT: bool>(
        cap: u32,
        state: B,
        active: impl Fn(B) -> Mask<Self>,
        step: impl Fn(B, Local) -> B,
    ) -> B {
        let results = Self::copies(state);
        let pass = Unit::append(|n| format!("#pragma unroll 1\nfor (u32 s{n} = 0; s{n} < {cap}; ++s{n}) {{"));
        // A step may hand back its own arguments in another order.
        let before = Self::copies(results);
        Unit::statement(format_args!("if (!{}) break;", active(before).0));
        Self::assign(results, step(before, Local(pass)));
        Unit::statement(format_args!("}}"));
        results
    }

    fn count(pass: Local) -> Self {
        Self::of(format_args!("{}({pass})", Self::TYPE))
    }

    fn entry(values: &'static [f64], pass: Local) -> Self {
        let entries = joined(values.iter().map(|&value| literal(value)));
        let name = Unit::share("__device__ const f64", format!("[] = {{{entries}}};\n"));
        Self::of(format_args!("{}({name}[op_minimum({pass}, {}u)])", Self::TYPE, values.len() - 1))
    }

    fn together<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    fn outlined<A: Bundle<Lanes = Self>, R: Bundle<Lanes = Self>>(
        arguments: A,
        function: impl Fn(A) -> R,
    ) -> R {
        let (arguments, kind) =
            (Self::words(arguments), format!("Pack<{}, {}>", Self::TYPE, size_of::<R>() / size_of::<Self>()));
        // An outlined body captures nothing, so its type, and with it this instance of `trace`, says what it does.
        let name = Unit::once(address_of(trace::<DOUBLE, A, R, _>, &function), || {
            let text = Unit::function(&vec![Self::TYPE.to_owned(); arguments.len()], || trace(&function));
            Unit::share(&format!("OUTLINED {kind}"), text)
        });
        let results = declare(&kind, format_args!("{name}({})", joined(arguments)));
        Self::numbered(|index| Self::of(format_args!("s{results}.at[{index}]")))
    }
}

fn address_of<F>(function: fn(&F) -> String, _: &F) -> usize {
    function as usize
}

/// Writes a function's body, and gives what it returns.
fn trace<const DOUBLE: bool, A, R, F>(function: &F) -> String
where
    A: Bundle<Lanes = Symbol<DOUBLE>>,
    R: Bundle<Lanes = Symbol<DOUBLE>>,
    F: Fn(A) -> R,
{
    let results = function(Symbol::numbered(|index| Symbol::of(format_args!("a{index}"))));
    format!("{{{{{}}}}}", joined(Symbol::words(results)))
}

/// A table's entry. Rust prints the shortest decimal that reads back exactly.
fn literal(value: f64) -> String {
    assert!(!value.is_nan(), "no table holds NaN");
    if value.is_finite() {
        format!("{value:e}")
    } else {
        format!("{}INFINITE", if value < 0.0 { "-" } else { "" })
    }
}
