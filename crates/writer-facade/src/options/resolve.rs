//! From the options of a file, its columns and its models to the settings of each column.

use lamella_arrow_mapping::{ColumnOrigin, FormatVersion, ParquetLayout, select_each};
use lamella_column_writer::{Categories, Settings, encodings};
use lamella_page_header::Encoding;
use lamella_schema::{Column, PhysicalType};

use super::column::ColumnOptions;
use super::file::Options;
use crate::error::{Error, Result};

/// A page and a dictionary must stay under 2 GiB even when they overshoot their limits.
const MOST_BYTES: usize = 512 << 20;
/// Open pages count toward a row group's size before they are compressed. With more columns of byte
/// arrays than this, pages of the usual size would fill much of it.
const MANY_TEXT_COLUMNS: usize = 32;
const SMALLER_PAGE_BYTES: usize = 512 << 10;
/// For a Bloom filter that is taken over from a model, since files do not record their rates.
const USUAL_FALSE_POSITIVE_RATE: f64 = 0.01;

/// The most that a row group holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowGroupLimits {
    pub rows: usize,
    pub bytes: usize,
}

impl RowGroupLimits {
    pub fn new(options: &Options, columns: usize) -> Result<Self> {
        match (options.row_group_rows, options.row_group_bytes) {
            (Some(0), _) | (_, Some(0)) => {
                Err(Error::Option("a row group's size cannot be 0".into()))
            }
            (None, None) => {
                Ok(Self { rows: 1 << 20, bytes: columns.max(1024).saturating_mul(64 << 10) })
            }
            (rows, bytes) => {
                Ok(Self { rows: rows.unwrap_or(usize::MAX), bytes: bytes.unwrap_or(usize::MAX) })
            }
        }
    }
}

/// The settings of each column of `layout`.
pub(crate) fn column_settings(options: &Options, layout: &ParquetLayout) -> Result<Vec<Settings>> {
    let mut all_columns = options.all_columns;
    let is_text = |column: &Column<'_>| column.physical_type() == PhysicalType::ByteArray;
    if layout.schema.columns().filter(is_text).count() > MANY_TEXT_COLUMNS {
        all_columns.page_bytes.get_or_insert(SMALLER_PAGE_BYTES);
    }
    let mut chosen = Vec::with_capacity(layout.origins.len());
    for (column, origin) in layout.schema.columns().zip(&layout.origins) {
        let of_file = suited_to(all_columns, column, origin);
        chosen.push(of_file.or(from_models(options, origin)));
    }

    let names: Vec<_> = options.columns.iter().map(|(name, _)| name).collect();
    let named_columns = select_each(&layout.schema, &names)?;
    for ((_, own), columns) in options.columns.iter().zip(named_columns) {
        for column in columns.into_iter().flatten() {
            chosen[column] = overridden(chosen[column], *own);
        }
    }

    let old_dictionary_name = options.storage.format_version == Some(FormatVersion::V1_0);
    let mut all = Vec::with_capacity(chosen.len());
    for ((column, origin), chosen) in layout.schema.columns().zip(&layout.origins).zip(chosen) {
        if let Err(reason) = check(&chosen, column) {
            return Err(Error::Option(format!("column {:?}: {reason}", column.path().join("."))));
        }
        all.push(Settings { old_dictionary_name, ..settings(chosen, column, origin) });
    }
    Ok(all)
}

fn from_models(options: &Options, origin: &ColumnOrigin) -> ColumnOptions {
    let mut taken = ColumnOptions::default();
    for &(model, column) in &origin.models {
        let column = options.models[model].columns[column];
        taken.compression = taken.compression.or(column.compression);
        if column.has_bloom_filter {
            taken.bloom_filter = Some(USUAL_FALSE_POSITIVE_RATE);
        }
    }
    taken
}

