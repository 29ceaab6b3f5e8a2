//! The options of a whole file.

use std::fmt;
use std::sync::Arc;

use arrow_schema::TimeUnit;
use lamella_arrow_mapping::{FormatVersion, Storage};
use lamella_column_writer::{PageVersion, Statistics};
use lamella_compression::Compression;
use lamella_file_metadata::Footer;
use lamella_file_metadata::thrift::SortingColumn;
use lamella_page_header::Encoding;

use super::column::{ColumnOptions, with_column_options};
use super::model::Model;
use super::sort_key::{DeclaredOrder, SortKey};
use crate::error::{Error, Result};

/// How to write a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) all_columns: ColumnOptions,
    pub(super) columns: Vec<(String, ColumnOptions)>,
    pub(super) row_group_rows: Option<usize>,
    pub(super) row_group_bytes: Option<usize>,
    pub(crate) storage: Storage,
    pub(crate) omits_arrow_schema: bool,
    pub(crate) order: Option<DeclaredOrder>,
    pub(crate) models: Vec<Arc<Model>>,
    pub(crate) threads: usize,
    pub(crate) cancellation: Cancellation,
    #[cfg(feature = "encryption")]
    pub(crate) encryption: Option<lamella_encryption::Encryption>,
}

macro_rules! declare_setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        impl Options {
            $(
                $(#[$doc])*
                #[must_use]
                pub fn $name(self, $name: $type) -> Self {
                    Self { all_columns: self.all_columns.$name($name), ..self }
                }
            )*
        }
    };
}
with_column_options!(declare_setters);

impl Options {
    /// Options for the column called `name`, or for all those inside it. `a.b` is a field of a
    /// struct. Later calls win where they disagree.
    #[must_use]
    pub fn column(mut self, name: impl Into<String>, options: ColumnOptions) -> Self {
        self.columns.push((name.into(), options));
        self
    }

    /// Follows the file that has `footer`, wherever no other option says otherwise.
    ///
    /// A column that it has, by name, keeps its codec, its Bloom filter and its stored type, such as
    /// INT96. Its declared order is kept in each row group where that holds. A field whose type has
    /// not changed keeps its entry in `ARROW:schema`.
    ///
    /// With several calls, the first file that has a column decides its codec and its type, and any
    /// can give it a Bloom filter.
    #[must_use]
    pub fn like(mut self, footer: &Footer) -> Self {
        Model::add(&mut self.models, footer);
        self
    }

    /// The most rows in a row group: 1,048,576, or no limit if only the bytes are set.
    #[must_use]
    pub fn row_group_rows(self, rows: usize) -> Self {
        Self { row_group_rows: Some(rows), ..self }
    }

    /// About the most bytes in an encoded row group, and so in memory: 64 MiB or 64 KiB a column,
    /// whichever is more, or no limit if only the rows are set.
    #[must_use]
    pub fn row_group_bytes(self, bytes: usize) -> Self {
        Self { row_group_bytes: Some(bytes), ..self }
    }

    /// Encrypts the file.
    #[cfg(feature = "encryption")]
    #[must_use]
    pub fn encryption(self, encryption: lamella_encryption::Encryption) -> Self {
        Self { encryption: Some(encryption), ..self }
    }

    /// Declares the order that the rows come in. It is checked: the writer does not sort.
    #[must_use]
    pub fn sorted_by(self, keys: impl IntoIterator<Item: Into<SortKey>>) -> Self {
        let keys: Vec<_> = keys.into_iter().map(Into::into).collect();
        Self { order: (!keys.is_empty()).then_some(DeclaredOrder::Required(keys)), ..self }
    }

    /// Declares this order in each row group whose rows have it, and none in the others.
    #[must_use]
    pub fn sorted_by_if_true(self, keys: impl IntoIterator<Item: Into<SortKey>>) -> Self {
        let keys = keys.into_iter().map(Into::into).collect();
        Self { order: Some(DeclaredOrder::WhereTrue(keys)), ..self }
    }

    /// Declares an order by the numbers of leaf columns, with no check. Readers may give wrong
    /// results if it is false. An empty list declares none.
    #[must_use]
    pub fn sorting_columns(self, columns: Vec<SortingColumn>) -> Self {
        Self { order: Some(DeclaredOrder::Unchecked(columns)), ..self }
    }

    /// How many threads encode at once. 0, the default, is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Makes writing fail with `Error::Cancelled` once `is_cancelled` returns true.
    ///
    /// It is asked several times a second while a call is at work, by the calling thread and by any
    /// other that encodes, and once more before a file takes its name.
    #[must_use]
    pub fn cancel_if(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { cancellation: Cancellation(Some(Arc::new(is_cancelled))), ..self }
    }

    /// Keeps to the logical types of that release of the format, and names it in the footer.
    #[must_use]
    pub fn format_version(mut self, version: FormatVersion) -> Self {
        self.storage.format_version = Some(version);
        self
    }

    /// Stores all timestamps in `unit`. Seconds stand for milliseconds, as Parquet has none.
    #[must_use]
    pub fn timestamp_unit(mut self, unit: TimeUnit) -> Self {
        self.storage.timestamp_unit = Some(unit);
        self
    }

    /// Whether to store all timestamps as INT96, for Hive, Impala and old Spark. That wins over
    /// [`timestamp_unit`](Self::timestamp_unit).
    #[must_use]
    pub fn int96_timestamps(mut self, as_int96: bool) -> Self {
        self.storage.int96_timestamps = Some(as_int96);
        self
    }

    /// Whether decimals of up to 18 digits are INT32 or INT64, as by default, or fixed bytes.
    #[must_use]
    pub fn decimals_as_integers(mut self, as_integers: bool) -> Self {
        self.storage.decimals_as_integers = Some(as_integers);
        self
    }

    /// Whether a list's element is called `element`, as by default, or keeps its Arrow name.
    #[must_use]
    pub fn standard_list_names(mut self, are_standard: bool) -> Self {
        self.storage.standard_list_names = Some(are_standard);
        self
    }

    /// Marks all times of day as adjusted to UTC.
    #[must_use]
    pub fn times_in_utc(mut self, in_utc: bool) -> Self {
        self.storage.times_in_utc = in_utc;
        self
    }

    /// Whether the footer gets `ARROW:schema` and the schema's metadata, as it does by default.
    #[must_use]
    pub fn store_arrow_schema(self, store: bool) -> Self {
        Self { omits_arrow_schema: !store, ..self }
    }
}

/// The caller's way to stop a write.
#[derive(Clone, Default)]
pub(crate) struct Cancellation(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Cancellation {
    pub fn check(&self) -> Result<()> {
        match &self.0 {
            Some(is_cancelled) if is_cancelled() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Cancellation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cancellation").finish_non_exhaustive()
    }
}
