//! The plans that were used last, shared by all threads.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Plan, Request};

/// The most plans that are kept.
pub const MAX_CACHED_PLANS: usize = 1024;

/// The most bytes that they and their programs take. A plan that needs over half of that is not kept.
pub const MAX_CACHED_BYTES: usize = 64 << 20;

/// What the cache of plans has done and holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct CacheCounts {
    pub hits: u64,
    pub misses: u64,
    pub plans: usize,
    pub bytes: usize,
}

/// The counts for this process.
pub fn cache_counts() -> CacheCounts {
    let cache = lock();
    CacheCounts { plans: cache.entries.len(), ..cache.counts }
}

struct Entry {
    request: Request,
    plan: Arc<Plan>,
    bytes: usize,
    last_use: u64,
}

#[derive(Default)]
struct Cache {
    /// By the hash of the request, which is worked out before the lock is taken.
    entries: FxHashMap<u64, Entry>,
    counts: CacheCounts,
}

impl Cache {
    fn now(&self) -> u64 {
        self.counts.hits + self.counts.misses
    }

    fn find(&mut self, hash: u64, request: &Request) -> Option<Arc<Plan>> {
        let now = self.now();
        let Some(entry) = self.entries.get_mut(&hash).filter(|entry| entry.request == *request) else {
            self.counts.misses += 1;
            return None;
        };
        entry.last_use = now;
        self.counts.hits += 1;
        Some(entry.plan.clone())
    }

    fn insert(&mut self, hash: u64, request: Request, plan: Arc<Plan>, bytes: usize) {
        self.remove(hash);
        while (self.entries.len() == MAX_CACHED_PLANS || self.counts.bytes + bytes > MAX_CACHED_BYTES)
            && let Some((&oldest, _)) = self.entries.iter().min_by_key(|(_, entry)| entry.last_use)
        {
            self.remove(oldest);
        }
        self.counts.bytes += bytes;
        self.entries.insert(hash, Entry { request, plan, bytes, last_use: self.now() });
    }

    fn remove(&mut self, hash: u64) {
        self.counts.bytes -= self.entries.remove(&hash).map_or(0, |entry| entry.bytes);
    }
}

pub(super) fn find_or_plan(request: Request) -> Arc<Plan> {
    let hash = FxBuildHasher.hash_one(&request);
    if let Some(plan) = lock().find(hash, &request) {
        return plan;
    }
    let plan = Arc::new(Plan::new(&request));
    let bytes = request.bytes() + plan.bytes();
    if bytes <= MAX_CACHED_BYTES / 2 {
        lock().insert(hash, request, plan.clone(), bytes);
    }
    plan
}

/// The cache, and the process that made it.
static CACHE: AtomicPtr<(u32, Mutex<Cache>)> = AtomicPtr::new(std::ptr::null_mut());

/// After `fork`, the lock may be held by a thread that is gone. So a child never waits, and starts a new cache.
fn lock() -> MutexGuard<'static, Cache> {
    loop {
        let current = CACHE.load(Acquire);
        // SAFETY: a published cache is never freed.
        if let Some((owner, cache)) = unsafe { current.as_ref() } {
            match cache.try_lock() {
                Ok(guard) => return guard,
                Err(TryLockError::WouldBlock) if *owner != std::process::id() => {}
                Err(_) => return cache.lock().unwrap_or_else(PoisonError::into_inner),
            }
        }
        let fresh = Box::into_raw(Box::new((std::process::id(), Mutex::default())));
        if CACHE.compare_exchange(current, fresh, AcqRel, Acquire).is_err() {
            // SAFETY: it was never published.
            drop(unsafe { Box::from_raw(fresh) });
        }
    }
}