/// The options of the whole file, less those that `column` cannot follow.
fn suited_to(
    mut of_file: ColumnOptions,
    column: Column<'_>,
    origin: &ColumnOrigin,
) -> ColumnOptions {
    of_file.encoding.take_if(|encoding| !can_store(*encoding, column));
    if origin.is_dictionary {
        // pyarrow reads no other encoding into an Arrow dictionary.
        of_file
            .encoding
            .take_if(|encoding| *encoding != Encoding::Plain && !is_dictionary(*encoding));
    }
    if origin.is_ordered {
        // Only a dictionary page can hold the order of the categories.
        of_file.encoding = None;
        of_file.dictionary = None;
    }
    of_file
}

/// `base` with a column's `own` options, which also cancel those that contradict them.
fn overridden(mut base: ColumnOptions, own: ColumnOptions) -> ColumnOptions {
    if own.encoding.is_some() {
        base.dictionary = None;
    }
    if own.dictionary == Some(false) {
        base.encoding.take_if(|encoding| is_dictionary(*encoding));
    }
    own.or(base)
}

/// The error says what is wrong.
fn check(chosen: &ColumnOptions, column: Column<'_>) -> Result<(), String> {
    if let Some(encoding) = chosen.encoding
        && !can_store(encoding, column)
    {
        let physical_type = column.physical_type();
        let known: Vec<_> = encodings(physical_type).iter().map(Encoding::to_string).collect();
        return Err(format!("{encoding} cannot store {physical_type}; try {}", known.join(", ")));
    }
    if let Some(rate) = chosen.bloom_filter
        && !(rate > 0.0 && rate < 1.0)
    {
        return Err(format!("a false-positive rate is between 0 and 1, not {rate}"));
    }
    if let Some(share) = chosen.min_compression_savings
        && !(0.0..=1.0).contains(&share)
    {
        return Err(format!("the least savings of compression are from 0 to 1, not {share}"));
    }
    if chosen.bloom_filter_values == Some(0) {
        return Err("a Bloom filter cannot be sized for 0 values".into());
    }
    if chosen.page_rows == Some(0) || chosen.page_bytes == Some(0) {
        return Err("a page's size cannot be 0".into());
    }
    Ok(())
}

fn settings(mut chosen: ColumnOptions, column: Column<'_>, origin: &ColumnOrigin) -> Settings {
    if chosen.encoding.take_if(|encoding| is_dictionary(*encoding)).is_some() {
        chosen.dictionary = Some(true);
    }
    let categories = if origin.is_ordered {
        Categories::Ordered
    } else if !origin.is_dictionary {
        Categories::None
    } else if chosen.unused_categories == Some(true) {
        Categories::All
    } else {
        Categories::Used
    };
    let usual = Settings::default();
    Settings {
        compression: chosen.compression.unwrap_or(usual.compression),
        encoding: chosen.encoding,
        dictionary: chosen.dictionary,
        dictionary_bytes: chosen.dictionary_bytes.map(|bytes| bytes.min(MOST_BYTES)),
        categories,
        compatible: chosen.compatible.unwrap_or(usual.compatible) || origin.is_dictionary,
        page_rows: chosen.page_rows.unwrap_or(usual.page_rows),
        page_bytes: chosen.page_bytes.unwrap_or(usual.page_bytes).min(MOST_BYTES),
        page_version: chosen.page_version.unwrap_or(usual.page_version),
        checksums: chosen.checksums.unwrap_or(usual.checksums),
        statistics: chosen.statistics.unwrap_or(usual.statistics),
        total_order: chosen.total_order.unwrap_or(usual.total_order),
        // The format defines no hash of a boolean.
        bloom_filter: chosen
            .bloom_filter
            .filter(|_| column.physical_type() != PhysicalType::Boolean),
        bloom_filter_values: chosen.bloom_filter_values,
        min_compression_savings: chosen
            .min_compression_savings
            .unwrap_or(usual.min_compression_savings),
        truncate_timestamps: chosen.truncate_timestamps.unwrap_or(usual.truncate_timestamps),
        ..usual
    }
}

fn is_dictionary(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::RleDictionary | Encoding::PlainDictionary)
}

fn can_store(encoding: Encoding, column: Column<'_>) -> bool {
    if is_dictionary(encoding) {
        return column.physical_type() != PhysicalType::Boolean;
    }
    encodings(column.physical_type()).contains(&encoding)
}
