//! Pages that other threads fetch and decompress ahead of their reader.
//!
//! Columns and row groups keep threads busy, unless one column is most of a huge row group. Then
//! its reader offers its next pages to threads that have nothing else to do. It loads a page itself
//! if none has taken it, so no offer has to be accepted.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;

use crate::workspace::{Helpers, LoadPage, PageJob};
use crate::{Chunk, Input, Page, PageStream, Workspace};

/// A smaller page is loaded sooner than it could be handed over.
const WORTH_OFFERING: usize = 32 << 10;
/// The decompressed bytes that may be on offer, for each page that may be.
const OFFERED_BYTES: usize = 2 << 20;

struct Job {
    page: Page,
    source: Mutex<(PageStream, Input)>,
    begun: AtomicBool,
    /// `None` after a failure, which the reader then meets for itself, in its turn.
    body: OnceLock<Option<Bytes>>,
}

impl LoadPage for Job {
    fn has_begun(&self) -> bool {
        self.begun.load(Relaxed)
    }

    fn load(&self, workspace: &mut Workspace) {
        self.try_run(workspace);
    }
}

impl Job {
    fn try_run(&self, workspace: &mut Workspace) -> bool {
        let first = !self.begun.swap(true, Relaxed);
        if first {
            self.finish(workspace);
        }
        first
    }

    /// Loads the page, or waits for the thread that is loading it.
    fn finish(&self, workspace: &mut Workspace) -> Option<&Bytes> {
        let load = || {
            let (stream, input) = &mut *self.source.lock().ok()?;
            let body = stream.load(&self.page, input, workspace).ok();
            stream.release();
            body
        };
        self.body.get_or_init(load).as_ref()
    }
}

/// The pages of one chunk that are on offer.
pub(crate) struct Ahead {
    /// Reads the headers beyond the reader's.
    scout: PageStream,
    jobs: VecDeque<Arc<Job>>,
    depth: usize,
}

impl Ahead {
    /// Will offer up to `depth` pages at a time.
    pub(crate) fn new(chunk: Chunk, depth: usize) -> Self {
        Self { scout: PageStream::new(chunk), jobs: VecDeque::new(), depth }
    }

    /// The body of `page`, which `pages` has just passed, if it was on offer and could be loaded.
    /// The pages after it are offered in turn.
    pub(crate) fn take(
        &mut self,
        pages: &PageStream,
        page: &Page,
        input: &mut Input,
        workspace: &mut Workspace,
    ) -> Option<Bytes> {
        self.jobs.retain(|job| job.page.position.offset >= page.position.offset);
        let job = self.jobs.pop_front_if(|job| job.page.position == page.position);
        if page.layout.len >= WORTH_OFFERING
            && let Some(helpers) = workspace.helpers.clone()
        {
            if self.jobs.is_empty() {
                self.scout.seek(pages.position());
            }
            self.offer(&*helpers, input);
        }
        let job = job?;
        job.try_run(workspace);
        // Rather than wait for another thread, take on the pages that come later.
        while job.body.get().is_none() && self.jobs.iter().any(|later| later.try_run(workspace)) {}
        job.finish(workspace).cloned()
    }

    fn offer(&mut self, helpers: &dyn Helpers, input: &mut Input) {
        let bytes =
            |jobs: &VecDeque<Arc<Job>>| jobs.iter().map(|job| job.page.layout.len).sum::<usize>();
        while self.jobs.len() < self.depth
            && bytes(&self.jobs) < self.depth * OFFERED_BYTES
            && let Ok(Some(page)) = self.scout.next_page(input)
        {
            // Only one or two very large pages are on offer at a time, so a reader that offered them
            // all would mostly wait. It keeps a share for itself.
            let is_readers_turn =
                page.position.number.is_multiple_of((self.depth as u64 / 2).max(2));
            if page.layout.len > OFFERED_BYTES && is_readers_turn {
                continue;
            }
            let source = Mutex::new((PageStream::new(self.scout.chunk().clone()), input.fork()));
            let job = Arc::new(Job { page, source, begun: false.into(), body: OnceLock::new() });
            helpers.offer(PageJob::new(&job));
            self.jobs.push_back(job);
        }
    }
}
