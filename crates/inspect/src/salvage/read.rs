//! Reading the rows of one row group that are kept.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, new_null_array};
use bytes::Bytes;
use lamella_arrow_mapping::Node;
use lamella_column_reader::{Input, Reader, Selection, Workspace, least_bytes, leaves};

use super::mend::{Fetcher, mend};
use super::{DamagedField, GroupPlan, Salvage};
use crate::Result;

/// About the most bytes, and the most rows, in a batch.
const BATCH: (u64, u64) = (16 << 20, 8192);
/// The readers must give all the rows that they are asked for, to stay in step.
const NO_BUDGET: usize = usize::MAX / 4;

pub(super) struct GroupReader<'a> {
    salvage: &'a Salvage,
    row_group: usize,
    left: VecDeque<Range<u64>>,
    batch_rows: u64,
    /// The fields that have lost nothing, and their reader.
    whole: (Vec<&'a Node>, Reader),
    damaged: Vec<(&'a DamagedField, Option<Stretch>)>,
    workspace: Workspace,
}

/// A reader of one sound stretch of a damaged field.
struct Stretch {
    rows: Range<u64>,
    /// The reader's own number for the first of them.
    first: u64,
    reader: Reader,
}

impl<'a> GroupReader<'a> {
    pub fn new(salvage: &'a Salvage, row_group: usize, plan: &'a GroupPlan) -> Result<Self> {
        let file = salvage.inspector.file();
        let footer = salvage.inspector.footer();
        let is_whole =
            |at: &usize| plan.damaged.binary_search_by_key(at, |it| it.position).is_err();
        let fields = &salvage.mapping.fields;
        let whole: Vec<_> = (0..fields.len()).filter(is_whole).map(|at| &fields[at]).collect();
        let chunks = whole.iter().flat_map(|field| columns(field));
        let chunks = chunks.map(|column| Ok((file.chunk_of(row_group, column)?, NO_BUDGET)));
        let reader = Reader::new(
            file.chunk_input(),
            footer.schema(),
            whole.iter().copied(),
            chunks.collect::<Result<_>>()?,
        )?;

        // Nulls of a fixed size take room that their pages give no sign of.
        let least = fields.iter().map(|it| least_bytes(it.field.data_type()));
        let least = least.fold(0, usize::saturating_add);
        file.chunk_input().limits.check_row(least).map_err(lamella_column_reader::Error::from)?;
        let row_size = (plan.size / footer.row_groups()[row_group].num_rows).max(least as u64);
        Ok(Self {
            salvage,
            row_group,
            left: plan.kept.iter().cloned().collect(),
            batch_rows: (BATCH.0 / row_size.max(1)).clamp(1, BATCH.1),
            whole: (whole, reader),
            damaged: plan.damaged.iter().map(|field| (field, None)).collect(),
            workspace: Workspace::default(),
        })
    }

    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        let Some(Range { start, end }) = self.left.pop_front() else { return Ok(None) };
        // Within a batch, each field has all its values or none.
        let edges = self.damaged.iter().filter_map(|(field, _)| field.next_sound(start));
        let edges = edges.map(|sound| if sound.start > start { sound.start } else { sound.end });
        let rows = start..edges.fold(end.min(start + self.batch_rows), u64::min);
        if rows.end < end {
            self.left.push_front(rows.end..end);
        }
        let len = (rows.end - start) as usize;
        let (fields, reader) = &mut self.whole;
        reader.request(&Selection::range(start, len));
        let mut arrays = reader.read(&mut self.workspace)?.into_arrays(fields.iter().copied())?;
        for at in 0..self.damaged.len() {
            arrays.insert(self.damaged[at].0.position, self.read_damaged(at, start, len)?);
        }
        let options = arrow_array::RecordBatchOptions::new().with_row_count(Some(len));
        Ok(Some(RecordBatch::try_new_with_options(self.salvage.schema(), arrays, &options)?))
    }

    fn read_damaged(&mut self, at: usize, start: u64, len: usize) -> Result<ArrayRef> {
        let field = self.damaged[at].0;
        let node = &self.salvage.mapping.fields[field.position];
        let Some(sound) = field.next_sound(start).filter(|sound| sound.contains(&start)) else {
            return Ok(new_null_array(node.field.data_type(), len));
        };
        let stretch = match self.damaged[at].1.take().filter(|open| open.rows == *sound) {
            Some(open) => open,
            None => self.open(field, node, sound.clone())?,
        };
        let Stretch { rows, first, reader } = self.damaged[at].1.insert(stretch);
        reader.request(&Selection::range(*first + start - rows.start, len));
        Ok(reader.read(&mut self.workspace)?.into_arrays([node])?.remove(0))
    }

    fn open(&self, field: &DamagedField, node: &Node, rows: Range<u64>) -> Result<Stretch> {
        let file = self.salvage.inspector.file();
        let schema = self.salvage.inspector.footer().schema();
        let pages: Vec<_> = field.leaves.iter().map(|leaf| leaf.covering(&rows)).collect();
        let start = |pages: &[super::placement::Placed]| {
            pages.first().map_or(rows.start, |page| page.rows.start)
        };
        let earliest = pages.iter().map(|pages| start(pages)).min().unwrap_or(rows.start);
        let mut bytes = Vec::new();
        let mut chunks = Vec::new();
        let mut input = file.chunk_input();
        for (column, pages) in columns(node).into_iter().zip(&pages) {
            let original = file.chunk_of(self.row_group, column)?;
            let padding = start(pages) - earliest + 1;
            chunks.push((
                mend(original, schema.column(column), padding, pages, &mut input, &mut bytes)?,
                NO_BUDGET,
            ));
        }
        let mut mended = Input::new(Arc::new(Fetcher(Box::new(Bytes::from(bytes)))));
        mended.limits = input.limits;
        let reader = Reader::new(mended, schema, [node], chunks)?;
        Ok(Stretch { first: rows.start - earliest + 1, rows, reader })
    }
}

impl DamagedField {
    /// The sound rows that `row` is among, or else the next after it.
    fn next_sound(&self, row: u64) -> Option<&Range<u64>> {
        self.sound.get(self.sound.partition_point(|sound| sound.end <= row))
    }
}

fn columns(node: &Node) -> Vec<usize> {
    let mut columns = Vec::new();
    leaves(node, &mut |_, column| columns.push(column));
    columns
}
