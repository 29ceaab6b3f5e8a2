//! Reading the rows of one row group that are kept.
//!
//! The fields that have lost nothing share one reader, and each damaged field has its own. A reader
//! gives as many rows as fit its budget of bytes, so a batch is as long as the shortest answer, and
//! the rest of the others wait for the next batch.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions, new_null_array};
use bytes::Bytes;
use lamella::ParquetFile;
use lamella_arrow_mapping::{Mapping, Node};
use lamella_column_reader::{Reader, Selection, Workspace, least_bytes};

use super::fetcher::input_of;
use super::mend::mend;
use super::plan::{DamagedField, GroupPlan, leaf_columns};
use crate::Result;

/// About the most bytes in a batch.
const BATCH_BYTES: usize = 16 << 20;
/// The most rows in a batch.
const BATCH_ROWS: usize = 8192;

pub(super) struct GroupReader<'a> {
    file: &'a ParquetFile,
    mapping: &'a Mapping,
    row_group: usize,
    /// The rows that no reader has been asked for yet.
    unrequested: VecDeque<Range<u64>>,
    /// How many rows the readers have been asked for that are in no batch yet.
    requested: usize,
    most_rows: u64,
    /// The most bytes that one leaf column adds to a batch.
    leaf_budget: usize,
    whole: FieldReader<'a>,
    damaged: Vec<DamagedReader<'a>>,
    workspace: Workspace,
}

/// A reader of some top-level fields, with the rows that it has read ahead of the others.
struct FieldReader<'a> {
    fields: Vec<&'a Node>,
    reader: Reader,
    arrays: Vec<ArrayRef>,
    /// The rows of `arrays` that are in no batch yet.
    waiting: Range<usize>,
}

struct DamagedReader<'a> {
    field: &'a DamagedField,
    /// `None` while the rows requested are lost.
    open: Option<SoundRows<'a>>,
}

/// Consecutive rows that a damaged field still has.
struct SoundRows<'a> {
    rows: Range<u64>,
    /// The reader's own number for the first of `rows`.
    first: u64,
    reader: FieldReader<'a>,
}

impl<'a> GroupReader<'a> {
    pub fn new(
        file: &'a ParquetFile,
        mapping: &'a Mapping,
        row_group: usize,
        plan: &'a GroupPlan,
    ) -> Result<Self> {
        let schema = file.footer().schema();
        let leaf_budget = BATCH_BYTES / schema.num_columns().max(1);
        let mut whole = Vec::new();
        let mut chunks = Vec::new();
        for (position, field) in mapping.fields.iter().enumerate() {
            if plan.is_damaged(position) {
                continue;
            }
            whole.push(field);
            for column in leaf_columns(field) {
                chunks.push((file.chunk_of(row_group, column)?, leaf_budget));
            }
        }
        let input = file.chunk_input();

        // The nulls that stand for lost values come from no reader, and may have a fixed size.
        let null_sizes = mapping.fields.iter().map(|node| least_bytes(node.field.data_type()));
        let null_row_bytes = null_sizes.fold(0, usize::saturating_add);
        input.limits.check_row(null_row_bytes)?;

        let reader = Reader::new(input, schema, whole.iter().copied(), chunks)?;
        Ok(Self {
            file,
            mapping,
            row_group,
            unrequested: plan.kept.iter().cloned().collect(),
            requested: 0,
            most_rows: (BATCH_BYTES / null_row_bytes.max(1)).clamp(1, BATCH_ROWS) as u64,
            leaf_budget,
            whole: FieldReader::new(whole, reader),
            damaged: plan.damaged.iter().map(|field| DamagedReader { field, open: None }).collect(),
            workspace: Workspace::default(),
        })
    }

    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        if self.requested == 0 {
            let Some(rows) = self.next_rows() else { return Ok(None) };
            self.request(rows)?;
        }
        let mut len = self.whole.fill(&mut self.workspace)?;
        for sound in self.damaged.iter_mut().filter_map(|damaged| damaged.open.as_mut()) {
            len = len.min(sound.reader.fill(&mut self.workspace)?);
        }
        self.requested -= len;

