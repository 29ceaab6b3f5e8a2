//! Ruling out files by their folders.

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{FieldRef, Fields, Schema};
use lamella_predicate::Filter;
use lamella_scan::Result;

use crate::dataset::FileList;
use crate::partition::PartitionColumn;

/// For each file, whether its folders leave `filter` a chance.
///
/// A key that is among the `stored` fields of the first file is left to that column's statistics,
/// since the two need not agree.
pub(super) fn files_that_may_match(
    list: &FileList,
    columns: &[PartitionColumn],
    stored: &Fields,
    filter: Option<&Filter>,
) -> Result<Vec<bool>> {
    let Some(filter) = filter.filter(|_| !columns.is_empty()) else {
        return Ok(vec![true; list.files.len()]);
    };
    let mut may_match = Vec::with_capacity(list.files.len());
    for folder in list.files.chunk_by(|one, other| one.folders == other.folders) {
        let file = may_match.len();
        let given = columns.iter().filter(|column| stored.find(column.field.name()).is_none());
        let constants = one_row(given.map(|it| (it.field.clone(), it.values.slice(file, 1))))?;
        let rest = filter.with_constants(&constants)?;
        may_match.resize(file + folder.len(), may_be(&rest, true));
    }
    Ok(may_match)
}

/// Whether some row could make `filter` come out as `truth`.
fn may_be(filter: &Filter, truth: bool) -> bool {
    let all = |parts: &[Filter]| parts.iter().all(|part| may_be(part, truth));
    let any = |parts: &[Filter]| parts.iter().any(|part| may_be(part, truth));
    match (filter, truth) {
        (Filter::Constant(value), _) => *value == Some(truth),
        (Filter::Test(..), _) | (Filter::IsTrue(_), false) => true,
        (Filter::IsTrue(inner), true) => may_be(inner, true),
        (Filter::Not(inner), _) => may_be(inner, !truth),
        (Filter::And(parts), true) | (Filter::Or(parts), false) => all(parts),
        (Filter::And(parts), false) | (Filter::Or(parts), true) => any(parts),
    }
}

/// A batch of one row, which may have no columns.
pub(super) fn one_row(
    columns: impl IntoIterator<Item = (FieldRef, ArrayRef)>,
) -> Result<RecordBatch> {
    let (fields, values): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let options = RecordBatchOptions::new().with_row_count(Some(1));
    Ok(RecordBatch::try_new_with_options(Schema::new(fields).into(), values, &options)?)
}
