//! DataFusion's options for writing Parquet, as Lamella's.

use datafusion::common::config::{ParquetColumnOptions, ParquetOptions, TableParquetOptions};
use datafusion::common::{DataFusionError, Result, config_err, not_impl_err};
use datafusion::physical_expr::LexRequirement;
use datafusion::physical_expr::expressions::Column;
use lamella_writer::{
    ColumnOptions, Compression, Options, PageVersion, SortKey, Statistics, parse_encoding,
};

/// The rate of false positives that DataFusion's Bloom filters have by default.
const FALSE_POSITIVES: f64 = 0.05;

/// The options of files whose rows arrive in `order`, if they do.
pub(crate) fn write_options(
    table: &TableParquetOptions,
    order: Option<&LexRequirement>,
) -> Result<Options> {
    if table.crypto.file_encryption.is_some() || table.crypto.factory_id.is_some() {
        return not_impl_err!("encrypted Parquet cannot be written through lamella-datafusion");
    }
    let mut options = file_options(&table.global)?;
    for (name, column) in &table.column_specific_options {
        options = options.column(name, column_options(column)?);
    }
    let keys = order.map(sort_keys).unwrap_or_default();
    if !keys.is_empty() {
        options = options.sorted_by_if_true(keys);
    }
    Ok(options)
}

fn file_options(given: &ParquetOptions) -> Result<Options> {
    let mut options = Options::default()
        .row_group_rows(given.max_row_group_size)
        .page_rows(given.data_page_row_count_limit)
        .page_bytes(given.data_pagesize_limit)
        .dictionary_bytes(given.dictionary_page_size_limit)
        .store_arrow_schema(!given.skip_arrow_metadata);
    if let Some(bytes) = given.max_row_group_bytes {
        options = options.row_group_bytes(bytes.get());
    }
    if given.writer_version.to_string() == "2.0" {
        options = options.page_version(PageVersion::V2);
    }
    if let Some(name) = &given.compression {
        options = options.compression(compression(&name.to_string())?);
    }
    if let Some(name) = &given.encoding {
        options = options.encoding(parse_encoding(&name.to_string()).map_err(invalid)?);
    }
    if given.dictionary_enabled == Some(false) {
        options = options.dictionary(false);
    }
    if let Some(name) = &given.statistics_enabled {
        options = options.statistics(statistics(&name.to_string())?);
    }
    if given.bloom_filter_on_write {
        options = options.bloom_filter(given.bloom_filter_fpp.unwrap_or(FALSE_POSITIVES));
    }
    Ok(options)
}

fn column_options(given: &ParquetColumnOptions) -> Result<ColumnOptions> {
    let mut options = ColumnOptions::default();
    if let Some(name) = &given.compression {
        options = options.compression(compression(name)?);
    }
    if let Some(name) = &given.encoding {
        options = options.encoding(parse_encoding(name).map_err(invalid)?);
    }
    if let Some(is_enabled) = given.dictionary_enabled {
        options = options.dictionary(is_enabled);
    }
    if let Some(name) = &given.statistics_enabled {
        options = options.statistics(statistics(name)?);
    }
    if given.bloom_filter_enabled == Some(true) {
        options = options.bloom_filter(given.bloom_filter_fpp.unwrap_or(FALSE_POSITIVES));
    }
    Ok(options)
}

/// DataFusion writes `zstd(3)` where Lamella writes `zstd:3`.
fn compression(name: &str) -> Result<Compression> {
    let name = match name.trim_end_matches(')').replace('(', ":").as_str() {
        "uncompressed" => "none".to_owned(),
        "lz4_raw" => "lz4".to_owned(),
        other => other.to_owned(),
    };
    name.parse().map_err(invalid)
}

fn statistics(name: &str) -> Result<Statistics> {
    match name.to_lowercase().as_str() {
        "none" => Ok(Statistics::None),
        "chunk" => Ok(Statistics::Chunk),
        "page" => Ok(Statistics::Page),
        _ => config_err!("statistics are none, chunk or page, not {name:?}"),
    }
}

/// The first keys of `order`, for as long as they are plain columns.
fn sort_keys(order: &LexRequirement) -> Vec<SortKey> {
    let keys = order.iter().map_while(|key| {
        let column = key.expr.downcast_ref::<Column>()?;
        let options = key.options?;
        Some(SortKey {
            column: column.name().to_owned(),
            descending: options.descending,
            nulls_first: options.nulls_first,
        })
    });
    keys.collect()
}

fn invalid(error: impl std::fmt::Display) -> DataFusionError {
    DataFusionError::Configuration(error.to_string())
}
