//! One column that a filter tests, in one row group.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;
use lamella_column_reader::{Reader, Selection, Values, Workspace};
use lamella_predicate::{Condition, Entries};

use super::binding::{FilterColumn, cheapest};
use super::masks;
use crate::Result;
use crate::plan::Plan;

pub(super) struct Tested {
    reader: Reader,
    /// The most bytes that its returned values may add to a batch.
    budget: usize,
    /// The type in which values and dictionaries are tested.
    data_type: DataType,
    /// The dictionary last seen, and how it fares under each condition, by the condition's address.
    dictionary: Option<ArrayRef>,
    entries: Vec<(usize, Entries)>,
}

/// Some rows of a window, of one column.
#[derive(Clone)]
pub(super) struct Decoded {
    /// Which rows.
    pub(super) rows: BooleanBuffer,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Leaf(Values),
    Group(ArrayRef),
}

impl Tested {
    /// A column with `only_ranges` has no condition that is slow to test.
    pub(super) fn new(
        mut reader: Reader,
        column: &FilterColumn,
        budget: usize,
        only_ranges: bool,
    ) -> Self {
        // Returned values are looked up anyway, and narrow ones compare faster than keys are tested.
        let is_narrow =
            column.node.field.data_type().primitive_width().is_some_and(|width| width <= 8);
        if column.leaf.is_some() && !(column.output.is_some() && is_narrow && only_ranges) {
            reader.keep_keys();
        }
        let data_type = match column.node.field.data_type() {
            // The dictionary becomes an array once, for the tests and the batches both.
            DataType::Dictionary(_, entries) => entries.as_ref().clone(),
            other => cheapest(other),
        };
        Self { reader, budget, data_type, dictionary: None, entries: Vec::new() }
    }

    /// Reads `rows` of the window that starts at `first`. If only some fit a batch, the others
    /// come second, and must be asked for next.
    pub(super) fn read(
        &mut self,
        column: &FilterColumn,
        (first, rows): (u64, &BooleanBuffer),
        workspace: &mut Workspace,
    ) -> Result<(Decoded, Option<BooleanBuffer>), lamella_column_reader::Error> {
        if self.reader.pending() == 0 {
            self.reader.request(&Selection::masked(first, rows));
        }
        let columns = self.reader.read(workspace)?;
        let (rows, rest) = match self.reader.pending() {
            0 => (rows.clone(), None),
            _ => {
                let (read, rest) = masks::split(rows, columns.rows());
                (read, Some(rest))
            }
        };
        let content = match column.leaf {
            Some(_) => Content::Leaf(columns.into_values().next().expect("one leaf")),
            None => Content::Group(columns.into_arrays([&column.node])?.swap_remove(0)),
        };
        Ok((Decoded { rows, content }, rest))
    }

    /// The rows of the window that were decoded and pass.
    pub(super) fn test(
        &mut self,
        plan: &Plan,
        condition: &Condition,
        decoded: &Decoded,
    ) -> Result<BooleanBuffer> {
        let failed = |error| plan.column_error(error);
        let passes = match &decoded.content {
            Content::Group(array) => condition.evaluate(array)?,
            Content::Leaf(values) => match values.keys(&self.data_type).map_err(failed)? {
                Some(keys) => {
                    self.entries(condition, keys.dictionary)?.evaluate(keys.indexes, values.nulls())
                }
                None => condition.evaluate_field(
                    &values.clone().into_array(&cheapest(&self.data_type)).map_err(failed)?,
                )?,
            },
        };
        Ok(masks::scatter(passes, &decoded.rows))
    }

    /// How many rows of `decoded` can be returned in one batch. The reader's own check saw only keys.
    pub(super) fn rows_that_fit(&self, decoded: &Decoded) -> usize {
        match &decoded.content {
            Content::Leaf(values) => {
                self.budget.checked_div(values.longest_entry()).unwrap_or(usize::MAX).max(1)
            }
            Content::Group(_) => usize::MAX,
        }
    }

    /// How the chunk's dictionary fares, if it has one. No data page is read.
    pub(super) fn test_dictionary(
        &mut self,
        plan: &Plan,
        condition: &Condition,
        workspace: &mut Workspace,
    ) -> Result<Option<&Entries>> {
        let dictionary = self
            .reader
            .dictionary(&self.data_type, workspace)
            .map_err(|error| plan.column_error(error))?;
        dictionary.map(|dictionary| self.entries(condition, dictionary)).transpose()
    }

    fn entries(&mut self, condition: &Condition, dictionary: ArrayRef) -> Result<&Entries> {
        if !self.dictionary.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, &dictionary)) {
            self.entries.clear();
        }
        let dictionary = self.dictionary.insert(dictionary);
        let address = std::ptr::from_ref(condition).addr();
        let known = self.entries.iter().position(|(own, _)| *own == address);
        if known.is_none() {
            self.entries.push((address, condition.entries(dictionary)?));
        }
        Ok(&self.entries[known.unwrap_or(self.entries.len() - 1)].1)
    }
}

impl Decoded {
    /// The array of `rows`, which are among those decoded.
    pub(super) fn into_array(
        self,
        rows: &BooleanBuffer,
        count: usize,
        data_type: &DataType,
    ) -> Result<ArrayRef, lamella_column_reader::Error> {
        match self.content {
            Content::Leaf(values) if values.len() == count => values.into_array(data_type),
            Content::Leaf(values) if values.len() == rows.len() => {
                values.filter(rows)?.into_array(data_type)
            }
            Content::Leaf(values) => {
                values.filter(&masks::gather(rows, &self.rows))?.into_array(data_type)
            }
            Content::Group(_) => unreachable!("only leaves are returned as they were tested"),
        }
    }
}
