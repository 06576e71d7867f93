//! A trace's use of its tape: noting calls, building their nodes, and running a plan that was kept.

use pyo3::prelude::*;
use smallvec::SmallVec;
use stegun_graph::plan::Target;

use super::Trace;
use crate::tracer::evaluate::{plan, run_into_new};
use crate::tracer::locked::peek;
use crate::tracer::registry::Registration;
use crate::tracer::standin::Standin;
use crate::tracer::tape::{Built, Noted, Tape};

impl Trace {
    /// `work` must run no Python code, as dropping a node can.
    #[inline(always)]
    pub(in crate::tracer) fn with_tape<R>(trace: &Bound<'_, Self>, work: impl FnOnce(&mut Tape) -> R) -> R {
        // SAFETY: the trace is alive, the thread is attached, and no work uses the trace.
        unsafe { (*peek(trace, |it| &raw const it.tape)).with(work) }
    }

    /// A stand-in for a call, if `note` puts that on the tape.
    #[inline]
    pub(in crate::tracer) fn note<'py>(
        trace: &Bound<'py, Self>,
        note: impl FnOnce(&mut Tape) -> Option<Noted>,
    ) -> PyResult<Option<Bound<'py, Standin>>> {
        // Making an instance of a subclass can start a collection, which can run code that empties the tape.
        if peek(trace, |it| it.is_heavy() || !it.has_bare_standins) {
            return Ok(None);
        }
        let Some(result) = Self::with_tape(trace, note) else { return Ok(None) };
        let (noted, is_scalar) = (Some(result), result.is_single());
        let standin = Self::create(trace, Standin { noted, is_scalar, is_own: true, ..Standin::default() })?;
        let slot = peek(&standin, |it| it.registration.as_ref().map(Registration::slot));
        Self::with_tape(trace, |tape| tape.slots.extend(slot));
        Ok(Some(standin))
    }

    /// Gives each stand-in on the tape its node, and empties that.
    pub(in crate::tracer) fn build(trace: &Bound<'_, Self>) {
        if let Some(tape) = Self::with_tape(trace, |tape| (!tape.is_empty()).then(|| std::mem::take(tape))) {
            Self::build_from(trace, &tape);
        }
    }

    fn build_from(trace: &Bound<'_, Self>, tape: &Tape) -> Built {
        let registry = peek(trace, |it| it.pending.clone());
        let standins = tape.slots.iter().filter_map(|&slot| registry.get(trace.py(), slot));
        let noted: SmallVec<[(_, Noted); 8]> =
            standins.filter_map(|it| Some((it.clone(), peek(&it, |it| it.noted)?))).collect();
        let built = tape.build(noted.iter().map(|it| it.1));
        for (standin, result) in &noted {
            let mut fields = standin.borrow_mut();
            (fields.expr, fields.noted) = (Some(built.node(*result)), None);
        }
        built
    }

    /// Evaluates all that is pending by the plan that is kept for the tape, and says whether there was one. If there
    /// was none, there may be one next time.
    pub(super) fn run_tape(trace: &Bound<'_, Self>, pending: &[Bound<'_, Standin>]) -> PyResult<bool> {
        let results =
            pending.iter().map(|standin| peek(standin, |it| it.noted.filter(|_| it.order.is_none())));
        let Some(results) = results.collect::<Option<SmallVec<[_; 4]>>>() else { return Ok(false) };
        let key = Self::with_tape(trace, |tape| tape.key(&results));
        let Some(ready) = Self::with_tape(trace, |tape| tape.find(&key)) else {
            let tape = Self::with_tape(trace, std::mem::take);
            let built = Self::build_from(trace, &tape);
            let nodes: SmallVec<[_; 4]> = results.iter().map(|&result| built.node(result)).collect();
            let (plan, arguments) = plan(&nodes, &[], Target::Cpu)?;
            tape.keep(key, (&built, &nodes), &plan, &arguments.inputs);
            return Ok(false);
        };
        // SAFETY: these are the plan's arguments, and their nodes are held.
        let arrays = unsafe { run_into_new(trace.py(), &ready.plan, &ready.scalars, ready.addresses, None)? };
        for (standin, array) in pending.iter().zip(arrays) {
            let mut fields = standin.borrow_mut();
            (fields.noted, fields.array) = (None, Some(array.into_any().unbind()));
            trace.borrow().enrol(&mut fields, standin.as_ptr());
        }
        drop(Self::with_tape(trace, std::mem::take));
        Ok(true)
    }
}
