//! The rows in which two columns differ.
//!
//! A value's text loses nothing and does not depend on its layout, so comparing texts is always
//! right. Common layouts are compared directly, since that is many times quicker.

use arrow_array::cast::AsArray;
use arrow_array::types::ByteViewType;
use arrow_array::{Array, GenericByteViewArray, GenericListArray, OffsetSizeTrait, RecordBatch};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_data::MAX_INLINE_VIEW_LEN;
use arrow_schema::{ArrowError, DataType, Field};
use lamella_value_text::print::{Options, Printer, Style};

#[derive(Clone, Copy)]
pub struct Column<'a> {
    field: &'a Field,
    array: &'a dyn Array,
}

impl<'a> Column<'a> {
    pub fn of(batch: &'a RecordBatch, place: usize) -> Self {
        Self { field: batch.schema_ref().field(place), array: batch.column(place) }
    }

    pub fn printer(self) -> Result<Printer<'a>, ArrowError> {
        let to_json =
            |column: &dyn Array| lamella::variant::to_json(column).map_err(|it| it.to_string());
        Options::new(Style::Json).variants(to_json).printer(self.field, self.array)
    }
}

/// `None` if no row differs.
pub fn differing_rows(left: Column, right: Column) -> Result<Option<BooleanBuffer>, ArrowError> {
    let suspects = suspects(left.array, right.array);
    if !suspects.has_true() {
        return Ok(None);
    }
    let data_type = left.array.data_type();
    // NaNs may have other bits, and other types other layouts, for the same value.
    if data_type == right.array.data_type() && is_compared_exactly(data_type) {
        return Ok(Some(suspects));
    }
    let [left, right] = [left.printer()?, right.printer()?];
    let mut left_text = Vec::new();
    let mut right_text = Vec::new();
    let differs = BooleanBuffer::collect_bool(suspects.len(), |row| {
        left_text.clear();
        right_text.clear();
        if suspects.value(row) {
            left.append_or_null(row, &mut left_text);
            right.append_or_null(row, &mut right_text);
        }
        left_text != right_text
    });
    Ok(differs.has_true().then_some(differs))
}

fn is_compared_exactly(data_type: &DataType) -> bool {
    data_type.is_primitive() && !data_type.is_floating()
        || matches!(data_type, DataType::Boolean | DataType::Utf8View | DataType::BinaryView)
}

/// The rows that may differ. All others are surely equal.
fn suspects(left: &dyn Array, right: &dyn Array) -> BooleanBuffer {
    use DataType::*;

    let rows = left.len();
    let in_values = match (left.data_type(), right.data_type()) {
        (Boolean, Boolean) => left.as_boolean().values() ^ right.as_boolean().values(),
        (Utf8View, Utf8View) => views(left.as_string_view(), right.as_string_view()),
        (BinaryView, BinaryView) => views(left.as_binary_view(), right.as_binary_view()),
        (List(_), List(_)) => lists(left.as_list::<i32>(), right.as_list::<i32>()),
        (List(_), LargeList(_)) => lists(left.as_list::<i32>(), right.as_list::<i64>()),
        (LargeList(_), List(_)) => lists(left.as_list::<i64>(), right.as_list::<i32>()),
        (LargeList(_), LargeList(_)) => lists(left.as_list::<i64>(), right.as_list::<i64>()),
        (Struct(_), Struct(_))
            if left.as_struct().column_names() == right.as_struct().column_names() =>
        {
            let members = left.as_struct().columns().iter().zip(right.as_struct().columns());
            let none = BooleanBuffer::new_unset(rows);
            members.fold(none, |so_far, (left, right)| &so_far | &suspects(left, right))
        }
        (ours, theirs) if ours == theirs => match ours.primitive_width() {
            Some(1) => fixed_width::<1>(left, right),
            Some(2) => fixed_width::<2>(left, right),
            Some(4) => fixed_width::<4>(left, right),
            Some(8) => fixed_width::<8>(left, right),
            Some(16) => fixed_width::<16>(left, right),
            Some(32) => fixed_width::<32>(left, right),
            _ => all_or_none(rows, left.to_data() != right.to_data()),
        },
        _ => all_or_none(rows, true),
    };
    if left.logical_null_count() + right.logical_null_count() == 0 {
        return in_values;
    }
    let [left_valid, right_valid] = [left, right].map(|array| {
        array.logical_nulls().map_or_else(|| BooleanBuffer::new_set(rows), NullBuffer::into_inner)
    });
    &(&left_valid ^ &right_valid) | &(&in_values & &left_valid)
}

fn all_or_none(rows: usize, all: bool) -> BooleanBuffer {
    if all { BooleanBuffer::new_set(rows) } else { BooleanBuffer::new_unset(rows) }
}

fn fixed_width<const WIDTH: usize>(left: &dyn Array, right: &dyn Array) -> BooleanBuffer {
    let rows = left.len();
    let data = [left.to_data(), right.to_data()];
    let [left, right] =
        data.each_ref().map(|it| &it.buffers()[0].as_chunks::<WIDTH>().0[it.offset()..][..rows]);
    if left == right {
        return BooleanBuffer::new_unset(rows);
    }
    BooleanBuffer::collect_bool(rows, |row| left[row] != right[row])
}

fn views<T: ByteViewType + ?Sized>(
    left: &GenericByteViewArray<T>,
    right: &GenericByteViewArray<T>,
) -> BooleanBuffer {
    let left_views = left.views();
    let right_views = right.views();
    // Rows that repeat an entry of a dictionary repeat its view, and so the answer.
    let mut last_views = (0, 0);
    let mut last_answer = false;
    BooleanBuffer::collect_bool(left.len(), |row| {
        let views = (left_views[row], right_views[row]);
        if views.0 as u32 <= MAX_INLINE_VIEW_LEN {
            return views.0 != views.1;
        }
        if views != last_views {
            let left: &[u8] = left.value(row).as_ref();
            let right: &[u8] = right.value(row).as_ref();
            last_answer = left != right;
            last_views = views;
        }
        last_answer
    })
}

/// If the lists are of the same lengths and no element may differ, none may. Otherwise all may.
fn lists<Left: OffsetSizeTrait, Right: OffsetSizeTrait>(
    left: &GenericListArray<Left>,
    right: &GenericListArray<Right>,
) -> BooleanBuffer {
    let have_same_lengths = left.offsets().lengths().eq(right.offsets().lengths());
    let may_differ = !have_same_lengths || suspects(&elements(left), &elements(right)).has_true();
    all_or_none(left.len(), may_differ)
}

fn elements<Offset: OffsetSizeTrait>(lists: &GenericListArray<Offset>) -> arrow_array::ArrayRef {
    let start = lists.value_offsets()[0].as_usize();
    let end = lists.value_offsets()[lists.len()].as_usize();
    lists.values().slice(start, end - start)
}
