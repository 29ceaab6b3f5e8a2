//! One column that a filter tests, in one row group.

use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;
use lamella_column_reader::{Reader, Selection, Values, Workspace, ensure_room};
use lamella_predicate::{Condition, Entries};

use super::binding::{FilterColumn, cheapest};
use super::masks;
use crate::Result;
use crate::plan::Plan;

/// Where fewer than one row in this many is left, picking their indexes out beats looking all up.
const SPARSE: usize = 4;

pub(super) struct Tested {
    reader: Reader,
    /// The most bytes that its returned values may add to a batch.
    budget: usize,
    /// The type in which values and dictionaries are tested.
    data_type: DataType,
    /// Its only condition, if nothing else needs its values.
    sole: Option<Arc<Condition>>,
    verdicts: Verdicts,
}

/// The dictionary last seen, and how it fares under each condition, by the condition's address.
#[derive(Default)]
struct Verdicts {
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
    /// A bit for each row of the window: how it fared under the column's sole condition.
    Marks(BooleanBuffer),
}

impl Tested {
    /// A column on which the filter has these `conditions`.
    pub(super) fn new(
        mut reader: Reader,
        column: &FilterColumn,
        budget: usize,
        conditions: &[&Arc<Condition>],
    ) -> Self {
        let only_ranges = conditions.iter().all(|condition| condition.is_range());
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
        let sole = match conditions {
            &[only] if column.leaf.is_some() && column.output.is_none() => Some(only.clone()),
            _ => None,
        };
        Self { reader, budget, data_type, sole, verdicts: Verdicts::default() }
    }

    /// Reads `rows` of the window that starts at `first`. If only some fit a batch, the others
    /// come second, and must be asked for next.
    pub(super) fn read(
        &mut self,
        plan: &Plan,
        column: &FilterColumn,
        (first, rows): (u64, &BooleanBuffer),
        workspace: &mut Workspace,
    ) -> Result<(Decoded, Option<BooleanBuffer>)> {
        if self.reader.pending() == 0 {
            self.reader.request(&Selection::masked(first, rows));
        }
        let asked = self.reader.pending();
        let content = match self.mark(plan, first, rows.len(), workspace)? {
            Some(marks) => Content::Marks(marks),
            None => self.decode(column, workspace).map_err(|error| plan.column_error(error))?,
        };
        Ok(match self.reader.pending() {
            0 => (Decoded { rows: rows.clone(), content }, None),
            left => {
                let (rows, rest) = masks::split(rows, asked - left);
                (Decoded { rows, content }, Some(rest))
            }
        })
    }

    fn decode(
        &mut self,
        column: &FilterColumn,
        workspace: &mut Workspace,
    ) -> Result<Content, lamella_column_reader::Error> {
        let columns = self.reader.read(workspace)?;
        Ok(match column.leaf {
            Some(_) => Content::Leaf(columns.into_values().next().expect("one leaf")),
            None => Content::Group(columns.into_arrays([&column.node])?.swap_remove(0)),
        })
    }

    /// Tests pending rows of the `window` where they are stored, if they have a dictionary.
    fn mark(
        &mut self,
        plan: &Plan,
        first: u64,
        window: usize,
        workspace: &mut Workspace,
    ) -> Result<Option<BooleanBuffer>> {
        let failed = |error| plan.column_error(error);
        let Some(condition) = &self.sole else { return Ok(None) };
        let found = self.reader.next_dictionary(&self.data_type, workspace).map_err(failed)?;
        let Some(dictionary) = found else { return Ok(None) };
        let passing = self.verdicts.of(condition, dictionary)?.passing();
        if passing.is_scattered() && self.reader.pending() < window / SPARSE {
            return Ok(None);
        }
        let marks = self.reader.mark(first, passing, condition.keeps_nulls(), workspace);
        Ok(Some(masks::padded(marks.map_err(failed)?, window)))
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
            Content::Marks(marks) => return Ok(marks.clone()),
            Content::Group(array) => condition.evaluate(array)?,
            Content::Leaf(values) => match values.keys(&self.data_type).map_err(failed)? {
                Some(keys) => self
                    .verdicts
                    .of(condition, keys.dictionary)?
                    .evaluate(keys.indexes, values.nulls()),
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
            Content::Group(_) | Content::Marks(_) => usize::MAX,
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
        dictionary.map(|dictionary| self.verdicts.of(condition, dictionary)).transpose()
    }
}

impl Verdicts {
    fn of(&mut self, condition: &Condition, dictionary: ArrayRef) -> Result<&Entries> {
        if !self.dictionary.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, &dictionary)) {
            self.entries.clear();
        }
        let dictionary = self.dictionary.insert(dictionary);
        let address = std::ptr::from_ref(condition).addr();
        let known = self.entries.iter().position(|(own, _)| *own == address);
        if known.is_none() {
            // Bitmaps, and perhaps a table of up to two bytes for each entry.
            ensure_room(dictionary.len() * 3)?;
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
            _ => unreachable!("only leaves are returned as they were tested"),
        }
    }
}
