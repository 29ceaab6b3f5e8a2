//! Finding the unit that holds the INT96 timestamps of a column.

use arrow_schema::TimeUnit;
use lamella_page_header::Content;
use lamella_schema::Column;

use crate::error::Result;
use crate::leaf::{EntryBuffers, StoredChunk, StoredValues};
use crate::pages::{Chunk, Input, PageStream};
use crate::values::int96::{self, Int96, nanos_in};
use crate::workspace::Workspace;

const FINEST_FIRST: [TimeUnit; 4] =
    [TimeUnit::Nanosecond, TimeUnit::Microsecond, TimeUnit::Millisecond, TimeUnit::Second];

/// The units that hold, exactly, every INT96 timestamp seen so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Int96Range {
    /// How many of the finest units overflow 64 bits.
    too_fine: usize,
    /// How many of the coarsest units lose digits.
    too_coarse: usize,
}

impl Int96Range {
    /// Takes in the values of `chunk`, which belongs to the INT96 column `leaf`.
    ///
    /// Pages of dictionary indexes are stepped over, since the dictionary has all their values.
    pub fn add_chunk(
        &mut self,
        chunk: Chunk,
        leaf: Column<'_>,
        input: &mut Input,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let added = self.add_pages(chunk, leaf, input, workspace);
        added.map_err(|error| error.in_column(leaf.index()))
    }

    /// The finest unit that holds every value. `None` if there are both dates too far for one unit
    /// and digits too small for the next.
    pub fn unit(self) -> Option<TimeUnit> {
        let exact = &FINEST_FIRST[..FINEST_FIRST.len() - self.too_coarse];
        exact.get(self.too_fine).copied()
    }

    fn add_pages(
        &mut self,
        chunk: Chunk,
        leaf: Column<'_>,
        input: &mut Input,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let mut entries_left = chunk.entries;
        let mut stored = StoredChunk::new(leaf, false, chunk.quirks);
        let mut pages = PageStream::new(chunk);
        let mut buffers = EntryBuffers::default();
        while entries_left > 0
            && let Some(page) = pages.next_page(input)?
        {
            if let Content::Data(layout) = page.layout.content {
                entries_left = entries_left.saturating_sub(layout.entries as u64);
                if layout.encoding.has_indexes() {
                    continue;
                }
            }
            let in_page = |error: crate::error::Error| error.in_page(page.position);
            let body = pages.load(&page, input, workspace)?;
            let decoder = stored.open(page.layout.content, &body).map_err(in_page)?;
            while let Some(entries) = decoder.read(usize::MAX, &mut buffers).map_err(in_page)? {
                if let StoredValues::Fixed { bytes, .. } = entries.values {
                    self.add_values(bytes.as_chunks().0);
                }
            }
        }
        Ok(())
    }

    fn add_values(&mut self, values: &[Int96]) {
        for &value in values {
            if int96::ticks(value, 1).is_none() {
                let overflows = |unit: &&TimeUnit| int96::ticks(value, nanos_in(**unit)).is_none();
                self.too_fine =
                    self.too_fine.max(FINEST_FIRST.iter().take_while(overflows).count());
            }
            let (_, nanos) = int96::days_and_nanos(value);
            let inexact = FINEST_FIRST.map(|unit| usize::from(nanos % nanos_in(unit) != 0));
            self.too_coarse = self.too_coarse.max(inexact.iter().sum());
        }
    }
}
