//! A circuit as the work of a scheme like TFHE, within its limit on noise.
//!
//! A ciphertext holds an integer modulo 2M. A fresh one, from the client or from a lookup, has noise 1, and a
//! combination of those has the sum of the sizes of its factors. A lookup takes one within the limit, and gives
//! `table[v]` for a value v below M, and `-table[v - M]` for any other.
//!
//! Linear steps are only noted, so what cancels adds no noise. Where a combination is too noisy for its reader, some
//! of its terms go through a lookup together. If their sum may not fit below M, a first lookup finds its top bit, which
//! is taken off. Only the value modulo M is then right, and that is all that a range of M values needs.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::evaluate::{Arithmetic, Exact, compute};
use crate::{Circuit, CircuitError, MAX_WORK, Range, Table};

/// What a set of parameters allows.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// M is 2 to this power, which is from 1 to 16.
    pub bits: u32,
    /// At least 3.
    pub noise: u64,
}

/// A sum of multiples of fresh ciphertexts, and a constant. Ciphertexts are numbered in order: the elements of the
/// encrypted arguments, and then the results of the lookups.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Combination {
    /// The factor of each ciphertext, which is not 0.
    pub terms: BTreeMap<usize, i64>,
    /// With no terms, in a clear node, it is exact. Otherwise only its remainder by 2M counts.
    pub constant: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    pub input: Combination,
    /// M values below 2M.
    pub table: Vec<u32>,
}

pub struct Schedule {
    /// Each reads only earlier ciphertexts.
    pub lookups: Vec<Lookup>,
    /// The elements of each output, modulo M if it is encrypted.
    pub outputs: Vec<Vec<Combination>>,
}

/// A ciphertext or a combination is congruent to an integer from `low` to `low + width`.
#[derive(Clone, Copy)]
struct Span {
    low: i64,
    width: u64,
}

struct Scheduler {
    /// M.
    modulus: i64,
    noise: u64,
    spans: Vec<Span>,
    lookups: Vec<Lookup>,
    known: HashMap<Lookup, usize>,
    /// Terms and table entries so far.
    work: usize,
}

type Term = (usize, i64);

fn noise_of<'a>(terms: impl IntoIterator<Item = &'a Term>) -> u64 {
    terms.into_iter().map(|term| term.1.unsigned_abs()).sum()
}

impl Scheduler {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work <= MAX_WORK).then_some(())
    }

    fn span(&self, terms: &[Term]) -> Span {
        terms.iter().fold(Span { low: 0, width: 0 }, |total, &(at, factor)| {
            let Span { low, width } = self.spans[at];
            let end = if factor < 0 { low.wrapping_add_unsigned(width) } else { low };
            let width = total.width.saturating_add(width.saturating_mul(factor.unsigned_abs()));
            Span { low: total.low.wrapping_add(end.wrapping_mul(factor)), width }
        })
    }

    fn emit(&mut self, input: Combination, table: impl Fn(i64) -> i64, span: Span) -> Option<usize> {
        self.spend(self.modulus as usize)?;
        let table = (0..self.modulus).map(|at| table(at).rem_euclid(2 * self.modulus) as u32).collect();
        Some(*self.known.entry(Lookup { input, table }).or_insert_with_key(|lookup| {
            self.lookups.push(lookup.clone());
            self.spans.push(span);
            self.spans.len() - 1
        }))
    }

    /// The same value modulo M, with no top bit. It adds 1 to the noise.
    fn without_top_bit(&mut self, mut value: Combination) -> Option<Combination> {
        let half = self.modulus / 2;
        let sign = self.emit(value.clone(), |_| half, Span { low: -half, width: 2 * half as u64 })?;
        value.add_term(sign, 1);
        Some(Combination { constant: value.constant.wrapping_sub(half), ..value })
    }

    /// One fresh ciphertext for the sum of some terms, and whether it has their value modulo 2M.
    fn refresh(&mut self, terms: &[Term]) -> Option<(usize, bool)> {
        let span = self.span(terms);
        let shifted = |terms: &[Term], low: i64| Combination {
            terms: terms.iter().copied().collect(),
            constant: low.wrapping_neg(),
        };
        if let &[(at, factor)] = terms {
            let low = self.spans[at].low;
            let times = |step: i64| low.wrapping_add(step).wrapping_mul(factor);
            return Some((self.emit(shifted(&[(at, 1)], low), times, span)?, true));
        }
        let fits = span.width < self.modulus as u64;
        let input = shifted(terms, span.low);
        let input = if fits { input } else { self.without_top_bit(input)? };
        let kept = Span { width: span.width.min(self.modulus as u64 - 1), ..span };
        Some((self.emit(input, |step| span.low.wrapping_add(step), kept)?, fits))
    }

    /// How many of the first terms to refresh together, when the noise is `excess` over the limit.
    fn group(&self, terms: &[Term], excess: u64) -> usize {
        let longest = |fits: &dyn Fn(&[Term]) -> bool| {
            (2..=terms.len()).take_while(|&count| fits(&terms[..count])).last().unwrap_or(1)
        };
        let narrow = longest(&|it| noise_of(it) <= self.noise && self.span(it).width < self.modulus as u64);
        let wide = longest(&|it| noise_of(it) < self.noise);
        // A wide group takes two lookups.
        let [cheap, dear] = [narrow, wide].map(|count| noise_of(&terms[..count]) - 1);
        if cheap >= excess || 2 * cheap >= dear { narrow } else { wide }
    }

    /// The value within the limit on noise. If it is `for_lookup` it has no top bit, given that its own had none.
    fn quiet(&mut self, value: &Combination, for_lookup: bool) -> Option<Combination> {
        self.spend(value.terms.len())?;
        let least =
            |factor: i64| factor.wrapping_add(self.modulus).rem_euclid(2 * self.modulus) - self.modulus;
        let terms = value.terms.iter().map(|(&at, &factor)| (at, least(factor)));
        let mut terms: VecDeque<Term> = terms.filter(|term| term.1 != 0).collect();
        terms.make_contiguous().sort_by_key(|term| std::cmp::Reverse(term.1.abs()));
        let (mut noise, mut has_top_bit) = (noise_of(&terms), false);
        while let Some(excess @ 1..) = (noise + u64::from(has_top_bit)).checked_sub(self.noise) {
            let first: Vec<_> = terms.iter().take(self.noise as usize).copied().collect();
            let group: Vec<_> = terms.drain(..self.group(&first, excess)).collect();
            let (fresh, is_exact) = self.refresh(&group)?;
            terms.push_back((fresh, 1));
            (noise, has_top_bit) = (noise + 1 - noise_of(&group), has_top_bit || (for_lookup && !is_exact));
        }
        let mut quiet = Combination { terms: BTreeMap::new(), constant: value.constant };
        terms.into_iter().for_each(|(at, factor)| quiet.add_term(at, factor));
        if has_top_bit { self.without_top_bit(quiet) } else { Some(quiet) }
    }
}

