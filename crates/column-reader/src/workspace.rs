use std::sync::Arc;

use lamella_compression::Decompressor;
use lamella_kernels::Bitmap;

use crate::Helpers;
use crate::memory::Scratch;
use crate::values::PassBuffers;

/// What one thread reuses from column to column: decompression contexts and scratch memory.
#[derive(Default)]
pub struct Workspace {
    pub(crate) decompressor: Decompressor,
    pub(crate) passes: PassBuffers,
    pub(crate) masks: Masks,
    pub(crate) pages_decoded: u64,
    pub(crate) helpers: Option<Arc<dyn Helpers>>,
}

/// The definition levels at hand, and bitmaps over them and over the leaf's slots among them.
#[derive(Default)]
pub(crate) struct Masks {
    pub(crate) levels: Scratch,
    pub(crate) present: Bitmap,
    pub(crate) slots: Bitmap,
    pub(crate) valid_slots: Bitmap,
    pub(crate) kept_slots: Bitmap,
}

impl Workspace {
    /// A workspace whose readers can [share pages](crate::Reader::share_pages) with `helpers`.
    pub fn with_helpers(helpers: Arc<dyn Helpers>) -> Self {
        Self { helpers: Some(helpers), ..Self::default() }
    }

    /// The pages decoded since the last call.
    pub fn take_pages_decoded(&mut self) -> u64 {
        std::mem::take(&mut self.pages_decoded)
    }
}
