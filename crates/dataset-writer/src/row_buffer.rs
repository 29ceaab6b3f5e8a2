//! Rows that are gathered in order to be taken in another order.

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{
    Array, ArrayRef, DictionaryArray, RecordBatch, RecordBatchOptions, UInt32Array, make_array,
};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema, SchemaRef};
use arrow_select::concat::concat;
use arrow_select::take::take;
use lamella_workers::{map_all, thread_count};

use crate::weight::Scales;

type Result<T> = std::result::Result<T, ArrowError>;

/// Starting threads costs more than they save on fewer values than this.
const LEAST_VALUES_FOR_THREADS: usize = 1 << 16;

/// Batches that will be joined into one.
#[derive(Default)]
pub(crate) struct RowBuffer {
    /// That of the first batch that it was ever given, with wide keys in its dictionaries.
    schema: Option<SchemaRef>,
    /// The arrays of each column.
    columns: Vec<Vec<ArrayRef>>,
    scales: Scales,
    pub rows: usize,
    pub bytes: usize,
}

impl RowBuffer {
    /// Adds `batch`, whose layouts may differ from those of earlier ones.
    pub fn push(&mut self, batch: &RecordBatch) -> Result<()> {
        let schema = self.schema.get_or_insert_with(|| {
            let fields = batch.schema_ref().fields().iter().map(with_wide_keys);
            let nullable = fields.map(|field| Field::clone(&field).with_nullable(true));
            Schema::new(nullable.collect::<Vec<_>>()).into()
        });
        let batch = with_types_of(schema, batch)?;
        self.rows += batch.num_rows();
        self.bytes += self.scales.weigh(&batch);
        self.columns.resize(batch.num_columns(), Vec::new());
        for (column, array) in self.columns.iter_mut().zip(batch.columns()) {
            column.push(array.clone());
        }
        Ok(())
    }

    /// Takes out all its rows as one batch, unless it has none.
    pub fn join(&mut self, threads: usize) -> Result<Option<RecordBatch>> {
        let emptied = Self { schema: self.schema.clone(), ..Self::default() };
        let Self { schema, columns, rows, .. } = std::mem::replace(self, emptied);
        let Some(schema) = schema.filter(|_| rows > 0) else {
            return Ok(None);
        };
        // A column's arrays are dropped as soon as they are joined, so memory does not double.
        let threads = threads_for(rows * columns.len(), threads);
        let columns = in_parallel(columns, threads, join_arrays).collect::<Result<_>>()?;
        new_batch(schema, columns, rows).map(Some)
    }
}

/// The rows of `batch` with these `numbers`.
pub(crate) fn take_rows(
    batch: &RecordBatch,
    numbers: &UInt32Array,
    threads: usize,
) -> Result<RecordBatch> {
    let threads = threads_for(numbers.len() * batch.num_columns(), threads);
    let columns = in_parallel(batch.columns(), threads, |array| take(array, numbers, None));
    new_batch(batch.schema(), columns.collect::<Result<_>>()?, numbers.len())
}

/// `batch` with the names and the layouts of `schema`.
pub(crate) fn with_types_of(schema: &SchemaRef, batch: &RecordBatch) -> Result<RecordBatch> {
    let strict = CastOptions { safe: false, ..Default::default() };
    let columns = schema.fields().iter().zip(batch.columns()).map(|(field, array)| {
        if array.data_type() == field.data_type() {
            return Ok(array.clone());
        }
        cast_with_options(array, field.data_type(), &strict)
    });
    new_batch(schema.clone(), columns.collect::<Result<_>>()?, batch.num_rows())
}

/// What `job` makes of each of `inputs`, on so many `threads`.
pub(crate) fn in_parallel<I, T: Send>(
    inputs: impl IntoIterator<Item = I, IntoIter: Send>,
    threads: usize,
    job: impl Fn(I) -> T + Sync,
) -> std::vec::IntoIter<T> {
    map_all(inputs, &mut vec![(); thread_count(threads)], |input, ()| job(input)).into_iter()
}

