//! Getting the rows that can be trusted out of a damaged file.

mod footerless;
mod mend;
mod placement;
mod read;
mod report;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef, TimeUnit};
use lamella::{ParquetFile, Source};
use lamella_arrow_mapping::{Mapping, Options, StringLayout, from_footer};
use lamella_column_reader::leaves;

pub use footerless::loose_pages;
use placement::Placement;
pub use report::{Loss, Recovery, Tail};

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
    /// The unit of INT96 timestamps.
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

/// What is to be read of one row group.
struct GroupPlan {
    kept: Vec<Range<u64>>,
    damaged: Vec<DamagedField>,
    /// About how many bytes all its rows take once decoded.
    size: u64,
}

/// A top-level field that has lost rows.
struct DamagedField {
    position: usize,
    /// The rows that all its leaves still have.
    sound: Vec<Range<u64>>,
    leaves: Vec<Placement>,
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
        let mut salvage =
            Self::plan(Inspector::new(rebuilt.file), options, rebuilt.last_row_is_open)?;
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

    /// Hands the recovered rows to `take`, in order.
    pub fn read<E: From<Error>>(
        &self,
        mut take: impl FnMut(RecordBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        for (row_group, plan) in
            self.groups.iter().enumerate().filter(|(_, it)| !it.kept.is_empty())
        {
            let mut reader = read::GroupReader::new(self, row_group, plan)?;
            while let Some(batch) = reader.next_batch()? {
                take(batch)?;
            }
        }
        Ok(())
    }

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
        let mut mapping = from_footer(footer, None, &layout)?;
        let keep = |all: &mut Vec<_>, _, chunk| all.push(chunk);
        let ((), parts) = inspector.check_chunks(options.threads, || (), keep);
        let chunks = Vec::from_iter(parts.into_iter().flatten());
        let pieces = || chunks.iter().flat_map(|chunk| &chunk.pieces);
        let broken: HashSet<_> =
            pieces().filter(|it| it.page.is_none()).map(|it| it.bytes.start).collect();
        let pages = pieces().filter(|piece| piece.tally.is_ok()).filter_map(|piece| piece.page);
        let unchecked_pages = pages.filter(|page| page.layout.crc.is_none()).count() as u64;
        let mut recovery =
            Recovery { rows: footer.num_rows(), unchecked_pages, ..Recovery::default() };

        let mut groups = Vec::new();
        for (row_group, chunks) in chunks.chunks(footer.schema().num_columns().max(1)).enumerate() {
            let mut placements = place(&inspector, row_group, chunks, &broken);
            let group = &footer.row_groups()[row_group];
            if let Some(last) = placements
                .last_mut()
                .filter(|_| last_row_is_open && row_group + 1 == footer.row_groups().len())
            {
                last.lost.push((
                    group.num_rows.saturating_sub(1)..group.num_rows,
                    "the row may go on in a page that is cut off".into(),
                ));
            }
            let damaged = damaged_fields(&mapping, &placements, group.num_rows);
            let all = 0..group.num_rows;
            let kept = match options.keep_nulls {
                true if damaged.len() < mapping.fields.len() => merge([all.clone()]),
                // A row of which nothing is left is not worth its nulls.
                true => merge(damaged.iter().flat_map(|field| field.sound.clone())),
                false => complement(
                    damaged.iter().flat_map(|it| complement(it.sound.clone(), &all)),
                    &all,
                ),
            };
            recovery.add(footer, row_group, &placements, &kept);
            let tallies =
                chunks.iter().flat_map(|chunk| &chunk.pieces).flat_map(|piece| &piece.tally);
            let size = tallies
                .map(|tally| 8 * tally.entries + tally.value_bytes)
                .fold(0, u64::saturating_add);
            groups.push(GroupPlan { kept, damaged, size });
        }
        if options.keep_nulls {
            let nulled: HashSet<_> =
                groups.iter().flat_map(|it| &it.damaged).map(|it| it.position).collect();
            let fields = mapping.schema.fields().iter().enumerate();
            let fields = fields.map(|(at, it)| {
                (**it).clone().with_nullable(it.is_nullable() || nulled.contains(&at))
            });
            mapping.schema = Schema::new_with_metadata(
                Vec::from_iter(fields),
                mapping.schema.metadata().clone(),
            )
            .into();
        }
        Ok(Self { inspector, mapping, groups, recovery })
    }
}

fn place(
    inspector: &Inspector,
    row_group: usize,
    chunks: &[CheckedChunk],
    broken: &HashSet<u64>,
) -> Vec<Placement> {
    let footer = inspector.footer();
    let rows = inspector.footer().row_groups()[row_group].num_rows;
    let columns = footer.schema().columns().zip(chunks);
    let mut placements: Vec<_> =
        columns.map(|(column, chunk)| Placement::of(chunk, column, rows, broken)).collect();
    for (before, pair) in chunks.windows(2).enumerate() {
        let place = (row_group, before + 1);
        if let Some(finding) =
            inspector.check_neighbours(place, &pair[0].occurrences, &pair[1].occurrences)
        {
            placements[before + 1] = Placement::nothing(rows, finding.message);
        }
    }
    placements
}

fn damaged_fields(mapping: &Mapping, placements: &[Placement], rows: u64) -> Vec<DamagedField> {
    let fields = mapping.fields.iter().enumerate().filter_map(|(position, node)| {
        let mut own = Vec::new();
        leaves(node, &mut |_, column| own.push(&placements[column]));
        let lost = merge(own.iter().flat_map(|leaf| &leaf.lost).map(|(rows, _)| rows.clone()));
        (!lost.is_empty()).then(|| DamagedField {
            position,
            sound: complement(lost, &(0..rows)),
            leaves: own.into_iter().cloned().collect(),
        })
    });
    fields.collect()
}

/// The same rows in order, in as few ranges as can be.
fn merge(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
    ranges
}

/// The rows of `all` that are in none of `ranges`.
fn complement(ranges: impl IntoIterator<Item = Range<u64>>, all: &Range<u64>) -> Vec<Range<u64>> {
    let ranges = merge(ranges);
    let starts = [all.start].into_iter().chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([all.end]);
    merge(starts.zip(ends).map(|(start, end)| start..end))
}
