//! The worker threads.

use std::iter::repeat_n;
use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use stegun_ops::interrupt::{POLL_INTERVAL, Shared, is_interrupted};
use stegun_ops::out::Out;

/// 0 until the first use.
static LIMIT: AtomicUsize = AtomicUsize::new(0);

/// No loop is split into more tasks than this, so further threads would have nothing to do.
pub(crate) const MAX_TASKS: usize = 256;

/// The most threads that a call uses: [`set_num_threads`], else `STEGUN_NUM_THREADS`, else one a core.
pub fn num_threads() -> usize {
    if LIMIT.load(Relaxed) == 0 {
        let requested = std::env::var("STEGUN_NUM_THREADS").ok().and_then(|text| text.trim().parse().ok());
        let limit = requested.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let _ = LIMIT.compare_exchange(0, limit, Relaxed, Relaxed);
    }
    LIMIT.load(Relaxed)
}

/// Limits the threads that a call uses, the calling thread included. No result depends on it.
pub fn set_num_threads(limit: NonZero<usize>) {
    LIMIT.store(limit.get(), Relaxed);
}

/// The pool, and the process whose threads it holds. No lock guards it, since `fork` could leave one held.
static POOL: AtomicPtr<(u32, ThreadPool)> = AtomicPtr::new(std::ptr::null_mut());

/// A pool of at least `helpers` threads, unless the system refuses to start them.
fn pool(helpers: usize) -> Option<&'static ThreadPool> {
    let (current, process) = (POOL.load(Acquire), std::process::id());
    // SAFETY: a published pool is never freed.
    if let Some((owner, pool)) = unsafe { current.as_ref() }
        && *owner == process
        && pool.current_num_threads() >= helpers
    {
        return Some(pool);
    }
    let builder =
        ThreadPoolBuilder::new().num_threads(helpers).thread_name(|index| format!("stegun-{index}"));
    let fresh = Box::into_raw(Box::new((process, builder.build().ok()?)));
    if POOL.compare_exchange(current, fresh, AcqRel, Acquire).is_err() {
        // SAFETY: it was never published.
        drop(unsafe { Box::from_raw(fresh) });
    }
    pool(helpers)
}

/// Runs `lead` on this thread and `help` on up to `threads - 1` others, and waits for them all.
pub(crate) fn share(threads: usize, lead: impl FnOnce(), help: impl Fn() + Sync) {
    let helpers = num_threads().min(MAX_TASKS) - 1;
    let Some(pool) = (threads > 1 && helpers > 0).then(|| pool(helpers)).flatten() else { return lead() };
    // Nothing is sent: the channel closes when the last helper is done.
    let (working, done) = mpsc::channel::<()>();
    Shared::scope(|watch| {
        pool.in_place_scope(|scope| {
            for working in repeat_n(working, helpers.min(threads - 1)) {
                scope.spawn(|_| {
                    watch.join(&help);
                    drop(working);
                });
            }
            lead();
            // Only this thread can learn of an interruption.
            while done.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) && !is_interrupted() {}
        })
    });
}

/// Runs `work` on ranges that cover `0..count` once each, on as many threads as pay for themselves.
///
/// Ops differ a thousandfold in cost, so the time of the first range decides.
#[doc(hidden)]
pub fn split(count: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    const FIRST: usize = 1024;
    /// The elements between two chances to stop.
    const LONGEST: usize = 1 << 16;
    const TIME_A_THREAD: Duration = Duration::from_micros(50);
    if count < 4 * FIRST {
        return work(0..count);
    }
    let start = Instant::now();
    work(0..FIRST);
    let estimate = start.elapsed().mul_f64((count / FIRST) as f64);
    let threads = (estimate.div_duration_f64(TIME_A_THREAD) as usize).min(num_threads());
    let length =
        if threads < 2 { LONGEST } else { (count / threads / 8).clamp(1, LONGEST).next_multiple_of(FIRST) };
    let next = AtomicUsize::new(FIRST);
    let take_ranges = || {
        while let start = next.fetch_add(length, Relaxed)
            && start < count
            && !is_interrupted()
        {
            work(start..count.min(start + length));
        }
    };
    share(threads, take_ranges, take_ranges);
}

/// An output that up to [`num_threads`] threads fill. Unlike a plain out kernel, this may allocate.
///
/// ```
/// let x = vec![0.0f32; 1 << 20];
/// let mut y = x.clone();
/// stegun::out::ndtr(&x, stegun::threaded(&mut y))?;
/// assert!(y.iter().all(|&p| p == 0.5));
/// # Ok::<(), stegun::out::Error>(())
/// ```
pub fn threaded<'a>(out: impl Into<Out<'a>>) -> Out<'a> {
    // SAFETY: `split` covers each element once.
    unsafe { out.into().split_by(split) }
}
