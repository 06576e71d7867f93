//! Machine code for a run of cheap ops, which keeps their values in registers. Each op still rounds by itself.
//!
//! It is made for x86-64, where the system allows that. Otherwise each op has its own pass over a tile.

#[cfg(target_arch = "x86_64")]
mod encode;
mod lower;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

pub(super) use lower::{is_cheap, lower};
use stegun_ops::{BLOCK, Operand, SimdLevel};

use self::lower::Listing;

/// The most arrays that a run can read and write, since each has a register for its address.
pub(super) const MAX_STREAMS: usize = 11;

/// The code that is kept for other plans, each of which takes a page or more.
const MAX_KEPT: usize = 1024;

type ByListingAndLevel = HashMap<(Listing, u8), Arc<Code>>;

/// An array as the code sees it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Stream {
    data: *const u8,
    /// The bytes from one turn of the loop to the next.
    step: usize,
}

impl Stream {
    pub(super) const NONE: Stream = Stream { data: std::ptr::null(), step: 0 };
}

/// A loop in executable memory.
pub(super) struct Code {
    memory: memmap2::Mmap,
    /// The elements of one turn, which divide a block.
    width: usize,
}

impl Code {
    /// The stream of an operand or a result, whose elements have this size.
    #[inline]
    pub(super) fn stream(&self, Operand { data, uniform }: Operand, size: usize) -> Stream {
        Stream { data, step: if uniform { 0 } else { size * self.width } }
    }

    /// # Safety
    /// The streams are the listing's results and then its inputs, each valid for this many blocks, which is not 0.
    /// `scalars` has the blocks that it names.
    #[inline]
    pub(super) unsafe fn run(&self, streams: &[Stream], scalars: *const u8, blocks: usize) {
        #[cfg(target_arch = "x86_64")]
        type Entry = unsafe extern "sysv64" fn(*const Stream, *const u8, usize);
        #[cfg(not(target_arch = "x86_64"))]
        type Entry = unsafe extern "C" fn(*const Stream, *const u8, usize);
        // SAFETY: the memory holds such a function, and the rest is the caller's promise.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.memory.as_ptr());
            entry(streams.as_ptr(), scalars, blocks * (BLOCK / self.width));
        }
    }
}

/// Whether this process can make and run code.
pub(super) fn is_available() -> bool {
    static MAY_EXECUTE: LazyLock<bool> = LazyLock::new(|| executable(&[0]).is_some());
    cfg!(target_arch = "x86_64") && SimdLevel::current() != SimdLevel::Portable && *MAY_EXECUTE
}

/// The code of a listing, unless it needs more registers than there are.
pub(super) fn compile(listing: Listing) -> Option<Arc<Code>> {
    // Nothing waits for the lock, since `fork` could leave it held.
    static KEPT: LazyLock<Mutex<ByListingAndLevel>> = LazyLock::new(Mutex::default);
    let key = (listing, SimdLevel::current() as u8);
    if let Some(code) = KEPT.try_lock().ok().and_then(|kept| kept.get(&key).cloned()) {
        return Some(code);
    }
    let (bytes, width) = encoded(&key.0)?;
    let code = Arc::new(Code { memory: executable(&bytes)?, width });
    if let Ok(mut kept) = KEPT.try_lock() {
        if kept.len() == MAX_KEPT {
            kept.clear();
        }
        kept.insert(key, code.clone());
    }
    Some(code)
}

#[cfg(target_arch = "x86_64")]
use encode::encoded;

#[cfg(not(target_arch = "x86_64"))]
fn encoded(_: &Listing) -> Option<(Vec<u8>, usize)> {
    None
}

/// The memory is never writable and executable at once.
fn executable(bytes: &[u8]) -> Option<memmap2::Mmap> {
    let mut memory = memmap2::MmapMut::map_anon(bytes.len()).ok()?;
    memory.copy_from_slice(bytes);
    memory.make_exec().ok()
}