        let mut arrays = self.whole.take(len);
        for DamagedReader { field, open } in &mut self.damaged {
            let array = match open {
                Some(sound) => sound.reader.take(len).remove(0),
                None => new_null_array(self.mapping.fields[field.position].field.data_type(), len),
            };
            arrays.insert(field.position, array);
        }
        let options = RecordBatchOptions::new().with_row_count(Some(len));
        let schema = self.mapping.schema.clone();
        Ok(Some(RecordBatch::try_new_with_options(schema, arrays, &options)?))
    }

    /// The next rows that are kept, as far as each field has all their values or none.
    fn next_rows(&mut self) -> Option<Range<u64>> {
        let kept = self.unrequested.pop_front()?;
        let mut end = kept.end.min(kept.start + self.most_rows);
        for damaged in &self.damaged {
            if let Some(sound) = damaged.field.next_sound(kept.start) {
                end = end.min(if sound.start > kept.start { sound.start } else { sound.end });
            }
        }
        if end < kept.end {
            self.unrequested.push_front(end..kept.end);
        }
        Some(kept.start..end)
    }

    fn request(&mut self, rows: Range<u64>) -> Result<()> {
        let len = (rows.end - rows.start) as usize;
        self.requested = len;
        self.whole.reader.request(&Selection::range(rows.start, len));
        for at in 0..self.damaged.len() {
            let field = self.damaged[at].field;
            let last_open = self.damaged[at].open.take();
            let Some(sound) = field.next_sound(rows.start).filter(|it| it.contains(&rows.start))
            else {
                continue;
            };
            let mut open = match last_open {
                Some(open) if open.rows == *sound => open,
                _ => self.open(field, sound.clone())?,
            };
            let first = open.first + (rows.start - sound.start);
            open.reader.reader.request(&Selection::range(first, len));
            self.damaged[at].open = Some(open);
        }
        Ok(())
    }

    /// Copies the pages that hold `rows` into chunks that an ordinary reader can read.
    fn open(&self, field: &DamagedField, rows: Range<u64>) -> Result<SoundRows<'a>> {
        let schema = self.file.footer().schema();
        let node = &self.mapping.fields[field.position];
        let pages: Vec<_> = field.leaves.iter().map(|leaf| leaf.covering(&rows)).collect();
        let first_rows: Vec<_> = pages
            .iter()
            .map(|pages| pages.first().map_or(rows.start, |page| page.rows.start))
            .collect();
        let earliest = first_rows.iter().copied().min().unwrap_or(rows.start);

        let mut bytes = Vec::new();
        let mut chunks = Vec::new();
        let mut input = self.file.chunk_input();
        for (leaf, column) in leaf_columns(node).into_iter().enumerate() {
            let original = self.file.chunk_of(self.row_group, column)?;
            let padding = first_rows[leaf] - earliest + 1;
            let column = schema.column(column);
            let chunk = mend(original, column, padding, pages[leaf], &mut input, &mut bytes)?;
            chunks.push((chunk, self.leaf_budget));
        }
        let mended = input_of(Arc::new(Bytes::from(bytes)), input.limits);
        let reader = Reader::new(mended, schema, [node], chunks)?;
        Ok(SoundRows {
            first: rows.start - earliest + 1,
            rows,
            reader: FieldReader::new(vec![node], reader),
        })
    }
}

impl<'a> FieldReader<'a> {
    fn new(fields: Vec<&'a Node>, reader: Reader) -> Self {
        Self { fields, reader, arrays: Vec::new(), waiting: 0..0 }
    }

    /// Reads some of the rows requested if none are waiting, and returns how many are.
    fn fill(&mut self, workspace: &mut Workspace) -> Result<usize> {
        if self.waiting.is_empty() {
            self.arrays.clear();
            let columns = self.reader.read(workspace)?;
            self.waiting = 0..columns.rows();
            self.arrays = columns.into_arrays(self.fields.iter().copied())?;
        }
        Ok(self.waiting.len())
    }

    /// The first `len` of the rows that are waiting, as an array for each field.
    fn take(&mut self, len: usize) -> Vec<ArrayRef> {
        let start = self.waiting.start;
        self.waiting.start += len;
        self.arrays.iter().map(|array| array.slice(start, len)).collect()
    }
}