impl Combination {
    fn add_term(&mut self, at: usize, factor: i64) {
        let sum = self.terms.remove(&at).unwrap_or(0).wrapping_add(factor);
        if sum != 0 {
            self.terms.insert(at, sum);
        }
    }
}

impl Arithmetic for Scheduler {
    type Value = Combination;

    fn constant(constant: i64) -> Combination {
        Combination { terms: BTreeMap::new(), constant }
    }

    fn copy(&mut self, value: &Combination) -> Option<Combination> {
        self.spend(value.terms.len()).map(|()| value.clone())
    }

    fn add_product(&mut self, total: &mut Combination, a: &Combination, b: &Combination) -> Option<()> {
        let (value, factor) = if b.terms.is_empty() { (a, b.constant) } else { (b, a.constant) };
        value.terms.iter().for_each(|(&at, own)| total.add_term(at, own.wrapping_mul(factor)));
        total.constant = total.constant.wrapping_add(value.constant.wrapping_mul(factor));
        self.spend(value.terms.len())
    }

    fn look_up(&mut self, table: &Table, range: Range, value: &Combination) -> Option<Combination> {
        if value.terms.is_empty() {
            return Exact.look_up(table, range, &value.constant).map(Self::constant);
        }
        // A result outside the range is never right, and so is free to be any.
        let result =
            |at: i64| table.values[(at as usize).min(table.values.len() - 1)].clamp(range.low, range.high);
        let (low, high) = (0..self.modulus)
            .map(result)
            .fold((range.high, range.low), |ends, it| (ends.0.min(it), ends.1.max(it)));
        if low == high {
            return Some(Self::constant(low));
        }
        let index = Combination { constant: value.constant.wrapping_sub(table.first), ..value.clone() };
        let input = self.quiet(&index, true)?;
        let fresh = self.emit(input, result, Span { low, width: high.abs_diff(low) })?;
        Some(Combination { terms: [(fresh, 1)].into(), constant: 0 })
    }
}

impl Schedule {
    /// The work of a circuit of at most `limits.bits` bits. `arguments` has the elements of each clear one,
    /// and anything for an encrypted one.
    pub fn new(circuit: &Circuit, limits: Limits, arguments: &[&[i64]]) -> Result<Schedule, CircuitError> {
        assert!(circuit.bits() <= limits.bits && limits.noise >= 3);
        circuit.check_count(arguments.len())?;
        let mut scheduler = Scheduler {
            modulus: 1 << limits.bits,
            noise: limits.noise,
            spans: Vec::new(),
            lookups: Vec::new(),
            known: HashMap::new(),
            work: 0,
        };
        let too_large =
            || CircuitError::TooLarge("the circuit has too many terms to run on ciphertexts".into());
        let (nodes, mut values) = (circuit.nodes(), Vec::<Vec<Combination>>::new());
        for (at, node) in nodes.iter().enumerate() {
            let operands: Vec<_> = node.operands.iter().map(|&it| (&nodes[it], &values[it][..])).collect();
            let elements = match arguments.get(at) {
                None => compute(&mut scheduler, node, &operands, circuit.tables()).ok_or_else(too_large)?,
                Some(_) if node.is_encrypted => {
                    let (first, span) =
                        (scheduler.spans.len(), Span { low: node.range.low, width: node.range.width() });
                    scheduler.spans.resize(first + node.size(), span);
                    (first..first + node.size())
                        .map(|at| Combination { terms: [(at, 1)].into(), constant: 0 })
                        .collect()
                }
                Some(given) => given.iter().map(|&it| Scheduler::constant(it)).collect(),
            };
            if !node.is_encrypted {
                circuit.check_values(at, &elements.iter().map(|it| it.constant).collect::<Vec<_>>())?;
            }
            values.push(elements);
        }
        let output =
            |&at: &usize| values[at].iter().map(|it| scheduler.quiet(it, false)).collect::<Option<_>>();
        let outputs = circuit.outputs().iter().map(output).collect::<Option<_>>().ok_or_else(too_large)?;
        Ok(Schedule { lookups: scheduler.lookups, outputs })
    }
}
