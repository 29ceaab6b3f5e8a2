use arrow_schema::TimeUnit;

/// The choices that a file leaves to its reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The layout of text and binary columns.
    pub strings: StringLayout,
    /// The unit of INT96 timestamps and other 96-bit nanoseconds, whatever the file suggests.
    pub int96: Option<TimeUnit>,
    /// Whether INT96 timestamps default to microseconds, which hold all of Spark's years.
    pub from_spark: bool,
}

/// The Arrow layout of variable-length text and binary. A column that `ARROW:schema` calls a
/// dictionary stays one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StringLayout {
    /// `Utf8View` and `BinaryView`.
    #[default]
    View,
    /// `Utf8` and `Binary`.
    Offsets,
    /// `LargeUtf8` and `LargeBinary`.
    LargeOffsets,
    /// `Int32` keys into `Utf8` or `Binary`.
    Dictionary,
    /// `BinaryView`, for text too, which is then not checked for UTF-8.
    Bytes,
    /// The layout in `ARROW:schema`, or else offsets, as pyarrow does.
    Stored,
}
