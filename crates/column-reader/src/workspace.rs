//! What a thread keeps between reads, and how it is lent to other readers.

use std::sync::{Arc, Weak};

use lamella_compression::Decompressor;
use lamella_kernels::Bitmap;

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

/// Threads that load pages when they are idle.
pub trait Helpers: Send + Sync {
    /// Asks that some thread [run](PageJob::run) `job`.
    fn offer(&self, job: PageJob);
}

/// An offer to load one page.
pub struct PageJob(Weak<dyn LoadPage>);

/// The work behind a [`PageJob`].
pub(crate) trait LoadPage: Send + Sync {
    fn has_begun(&self) -> bool;
    /// Loads the page, unless another thread has begun to.
    fn load(&self, workspace: &mut Workspace);
}

impl PageJob {
    /// An offer that lapses when `job` is dropped.
    pub(crate) fn new<J: LoadPage + 'static>(job: &Arc<J>) -> Self {
        Self(Arc::<J>::downgrade(job))
    }

    /// Whether the page is still wanted, and no thread has begun on it.
    pub fn is_open(&self) -> bool {
        self.0.upgrade().is_some_and(|job| !job.has_begun())
    }

    /// Loads the page, if the offer is still open.
    pub fn run(self, workspace: &mut Workspace) {
        if let Some(job) = self.0.upgrade() {
            job.load(workspace);
        }
    }
}
