//! A file that has been checked page by page, and what is to be read of it.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef, TimeUnit};
use lamella::{Footer, ParquetFile, Source};
use lamella_arrow_mapping::{Mapping, Options, StringLayout, from_footer_with_units};

use super::placement::Placement;
use super::plan::GroupPlan;
use super::read::GroupReader;
use super::report::Recovery;
use super::{footerless, int96};
use crate::verify::CheckedChunk;
use crate::{Error, Inspector, Result};

/// How to salvage.
#[derive(Clone, Debug, Default)]
pub struct SalvageOptions {
    /// Keep a row that has lost some of its fields, with nulls in them. By default it is dropped.
    pub keep_nulls: bool,
    /// Hand out the rows of an encrypted file, which are then no longer protected.
    pub plaintext: bool,
    /// The rows in each row group but the last, for a file whose pages alone leave that open.
    pub row_group_rows: Option<u64>,
    /// The unit of INT96 timestamps. By default it is one that holds them all.
    pub int96_unit: Option<TimeUnit>,
    /// The most threads that check pages. 0 means one for each core.
    pub threads: usize,
}

/// A file that has been checked page by page, and the rows of it that can be trusted.
pub struct Salvage {
    inspector: Inspector,
    mapping: Mapping,
    groups: Vec<GroupPlan>,
    recovery: Recovery,
}

impl Salvage {
    /// Checks a file that has its footer.
    pub fn new(file: ParquetFile, options: &SalvageOptions) -> Result<Self> {
        let inspector = Inspector::new(file);
        if inspector.is_encrypted() && !options.plaintext {
            return Err(Error::Encrypted);
        }
        Self::plan(inspector, options, false)
    }

    /// Finds the row groups of a file that has lost its footer. `like` is a file with the same
    /// schema, from the same writer with the same codecs.
    pub fn without_footer(
        source: Arc<dyn Source>,
        like: &ParquetFile,
        options: &SalvageOptions,
    ) -> Result<Self> {
        let rebuilt = footerless::rebuild(source, like, options.row_group_rows)?;
        let inspector = Inspector::new(rebuilt.file);
        let mut salvage = Self::plan(inspector, options, rebuilt.last_row_is_open)?;
        salvage.recovery.tail = rebuilt.tail;
        Ok(salvage)
    }

    /// What is recovered, and what is lost.
    pub fn recovery(&self) -> &Recovery {
        &self.recovery
    }

    /// The schema of the batches. A field that gets nulls for lost values is nullable.
    pub fn schema(&self) -> SchemaRef {
        self.mapping.schema.clone()
    }

    /// The file's footer, or the one that was made for it. A writer can follow it.
    pub fn footer(&self) -> &Footer {
        self.inspector.footer()
    }

    /// Hands the recovered rows to `take`, in order.
    pub fn read<E: From<Error>>(
        &self,
        mut take: impl FnMut(RecordBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        for (row_group, plan) in self.groups.iter().enumerate() {
            if plan.kept.is_empty() {
                continue;
            }
            let file = self.inspector.file();
            let mut reader = GroupReader::new(file, &self.mapping, row_group, plan)?;
            while let Some(batch) = reader.next_batch()? {
                take(batch)?;
            }
        }
        Ok(())
    }

    /// With `last_row_is_open`, the file's very last row may have gone on in a page that is lost.
    fn plan(
        inspector: Inspector,
        options: &SalvageOptions,
        last_row_is_open: bool,
    ) -> Result<Self> {
        let footer = inspector.footer();
        let layout = Options {
            strings: StringLayout::Stored,
            int96: options.int96_unit,
            ..Options::default()
        };
        let parts = inspector.check_chunks(options.threads, Vec::push);
        let chunks: Vec<_> = parts.into_iter().flatten().collect();
        let int96_units = int96::units(&inspector, &chunks, &layout)?;
        let mut mapping = from_footer_with_units(footer, None, &layout, &int96_units)?;
        let broken_headers = broken_headers(&chunks);
        let mut recovery = Recovery {
            rows: footer.num_rows(),
            unchecked_pages: pages_without_crc(&chunks),
            ..Recovery::default()
        };

        let mut groups = Vec::new();
        let columns = footer.schema().num_columns();
        for (row_group, chunks) in chunks.chunks(columns.max(1)).enumerate() {
            let rows = footer.row_groups()[row_group].num_rows;
            let mut placements = place_pages(&inspector, row_group, chunks, &broken_headers);
            if last_row_is_open
                && row_group + 1 == footer.row_groups().len()
                && let Some(last_column) = placements.last_mut()
            {
                let cause = "the row may go on in a page that is cut off";
                last_column.lost.push((rows.saturating_sub(1)..rows, cause.into()));
            }
            let plan = GroupPlan::new(&mapping, &placements, rows, options.keep_nulls);
            recovery.add(footer, row_group, &placements, &plan.kept);
            groups.push(plan);
        }
        if options.keep_nulls {
            mapping.schema = with_room_for_nulls(&mapping.schema, &groups);
        }
        Ok(Self { inspector, mapping, groups, recovery })
    }
}

/// The offsets in the file at which a page header should parse, and none does.
fn broken_headers(chunks: &[CheckedChunk]) -> HashSet<u64> {
    let pages = chunks.iter().flat_map(|chunk| &chunk.pages);
    pages.filter(|checked| checked.page.is_none()).map(|checked| checked.bytes.start).collect()
}

/// How many pages look sound, but have no CRC to prove it.
fn pages_without_crc(chunks: &[CheckedChunk]) -> u64 {
    let pages = chunks.iter().flat_map(|chunk| &chunk.pages);
    let sound = pages.filter(|checked| checked.tally.is_ok()).filter_map(|checked| checked.page);
    sound.filter(|page| page.layout.crc.is_none()).count() as u64
}

/// Where the sound pages of each of a row group's `chunks` belong.
fn place_pages(
    inspector: &Inspector,
    row_group: usize,
    chunks: &[CheckedChunk],
    broken_headers: &HashSet<u64>,
) -> Vec<Placement> {
    let footer = inspector.footer();
    let rows = footer.row_groups()[row_group].num_rows;
    let mut placements = Vec::new();
    let mut before: &[u64] = &[];
    for (column, chunk) in footer.schema().columns().zip(chunks) {
        let disagreement =
            inspector.check_neighbours(row_group, column.index(), before, &chunk.occurrences);
        placements.push(match disagreement {
            Some(finding) => Placement::nothing(rows, finding.message),
            None => Placement::of(chunk, column, rows, broken_headers),
        });
        before = &chunk.occurrences;
    }
    placements
}

/// `schema`, with every field nullable that has lost rows in any of the `groups`.
fn with_room_for_nulls(schema: &Schema, groups: &[GroupPlan]) -> SchemaRef {
    let damaged = groups.iter().flat_map(|group| &group.damaged);
    let damaged: HashSet<_> = damaged.map(|field| field.position).collect();
    let fields = schema.fields().iter().enumerate().map(|(position, field)| {
        let is_nullable = field.is_nullable() || damaged.contains(&position);
        field.as_ref().clone().with_nullable(is_nullable)
    });
    Arc::new(Schema::new_with_metadata(fields.collect::<Vec<_>>(), schema.metadata().clone()))
}
