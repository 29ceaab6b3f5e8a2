//! What to read, and how: one plain value, from the command line and Python down to the scan.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{BooleanArray, RecordBatch};
use arrow_buffer::BooleanBuffer;
use arrow_schema::{ArrowError, SchemaRef, TimeUnit};
use lamella_arrow_mapping::StringLayout;
use lamella_column_reader::Pool;
use lamella_predicate::Filter;

use crate::report::Pruner;

/// The options of a scan. The default reads every row and column.
///
/// With the `serde` feature it can be stored or sent, but for the fields that say otherwise.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct ScanOptions {
    /// The columns that are returned.
    pub columns: ColumnChoice,
    /// Only these row groups, in this order.
    pub row_groups: Option<Vec<usize>>,
    /// The rows that are looked at, by their numbers in the file.
    pub rows: RowChoice,
    /// Only the rows for which this is true. Its columns need not be returned.
    pub filter: Option<Filter>,
    /// Only the rows that pass each of these too. They are not serialized.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub host_predicates: Vec<Arc<dyn HostPredicate>>,
    /// The means by which `filter` may skip data.
    pub pruners: Vec<Pruner>,
    /// The name of a last column, of type `Int64`, with each row's number in the file.
    pub row_numbers: Option<String>,
    /// How many of the result's first rows are left out.
    pub offset: u64,
    /// The most rows returned.
    pub limit: Option<u64>,
    /// The most rows in a batch. By default a batch is sized to stay in the processor's cache.
    pub batch_rows: Option<usize>,
    /// The most bytes of values in a batch of more than one row.
    pub batch_bytes: usize,
    /// The Arrow layout of string and binary columns.
    #[cfg_attr(feature = "serde", serde(with = "by_name"))]
    pub strings: StringLayout,
    /// The unit of INT96 timestamps.
    #[cfg_attr(feature = "serde", serde(with = "by_name"))]
    pub int96_unit: Option<TimeUnit>,
    /// Types for the top-level fields that it names, which are taken wherever the stored values can
    /// be decoded into them: layouts, dictionaries, time zones. It is not serialized.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub type_hints: Option<SchemaRef>,
    /// Exactly the schema of the batches. Its fields are found by name, and one that the file lacks
    /// is null. A type that `type_hints` could not give is an error. It is not serialized.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub target_schema: Option<SchemaRef>,
    /// Whether a page that has a CRC is checked against it.
    pub verify_checksums: bool,
    /// Where the memory of pages and arrays comes from. The default is shared by the whole process.
    /// It is not serialized.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub pool: Pool,
    /// The most threads that a driver may use, where 0 means one for each core.
    pub threads: usize,
    /// A way to end a scan that goes through many rows for one batch. It is not serialized.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stop_signal: Option<Arc<dyn StopSignal>>,
}

impl Default for ScanOptions {
    fn default() -> Self {
        Self {
            columns: ColumnChoice::All,
            row_groups: None,
            rows: RowChoice::All,
            filter: None,
            host_predicates: Vec::new(),
            pruners: Pruner::ALL.into(),
            row_numbers: None,
            offset: 0,
            limit: None,
            batch_rows: None,
            batch_bytes: 64 << 20,
            strings: StringLayout::View,
            int96_unit: None,
            type_hints: None,
            target_schema: None,
            verify_checksums: true,
            pool: Pool::default(),
            threads: 0,
            stop_signal: None,
        }
    }
}

impl ScanOptions {
    /// Narrows the rows to those for which `filter` is true as well.
    pub fn add_filter(&mut self, filter: Filter) {
        self.filter = Some(match self.filter.take() {
            Some(first) => first.and(filter),
            None => filter,
        });
    }

    /// Whether rows are tested, so that the footer does not tell how many are returned.
    pub fn is_filtered(&self) -> bool {
        self.filter.is_some() || !self.host_predicates.is_empty()
    }
}

/// Some of a file's columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ColumnChoice {
    /// All of them.
    #[default]
    All,
    /// These, in this order. `a.b` is the field `b` of a struct, or of the structs in a list, named
    /// `a`. Double quotes go around a name that has a dot in it.
    Named(Vec<String>),
    /// These leaf columns, by their numbers in the Parquet schema.
    Leaves(Vec<usize>),
}

/// Some of a file's rows, counted from 0. They are returned in file order, each once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum RowChoice {
    /// All of them.
    #[default]
    All,
    /// Those in these ranges, which may reach past the end.
    Ranges(Vec<Range<u64>>),
    /// Those with these numbers. A number that the file lacks is an error.
    Numbers(Vec<u64>),
}

impl RowChoice {
    /// The rows whose bit in `mask` is set.
    pub fn from_mask(mask: &BooleanBuffer) -> Self {
        Self::Ranges(mask.set_slices().map(|(start, end)| start as u64..end as u64).collect())
    }
}

/// A test of rows in the host's own code. Other columns are decoded only for the rows that pass.
///
/// It may grow stricter while the scan runs, as the threshold of a top-k query does.
pub trait HostPredicate: Debug + Send + Sync {
    /// The names of the top-level fields that it reads. They need not be returned.
    fn columns(&self) -> Vec<String>;

    /// Whether each row of `batch`, which has those columns in that order, passes. A null fails.
    fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanArray, ArrowError>;
}

/// The caller's way to end a scan early, which then fails with
/// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
pub trait StopSignal: Debug + Send + Sync {
    /// Asked before each job, by the thread that runs it. A job decodes about one batch.
    fn is_raised(&self) -> bool;
}

/// Serializes enums of other crates as the names that users type.
#[cfg(feature = "serde")]
mod by_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    use super::{StringLayout, TimeUnit};

    pub(super) trait Named: Copy + PartialEq + 'static {
        const NAMES: &[(Option<&str>, Self)];
    }

    impl Named for StringLayout {
        const NAMES: &[(Option<&str>, Self)] = &[
            (Some("view"), Self::View),
            (Some("offsets"), Self::Offsets),
            (Some("large_offsets"), Self::LargeOffsets),
            (Some("dictionary"), Self::Dictionary),
            (Some("bytes"), Self::Bytes),
            (Some("stored"), Self::Stored),
        ];
    }

    impl Named for Option<TimeUnit> {
        const NAMES: &[(Option<&str>, Self)] = &[
            (None, None),
            (Some("s"), Some(TimeUnit::Second)),
            (Some("ms"), Some(TimeUnit::Millisecond)),
            (Some("us"), Some(TimeUnit::Microsecond)),
            (Some("ns"), Some(TimeUnit::Nanosecond)),
        ];
    }

    pub(super) fn serialize<T: Named, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
        match T::NAMES.iter().find(|(_, named)| named == value) {
            Some((name, _)) => name.serialize(out),
            None => Err(ser::Error::custom("the option's value has no name")),
        }
    }

    pub(super) fn deserialize<'de, T: Named, D: Deserializer<'de>>(
        input: D,
    ) -> Result<T, D::Error> {
        let given = Option::<String>::deserialize(input)?;
        if let Some(&(_, value)) = T::NAMES.iter().find(|(name, _)| *name == given.as_deref()) {
            return Ok(value);
        }
        let names: Vec<_> = T::NAMES.iter().filter_map(|(name, _)| *name).collect();
        let given = given.unwrap_or_default();
        Err(de::Error::custom(format!("{given:?} is not one of {}", names.join(", "))))
    }
}
