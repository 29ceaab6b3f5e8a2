//! Reading and testing one column of a filter, in one row group.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;
use lamella_column_reader::{Chunk, Reader, Selection, Values, Workspace, ensure_room};
use lamella_predicate::{Condition, Entries};

use super::context::Context;
use super::masks;
use crate::error::Result;
use crate::query::{FilterColumn, Query, cheapest_to_test};

/// Where fewer than one row in this many is left, picking their indexes out beats looking all up.
const SPARSE: usize = 4;
/// Values of up to this many bytes are compared faster than their dictionary keys are tested.
const NARROW_BYTES: usize = 8;

type ColumnResult<T> = Result<T, lamella_column_reader::Error>;

pub(super) struct FilterReader {
    reader: Reader,
    /// The most bytes that its returned values may add to a batch.
    budget: usize,
    /// The type in which values and dictionaries are tested.
    data_type: DataType,
    /// Its only condition, if nothing else needs its values.
    sole_condition: Option<Arc<Condition>>,
    tested_dictionary: TestedDictionary,
    /// Whether decoding has stopped halfway to wait for bytes.
    is_decoding: bool,
}

/// The dictionary last seen, and which of its entries pass each condition.
#[derive(Default)]
struct TestedDictionary {
    dictionary: Option<ArrayRef>,
    /// By the condition's address.
    passing: Vec<(usize, Entries)>,
}

/// Some rows of a window, of one column.
#[derive(Clone)]
pub(super) struct DecodedRows {
    /// A bit for each row of the window, set for those that were decoded.
    pub(super) rows: BooleanBuffer,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Leaf(Values),
    Group(ArrayRef),
    /// A bit for each row of the window, set where it passes the column's sole condition.
    Marks(BooleanBuffer),
}

impl FilterReader {
    /// A reader of the `chunks` of `column`, on which the filter has these `conditions`.
    pub(super) fn new(
        context: &Context,
        column: &FilterColumn,
        chunks: Vec<(Chunk, usize)>,
        conditions: &[&Arc<Condition>],
    ) -> Result<Self> {
        let query = context.query();
        let data_type = column.node.field.data_type();
        let is_returned = column.returned_as.is_some();
        let is_dictionary = matches!(data_type, DataType::Dictionary(..));
        let budget = if is_returned && !is_dictionary { chunks[0].1 } else { usize::MAX };
        let reader =
            Reader::new(context.page_input(), query.footer().schema(), [&column.node], chunks);
        let mut reader = reader.map_err(|error| query.column_error(error))?;

        let needs_values = is_returned || column.is_for_host;
        let is_narrow = data_type.primitive_width().is_some_and(|width| width <= NARROW_BYTES);
        let only_ranges = conditions.iter().all(|condition| condition.is_range());
        if column.leaf.is_some() && !(needs_values && is_narrow && only_ranges) {
            reader.keep_keys();
        }
        let sole_condition = match conditions {
            &[only] if column.leaf.is_some() && !needs_values => Some(only.clone()),
            _ => None,
        };
        let data_type = match data_type {
            // The dictionary becomes an array once, for the tests and the batches both.
            DataType::Dictionary(_, entries) => entries.as_ref().clone(),
            other => cheapest_to_test(other),
        };
        let tested_dictionary = TestedDictionary::default();
        Ok(Self {
            reader,
            budget,
            data_type,
            sole_condition,
            tested_dictionary,
            is_decoding: false,
        })
    }

    /// Lets idle threads load up to `depth` pages ahead of it.
    pub(super) fn share_pages(&mut self, depth: usize) {
        self.reader.share_pages(depth);
    }

    /// Reads `rows` of the window that starts at `first_row`. If only some fit a batch, the others
    /// are returned too, and must be asked for next.
    pub(super) fn read(
        &mut self,
        query: &Query,
        column: &FilterColumn,
        first_row: u64,
        rows: &BooleanBuffer,
        workspace: &mut Workspace,
    ) -> Result<(DecodedRows, Option<BooleanBuffer>)> {
        if self.reader.pending() == 0 {
            self.reader.request(&Selection::masked(first_row, rows));
        }
        let asked = self.reader.pending();
        let content = match self.mark(query, first_row, rows.len(), workspace)? {
            Some(marks) => Content::Marks(marks),
            None => self.decode(column, workspace).map_err(|error| query.column_error(error))?,
        };
        if self.reader.pending() == 0 {
            return Ok((DecodedRows { rows: rows.clone(), content }, None));
        }
        let (rows, rest) = masks::split(rows, asked - self.reader.pending());
        Ok((DecodedRows { rows, content }, Some(rest)))
    }

    fn decode(
        &mut self,
        column: &FilterColumn,
        workspace: &mut Workspace,
    ) -> ColumnResult<Content> {
        self.is_decoding = true;
        let columns = self.reader.read(workspace)?;
        self.is_decoding = false;
        Ok(match column.leaf {
            Some(_) => Content::Leaf(columns.into_values().next().expect("there is one leaf")),
            None => Content::Group(columns.into_arrays([&column.node])?.swap_remove(0)),
        })
    }