fn threads_for(values: usize, threads: usize) -> usize {
    if values < LEAST_VALUES_FOR_THREADS { 1 } else { threads }
}

fn new_batch(schema: SchemaRef, columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch> {
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    RecordBatch::try_new_with_options(schema, columns, &options)
}

/// `field` with 32-bit keys in its dictionaries, which have room for those of many batches.
fn with_wide_keys(field: &FieldRef) -> FieldRef {
    let data_type = match field.data_type() {
        DataType::Dictionary(_, values) => {
            DataType::Dictionary(DataType::Int32.into(), values.clone())
        }
        DataType::RunEndEncoded(_, values) => values.data_type().clone(),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(with_wide_keys).collect()),
        DataType::List(element) => DataType::List(with_wide_keys(element)),
        DataType::LargeList(element) => DataType::LargeList(with_wide_keys(element)),
        DataType::ListView(element) => DataType::ListView(with_wide_keys(element)),
        DataType::LargeListView(element) => DataType::LargeListView(with_wide_keys(element)),
        DataType::FixedSizeList(element, size) => {
            DataType::FixedSizeList(with_wide_keys(element), *size)
        }
        DataType::Map(entries, is_sorted) => DataType::Map(with_wide_keys(entries), *is_sorted),
        _ => return field.clone(),
    };
    Field::clone(field).with_data_type(data_type).into()
}

/// Whether there is a dictionary at any depth of `data`.
pub(crate) fn has_dictionary(data: &ArrayData) -> bool {
    matches!(data.data_type(), DataType::Dictionary(..))
        || data.child_data().iter().any(has_dictionary)
}

fn join_arrays(mut arrays: Vec<ArrayRef>) -> Result<ArrayRef> {
    if arrays.len() > 1 && has_dictionary(&arrays[0].to_data()) {
        let data = arrays.iter().map(|array| array.to_data()).collect();
        arrays = share_dictionaries(data)?.into_iter().map(make_array).collect();
    }
    concat(&arrays.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

/// Gives `arrays` the very same dictionaries. Left to itself, `concat` would keep only the entries
/// that are used, and so lose the order of categories.
fn share_dictionaries(arrays: Vec<ArrayData>) -> Result<Vec<ArrayData>> {
    if matches!(arrays[0].data_type(), DataType::Dictionary(..)) {
        return share_dictionary(arrays);
    }
    if !has_dictionary(&arrays[0]) {
        return Ok(arrays);
    }
    let mut children = vec![Vec::new(); arrays.len()];
    for position in 0..arrays[0].child_data().len() {
        let cousins = arrays.iter().map(|array| array.child_data()[position].clone()).collect();
        for (siblings, child) in children.iter_mut().zip(share_dictionaries(cousins)?) {
            siblings.push(child);
        }
    }
    let rebuilt = arrays.into_iter().zip(children);
    rebuilt.map(|(array, children)| array.into_builder().child_data(children).build()).collect()
}

fn share_dictionary(arrays: Vec<ArrayData>) -> Result<Vec<ArrayData>> {
    let arrays: Vec<_> = arrays.into_iter().map(make_array).collect();
    let dictionaries: Vec<_> =
        arrays.iter().map(|array| array.as_dictionary::<Int32Type>()).collect();
    let have_same_values = |one: &&DictionaryArray<_>, other: &&DictionaryArray<_>| {
        let values = one.values().to_data();
        let other_values = other.values().to_data();
        values.ptr_eq(&other_values) || values == other_values
    };
    let runs: Vec<_> = dictionaries.chunk_by(have_same_values).collect();
    let values = concat(&runs.iter().map(|run| run[0].values().as_ref()).collect::<Vec<_>>())?;

    let mut shared = Vec::with_capacity(arrays.len());
    let mut first_key = 0;
    for run in runs {
        for dictionary in run {
            let keys = dictionary.keys().unary::<_, Int32Type>(|key| key.wrapping_add(first_key));
            shared.push(DictionaryArray::try_new(keys, values.clone())?.into_data());
        }
        first_key += run[0].values().len() as i32;
    }
    Ok(shared)
}
