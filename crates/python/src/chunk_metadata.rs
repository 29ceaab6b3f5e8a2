//! What a footer says of one column chunk, in pyarrow's words.

use arrow_array::{RecordBatch, new_null_array};
use lamella::metadata::ColumnMetaData;
use lamella::metadata::thrift::{CompressionCodec, GeospatialStatistics};
use lamella::predicate::Leaf;
use lamella::{Footer, StringLayout};
use lamella_arrow_mapping::{Options, to_arrow};
use lamella_statistics::ColumnTrust;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::dict::dict;
use crate::error::{Result, argument};

const ENCRYPTED: &str = "the column's metadata is encrypted, and its key was not given";

/// The attributes of a `ColumnChunkMetaData`.
pub fn describe<'py>(
    py: Python<'py>,
    footer: &Footer,
    row_group: usize,
    column: usize,
) -> Result<Bound<'py, PyDict>> {
    let chunk = footer.column_chunk(row_group, column)?;
    let meta = chunk.meta_data.as_ref().ok_or_else(|| argument(ENCRYPTED))?;
    let key_values = meta.key_value_metadata.iter().flatten();
    let geospatial = meta.geospatial_statistics.as_ref();
    Ok(dict! { py,
        file_offset: chunk.file_offset,
        file_path: chunk.file_path.as_deref().unwrap_or_default(),
        num_values: meta.num_values,
        statistics: statistics(py, footer, column, meta)?,
        geo_statistics: geospatial.map(|stated| geo_statistics(py, stated)).transpose()?,
        compression: codec_name(meta.codec),
        encodings: Vec::from_iter(meta.encodings.iter().map(ToString::to_string)),
        dictionary_page_offset: meta.dictionary_page_offset.filter(|&offset| offset > 0),
        data_page_offset: meta.data_page_offset,
        total_compressed_size: meta.total_compressed_size,
        total_uncompressed_size: meta.total_uncompressed_size,
        bloom_filter_offset: meta.bloom_filter_offset,
        bloom_filter_length: meta.bloom_filter_length,
        has_offset_index: chunk.offset_index_offset.is_some(),
        has_column_index: chunk.column_index_offset.is_some(),
        metadata: Vec::from_iter(key_values.map(|it| (it.key, it.value.unwrap_or_default()))),
    })
}

/// The name under which `write_table` takes the codec. For pyarrow, "LZ4" is the format's LZ4_RAW.
fn codec_name(codec: CompressionCodec) -> String {
    match codec {
        CompressionCodec::Lz4Raw => "LZ4".into(),
        CompressionCodec::Lz4 => "LZ4_HADOOP".into(),
        other => other.to_string(),
    }
}

fn statistics<'py>(
    py: Python<'py>,
    footer: &Footer,
    column: usize,
    meta: &ColumnMetaData<'_>,
) -> Result<Option<Bound<'py, PyDict>>> {
    let Some(stated) = &meta.statistics else { return Ok(None) };
    let [min, max] = ColumnTrust::new(footer, column).bounds(meta, stated).unwrap_or_default();
    Ok(Some(dict! { py,
        _stored_bounds: min.zip(max),
        null_count: stated.null_count,
        distinct_count: stated.distinct_count,
        num_values: meta.num_values.saturating_sub(stated.null_count.unwrap_or(0)),
    }))
}

fn geo_statistics<'py>(
    py: Python<'py>,
    stated: &GeospatialStatistics,
) -> Result<Bound<'py, PyDict>> {
    let area = stated.bbox;
    Ok(dict! { py,
        geospatial_types: stated.geospatial_types.as_ref().filter(|types| !types.is_empty()),
        xmin: area.map(|area| area.xmin),
        xmax: area.map(|area| area.xmax),
        ymin: area.map(|area| area.ymin),
        ymax: area.map(|area| area.ymax),
        zmin: area.and_then(|area| area.zmin),
        zmax: area.and_then(|area| area.zmax),
        mmin: area.and_then(|area| area.mmin),
        mmax: area.and_then(|area| area.mmax),
    })
}

/// One row of `min` and `max`. A bound that cannot be believed is null.
pub fn typed_bounds(footer: &Footer, row_group: usize, column: usize) -> Result<Batches> {
    let chunk = footer.column_chunk(row_group, column)?;
    let meta = chunk.meta_data.ok_or_else(|| argument(ENCRYPTED))?;
    let options = Options { strings: StringLayout::Offsets, ..Options::default() };
    let mapping = to_arrow(footer.schema(), None, Some(&[column]), &options)?;
    let fields = mapping.schema.flattened_fields();
    let data_type =
        fields.last().ok_or_else(|| argument("the column has no Arrow type"))?.data_type();

    let leaf = Leaf::new(footer, column, data_type);
    let bounds = meta.statistics.and_then(|stated| leaf.bounds(&meta, &stated).ok());
    let [min, max] =
        bounds.unwrap_or_default().map(|it| it.unwrap_or_else(|| new_null_array(data_type, 1)));
    let batch = RecordBatch::try_from_iter([("min", min), ("max", max)])?;
    Ok(Batches::new(batch.schema(), vec![batch]))
}