    /// Tests pending rows where they are stored, if they are indexes into a dictionary.
    fn mark(
        &mut self,
        query: &Query,
        first_row: u64,
        window_rows: usize,
        workspace: &mut Workspace,
    ) -> Result<Option<BooleanBuffer>> {
        let failed = |error| query.column_error(error);
        let Some(condition) = self.sole_condition.as_ref().filter(|_| !self.is_decoding) else {
            return Ok(None);
        };
        let found = self.reader.next_dictionary(&self.data_type, workspace).map_err(failed)?;
        let Some(dictionary) = found else { return Ok(None) };
        let passing = self.tested_dictionary.entries(condition, dictionary)?.passing();
        if passing.is_scattered() && self.reader.pending() < window_rows / SPARSE {
            return Ok(None);
        }
        let marks = self.reader.mark(first_row, passing, condition.keeps_nulls(), workspace);
        Ok(Some(masks::padded(marks.map_err(failed)?, window_rows)))
    }

    /// The rows of the window that were decoded and pass `condition`.
    pub(super) fn test(
        &mut self,
        query: &Query,
        condition: &Condition,
        decoded: &DecodedRows,
    ) -> Result<BooleanBuffer> {
        let failed = |error| query.column_error(error);
        let passes = match &decoded.content {
            Content::Marks(marks) => return Ok(marks.clone()),
            Content::Group(array) => condition.evaluate(array)?,
            Content::Leaf(values) => match values.keys(&self.data_type).map_err(failed)? {
                Some(keys) => {
                    let entries = self.tested_dictionary.entries(condition, keys.dictionary)?;
                    entries.evaluate(keys.indexes, values.nulls())
                }
                None => {
                    let array = values.clone().into_array(&cheapest_to_test(&self.data_type));
                    condition.evaluate_field(&array.map_err(failed)?)?
                }
            },
        };
        Ok(masks::scatter(passes, &decoded.rows))
    }

    /// How many rows of `decoded` can be returned in one batch. The reader's own check saw only keys.
    pub(super) fn rows_that_fit(&self, decoded: &DecodedRows) -> usize {
        let Content::Leaf(values) = &decoded.content else { return usize::MAX };
        self.budget.checked_div(values.longest_entry()).unwrap_or(usize::MAX).max(1)
    }

    /// Whether all the entries of the chunk's dictionary pass, or none does. No data page is read.
    pub(super) fn test_dictionary(
        &mut self,
        query: &Query,
        condition: &Condition,
        workspace: &mut Workspace,
    ) -> Result<Option<bool>> {
        match self.reader.dictionary(&self.data_type, workspace) {
            Ok(Some(dictionary)) => {
                Ok(self.tested_dictionary.entries(condition, dictionary)?.passing().as_constant())
            }
            Ok(None) => Ok(None),
            Err(error) => Err(query.column_error(error)),
        }
    }
}

impl TestedDictionary {
    /// Which entries of `dictionary` pass `condition`. Each is tested only once.
    fn entries(&mut self, condition: &Condition, dictionary: ArrayRef) -> Result<&Entries> {
        if !self.dictionary.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, &dictionary)) {
            self.passing.clear();
        }
        let dictionary = self.dictionary.insert(dictionary);
        let address = std::ptr::from_ref(condition).addr();
        let position = match self.passing.iter().position(|(tested, _)| *tested == address) {
            Some(position) => position,
            None => {
                // The result is two bitmaps, and perhaps a table of two bytes for each entry.
                ensure_room(dictionary.len() * 3)?;
                self.passing.push((address, condition.entries(dictionary)?));
                self.passing.len() - 1
            }
        };
        Ok(&self.passing[position].1)
    }
}

impl DecodedRows {
    /// The array of `rows`, which are `count` of those that were decoded.
    pub(super) fn into_array(
        self,
        rows: &BooleanBuffer,
        count: usize,
        data_type: &DataType,
    ) -> ColumnResult<ArrayRef> {
        match self.content {
            Content::Leaf(values) if values.len() == count => values.into_array(data_type),
            Content::Leaf(values) if values.len() == rows.len() => {
                values.filter(rows)?.into_array(data_type)
            }
            Content::Leaf(values) => {
                values.filter(&masks::gather(rows, &self.rows))?.into_array(data_type)
            }
            // Only a host's predicate takes a group's values, and it has a reader of its own. No
            // other test drops rows in between, so `rows` are consecutive ones of those decoded.
            Content::Group(array) => Ok(array.slice(masks::rank_of_first(&self.rows, rows), count)),
            Content::Marks(_) => unreachable!("a column whose values are needed is never marked"),
        }
    }
}
