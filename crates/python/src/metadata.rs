//! A footer as dictionaries, under pyarrow's names.

use arrow_array::RecordBatch;
use lamella::metadata::ColumnMetaData;
use lamella::predicate::Leaf;
use lamella::{Footer, ParquetFile, StringLayout};
use lamella_arrow_mapping::{Options, to_arrow};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::error::{Result, argument};

macro_rules! dict {
    ($py:expr, $($key:ident: $value:expr,)+) => {{
        let dict = PyDict::new($py);
        $(dict.set_item(stringify!($key), $value)?;)+
        dict
    }};
}

pub fn file<'py>(py: Python<'py>, footer: &Footer) -> Result<Bound<'py, PyDict>> {
    let groups = footer.row_groups().iter().map(|group| (group.num_rows, group.total_byte_size));
    let entries = footer.key_values().into_iter().map(|it| (it.key, it.value.unwrap_or_default()));
    Ok(dict! { py,
        num_rows: footer.num_rows(),
        num_columns: footer.schema().num_columns(),
        created_by: footer.created_by(),
        serialized_size: footer.bytes().len(),
        metadata: Vec::from_iter(entries),
        row_groups: Vec::from_iter(groups),
    })
}

pub fn chunk<'py>(
    py: Python<'py>,
    file: &ParquetFile,
    row_group: usize,
    column: usize,
) -> Result<Bound<'py, PyDict>> {
    let footer = file.footer();
    let chunk = footer.column_chunk(row_group, column)?;
    let meta = chunk.meta_data.ok_or_else(|| argument("the column's metadata is encrypted"))?;
    let leaf = footer.schema().column(column);
    let statistics = match &meta.statistics {
        Some(stated) => Some(dict! { py,
            bounds: bounds(footer, column, &meta)?,
            null_count: stated.null_count,
            distinct_count: stated.distinct_count,
        }),
        None => None,
    };
    Ok(dict! { py,
        path_in_schema: leaf.path().join("."),
        physical_type: leaf.physical_type().to_string(),
        num_values: meta.num_values,
        compression: meta.codec.to_string(),
        encodings: Vec::from_iter(meta.encodings.iter().map(ToString::to_string)),
        dictionary_page_offset: meta.dictionary_page_offset.filter(|&offset| offset > 0),
        data_page_offset: meta.data_page_offset,
        total_compressed_size: meta.total_compressed_size,
        total_uncompressed_size: meta.total_uncompressed_size,
        statistics: statistics,
    })
}

/// One row of `min` and `max`, if the chunk has both and they can be believed.
fn bounds(footer: &Footer, column: usize, meta: &ColumnMetaData<'_>) -> Result<Option<Batches>> {
    let options = Options { strings: StringLayout::Offsets, ..Options::default() };
    let mapping = to_arrow(footer.schema(), None, Some(&[column]), &options)?;
    let data_type = mapping.schema.flattened_fields().last().map(|field| field.data_type().clone());
    let bounds = data_type
        .zip(meta.statistics)
        .map(|(data_type, stated)| Leaf::new(footer, column, &data_type).bounds(meta, &stated));
    let Some(Ok([Some(min), Some(max)])) = bounds else { return Ok(None) };
    let batch = RecordBatch::try_from_iter([("min", min), ("max", max)])?;
    Ok(Some(Batches::new(batch.schema(), vec![batch])))
}
