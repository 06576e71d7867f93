//! Ends long work early, as Ctrl-C asks. What that work was writing is then unspecified.
//!
//! Every long loop calls [`is_interrupted`] now and then, down to the recurrences inside one element.

use core::cell::Cell;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How often the caller is asked whether to stop.
pub const POLL_INTERVAL: Duration = Duration::from_millis(40);

#[derive(Clone, Copy)]
struct Watch {
    stopped: *const AtomicBool,
    /// Only the thread that started the work has one.
    poll: Option<*mut dyn FnMut() -> bool>,
}

std::thread_local! {
    static WATCH: Cell<Option<Watch>> = const { Cell::new(None) };
    /// It outlasts a call, so that a long run of short calls polls too.
    static LAST_POLL: Cell<Option<Instant>> = const { Cell::new(None) };
}

fn watching<R>(watch: Option<Watch>, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Watch>);
    impl Drop for Restore {
        fn drop(&mut self) {
            WATCH.set(self.0);
        }
    }
    let _outer = Restore(WATCH.replace(watch));
    work()
}

/// The result of `work`, unless `should_stop` says to. That is called now and then, on this thread.
pub fn interruptible<R>(should_stop: &mut dyn FnMut() -> bool, work: impl FnOnce() -> R) -> Option<R> {
    let stopped = AtomicBool::new(false);
    // SAFETY: this only erases the lifetime, and the watch is withdrawn before that ends.
    let poll =
        unsafe { core::mem::transmute::<&mut dyn FnMut() -> bool, *mut dyn FnMut() -> bool>(should_stop) };
    let result = watching(Some(Watch { stopped: &stopped, poll: Some(poll) }), work);
    (!stopped.into_inner()).then_some(result)
}

/// Whether the work that this thread is part of should end.
#[cold]
#[inline(never)]
pub fn is_interrupted() -> bool {
    let Some(Watch { stopped, poll }) = WATCH.get() else { return false };
    // SAFETY: a watch is set only while its flag and its closure are alive.
    let stopped = unsafe { &*stopped };
    if let Some(poll) = poll
        && !stopped.load(Relaxed)
        && LAST_POLL.get().is_none_or(|last| last.elapsed() >= POLL_INTERVAL)
    {
        // SAFETY: as above. Work that the closure starts does not see this watch.
        stopped.store(watching(None, || unsafe { (*poll)() }), Relaxed);
        LAST_POLL.set(Some(Instant::now()));
    }
    stopped.load(Relaxed)
}

/// Lets other threads take part in the work of this one.
pub struct Shared<'a>(Option<&'a AtomicBool>);

impl Shared<'_> {
    /// Calls `work` with the watch of this thread.
    pub fn scope<R>(work: impl FnOnce(&Shared) -> R) -> R {
        // SAFETY: the flag outlives the watch, and so this call.
        work(&Shared(WATCH.get().map(|watch| unsafe { &*watch.stopped })))
    }

    /// Runs `work` on this thread, until the one that shared its watch is told to stop.
    pub fn join(&self, work: impl FnOnce()) {
        watching(self.0.map(|stopped| Watch { stopped, poll: None }), work)
    }
}
