//! A stage with its schedule and its addresses.

use smallvec::SmallVec;
use stegun_graph::plan::{Plan, Stage};

use super::array::Array;
use super::schedule::Schedule;

/// A tile holds no more than one row that is at least this long, so that a column is read with no copy.
const LONG_ROW: usize = 192;

/// A shorter loop is over before laying out the repeats of a row would pay for itself.
const WORTH_UNROLLING: usize = 1024;

/// A tile is some whole rows or a part of one, so that a row's total does not depend on where the row lies.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub width: usize,
    /// The elements of the most rows that a tile may touch.
    pub span: usize,
}

pub(super) struct Routine<'a> {
    pub stage: &'a Stage,
    pub schedule: &'a Schedule,
    pub loads: SmallVec<[Array; 4]>,
    pub stores: SmallVec<[Array; 2]>,
    /// How the tiles keep to rows, if an array has rows.
    pub rows: Option<Rows>,
}

// SAFETY: only `Machine::run` follows the pointers, and its caller answers for races.
unsafe impl Sync for Routine<'_> {}

impl<'a> Routine<'a> {
    /// # Safety
    /// `data` is valid for every access of the stage.
    pub(super) unsafe fn new(
        plan: &Plan,
        stage: &'a Stage,
        schedule: &'a Schedule,
        data: &[*mut u8],
    ) -> Self {
        let mut routine = Routine {
            stage,
            schedule,
            loads: stage.loads.iter().map(|load| Array::new(plan, stage, data[load.buffer], load)).collect(),
            stores: stage
                .stores
                .iter()
                .map(|it| Array::new(plan, stage, data[it.access.buffer], &it.access))
                .collect(),
            rows: None,
        };
        if stage.shape.iter().product::<usize>() >= WORTH_UNROLLING {
            // SAFETY: the caller's promise.
            routine.loads.iter_mut().for_each(|array| unsafe { array.unroll(schedule.tile) });
        }
        if routine.arrays().any(Array::has_rows) {
            let width = stage.shape[stage.shape.len() - 1];
            let span = if width >= LONG_ROW { width } else { (schedule.tile / width).max(1) * width };
            routine.rows = Some(Rows { width, span });
        }
        routine
    }

    pub(super) fn has_reductions(&self) -> bool {
        self.stage.stores.iter().any(|store| store.reduction.is_some())
    }

    fn arrays(&self) -> impl Iterator<Item = &Array> {
        self.loads.iter().chain(&self.stores)
    }

    /// One of the loads, or past those one of the stores.
    #[inline]
    pub(super) fn array(&self, index: usize) -> &Array {
        self.loads.get(index).unwrap_or_else(|| &self.stores[index - self.loads.len()])
    }
}
