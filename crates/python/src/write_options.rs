//! The writer's options, from what `_write_options.py` makes of pyarrow's arguments.

use arrow_schema::{Schema, TimeUnit};
use lamella::metadata::thrift::SortingColumn;
use lamella::schema::PhysicalType;
use lamella_arrow_mapping::{Unwritable, to_parquet};
use lamella_writer::{
    ColumnOptions, Encoding, FormatVersion, Options, PageVersion, Statistics, parse_encoding,
};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::encryption::Encryption;
use crate::error::{Result, argument};
use crate::gil::Interrupt;

/// `_write_options.Settings`.
#[derive(FromPyObject)]
pub struct Settings {
    json: String,
    encryption: Option<Py<Encryption>>,
}

/// What is set for the file as a whole.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    row_group_rows: Option<usize>,
    threads: usize,
    version: String,
    timestamp_unit: Option<String>,
    truncate_timestamps: bool,
    int96_timestamps: bool,
    times_in_utc: bool,
    decimals_as_integers: bool,
    standard_list_names: bool,
    store_arrow_schema: bool,
    /// Each is a leaf's number, whether it descends, and whether its nulls come first.
    sorting_columns: Vec<(i32, bool, bool)>,
    file: ColumnChoices,
    columns: Vec<(String, ColumnChoices)>,
}

/// What can be set for all columns, or for one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColumnChoices {
    compression: Option<String>,
    min_compression_savings: Option<f64>,
    encoding: Option<String>,
    dictionary: Option<bool>,
    dictionary_bytes: Option<usize>,
    page_bytes: Option<usize>,
    page_rows: Option<usize>,
    version_2_pages: Option<bool>,
    checksums: Option<bool>,
    statistics: Option<String>,
    compatible: Option<bool>,
    bloom_filter: Option<f64>,
    bloom_filter_values: Option<u64>,
}

/// Calls each of the named setters for which `choices` has a value.
macro_rules! set_given {
    ($options:ident, $choices:ident, $($name:ident)+) => {$(
        if let Some(value) = $choices.$name {
            $options = $options.$name(value);
        }
    )+};
}

/// Applies `ColumnChoices` to `Options` or to `ColumnOptions`, which have the same setters.
macro_rules! with_choices {
    ($options:expr, $choices:expr) => {{
        let mut options = $options;
        let choices = $choices;
        set_given!(options, choices, dictionary dictionary_bytes page_bytes page_rows checksums);
        set_given!(options, choices, compatible min_compression_savings);
        set_given!(options, choices, bloom_filter bloom_filter_values);
        if let Some(name) = choices.compression {
            options = options.compression(name.parse().map_err(argument)?);
        }
        if let Some(name) = choices.encoding {
            options = options.encoding(parse_encoding(&name)?);
        }
        if choices.version_2_pages == Some(true) {
            options = options.page_version(PageVersion::V2);
        }
        match choices.statistics.as_deref() {
            Some("none") => options.statistics(Statistics::None),
            Some("chunks") => options.statistics(Statistics::Chunk),
            Some(_) => options.statistics(Statistics::Page),
            None => options,
        }
    }};
}

impl Settings {
    /// The options for files of `schema`, with which writing stops at `interrupt`.
    pub fn options(&self, schema: &Schema, interrupt: &Interrupt) -> Result<Options> {
        let layout: Layout = serde_json::from_str(&self.json).map_err(argument)?;
        layout.check_encoding(schema)?;
        let interrupt = interrupt.clone();
        let options = layout.options()?.cancel_if(move || interrupt.is_raised());
        Ok(match &self.encryption {
            Some(encryption) => options.encryption(encryption.get().for_schema(schema)),
            None => options,
        })
    }
}

impl Layout {
    /// An encoding for all columns goes to those that can have it. As in pyarrow, it is an error
    /// to ask for BYTE_STREAM_SPLIT alone where none can.
    fn check_encoding(&self, schema: &Schema) -> Result<()> {
        let encoding = self.file.encoding.as_deref().map(parse_encoding).transpose()?;
        if encoding != Some(Encoding::ByteStreamSplit) || self.file.dictionary != Some(false) {
            return Ok(());
        }
        let stored = to_parquet(schema).map_err(lamella_writer::Error::from)?;
        let has_no_width = |it| matches!(it, PhysicalType::Boolean | PhysicalType::ByteArray);
        if !stored.columns().map(|column| column.physical_type()).all(has_no_width) {
            return Ok(());
        }
        let reason = "BYTE_STREAM_SPLIT only supports values of a fixed number of bytes, \
                      and no column has those";
        let column = schema.fields().first().map(|field| field.name().clone()).unwrap_or_default();
        Err(lamella_writer::Error::from(Unwritable { column, reason: reason.into() }).into())
    }

    fn options(self) -> Result<Options> {
        let version = match self.version.as_str() {
            "1.0" => FormatVersion::V1_0,
            "2.4" => FormatVersion::V2_4,
            _ => FormatVersion::V2_6,
        };
        let order = self.sorting_columns.iter().map(|&(column_idx, descending, nulls_first)| {
            SortingColumn { column_idx, descending, nulls_first }
        });
        let mut options = Options::default()
            .threads(self.threads)
            .format_version(version)
            .truncate_timestamps(self.truncate_timestamps)
            .int96_timestamps(self.int96_timestamps)
            .times_in_utc(self.times_in_utc)
            .decimals_as_integers(self.decimals_as_integers)
            .standard_list_names(self.standard_list_names)
            .store_arrow_schema(self.store_arrow_schema)
            .sorting_columns(order.collect::<Vec<_>>())
            // pandas expects to get back the categories that no row has.
            .unused_categories(true);
        set_given!(options, self, row_group_rows);
        match self.timestamp_unit.as_deref() {
            Some("ms") => options = options.timestamp_unit(TimeUnit::Millisecond),
            Some(_) => options = options.timestamp_unit(TimeUnit::Microsecond),
            None => {}
        }
        options = with_choices!(options, self.file);
        for (name, choices) in self.columns {
            options = options.column(name, with_choices!(ColumnOptions::default(), choices));
        }
        Ok(options)
    }
}
