//! The writers whose statistics are known to be wrong. All pruning goes by this one table.

use lamella_file_metadata::Writer;
use lamella_schema::PhysicalType;

use crate::order::SortOrder;

/// Something that a file says of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    Bounds,
    /// The deprecated `min` and `max`, even where they are equal.
    DeprecatedBounds,
    /// A maximum of exactly 16 bytes, which may have been cut without being raised.
    ShortMaximum,
    NullCount,
    BloomFilter,
}

/// What the table needs to know of a column chunk.
#[derive(Clone, Copy)]
pub(crate) struct ChunkKind {
    pub order: Option<SortOrder>,
    pub physical_type: PhysicalType,
    pub has_dictionary: bool,
}

/// The chunks that a fault affects.
#[derive(Clone, Copy)]
enum Affected {
    All,
    Unsigned,
    /// Text, bytes and decimals, of fixed length or not.
    ByteArrays,
    /// Text and bytes.
    Bytes,
    /// Decimals in byte arrays, of fixed length or not.
    ByteDecimals,
    VariableDecimals,
    /// Dictionary-encoded chunks, which is the only sign that the writer held categories.
    Dictionaries,
    /// Dictionary-encoded text and bytes.
    ByteDictionaries,
}

impl Affected {
    fn includes(self, chunk: ChunkKind) -> bool {
        let is_bytes = chunk.order == Some(SortOrder::Bytes);
        let is_decimal = chunk.order == Some(SortOrder::Decimal);
        match self {
            Self::All => true,
            Self::Unsigned => matches!(chunk.order, Some(SortOrder::Integer { signed: false, .. })),
            Self::ByteArrays => is_bytes || is_decimal,
            Self::Bytes => is_bytes,
            Self::ByteDecimals => is_decimal,
            Self::VariableDecimals => is_decimal && chunk.physical_type == PhysicalType::ByteArray,
            Self::Dictionaries => chunk.has_dictionary,
            Self::ByteDictionaries => is_bytes && chunk.has_dictionary,
        }
    }
}

/// A writer's fault: the applications, the first version known to be right, the chunks affected,
/// and the claim that is wrong. A file that names no version is taken to be old.
struct Fault(&'static [&'static str], [u32; 3], Affected, Claim);

/// The version of a fault that no release is known to have fixed.
const NOT_FIXED: [u32; 3] = [u32::MAX; 3];

const ARROW_CPP: &[&str] = &["parquet-cpp", "parquet-cpp-arrow"];
const POLARS: &[&str] = &["Polars", "Arrow2 - Native Rust implementation of Arrow"];
const SEGMENT_GO: &[&str] =
    &["github.com/parquet-go/parquet-go", "github.com/segmentio/parquet-go"];

const FAULTS: &[Fault] = &[
    // A reused buffer damaged the bounds. Some builds of the time did not name themselves.
    Fault(&["parquet-mr", ""], [1, 8, 0], Affected::ByteArrays, Claim::Bounds),
    // Decimals were compared wrongly.
    Fault(ARROW_CPP, [4, 0, 0], Affected::ByteDecimals, Claim::Bounds),
    // The bounds of categories were taken from the first batch alone.
    Fault(ARROW_CPP, [11, 0, 0], Affected::ByteDictionaries, Claim::Bounds),
    // The null count of categories was always 0.
    Fault(ARROW_CPP, [6, 0, 0], Affected::ByteDictionaries, Claim::NullCount),
    // Unsigned integers were compared as signed.
    Fault(POLARS, [1, 0, 0], Affected::Unsigned, Claim::Bounds),
    // The statistics of pages were wrongly merged into those of the chunk.
    Fault(POLARS, [1, 37, 0], Affected::Bytes, Claim::Bounds),
    Fault(POLARS, [2, 2, 0], Affected::ByteDecimals, Claim::Bounds),
    Fault(POLARS, [2, 2, 0], Affected::All, Claim::NullCount),
    // Decimals are compared as unsigned bytes.
    Fault(SEGMENT_GO, NOT_FIXED, Affected::ByteDecimals, Claim::Bounds),
    // The deprecated bounds start with PLAIN's four bytes of length.
    Fault(&["parquet-go"], NOT_FIXED, Affected::ByteArrays, Claim::DeprecatedBounds),
    // Decimals of different lengths are compared wrongly.
    Fault(&["parquet-rs", "datafusion"], NOT_FIXED, Affected::VariableDecimals, Claim::Bounds),
    // The bounds of categories follow the order of the categories.
    Fault(&["fastparquet-python"], NOT_FIXED, Affected::Dictionaries, Claim::Bounds),
    // A long maximum is cut without being raised.
    Fault(&["hyparquet"], NOT_FIXED, Affected::Bytes, Claim::ShortMaximum),
    // The bounds are not in the order of the bytes, at least for BSON.
    Fault(&["parquet.js"], NOT_FIXED, Affected::Bytes, Claim::Bounds),
    // A Bloom filter lacked the values from before its dictionary fell back to PLAIN.
    Fault(&["parquet-mr-trino"], [460, 0, 0], Affected::All, Claim::BloomFilter),
];

/// Writers that leave out `column_orders` and yet order every type as the format says.
const ORDERED_WITHOUT_SAYING: &[&str] =
    &["DuckDB", "parquet-mr-trino", "parquet-mr compatible Photon"];

/// What `writer` gets wrong of such a chunk.
pub(crate) fn wrong_claims(writer: &Writer, chunk: ChunkKind) -> Vec<Claim> {
    let mut claims = Vec::new();
    for &Fault(applications, fixed, affected, claim) in FAULTS {
        let has_fault = applications.iter().any(|name| writer.is_before(name, fixed));
        if has_fault && affected.includes(chunk) {
            claims.push(claim);
        }
    }
    claims
}

/// Whether the bounds of `writer` are in the order of their type, although its files do not say so.
pub(crate) fn orders_without_saying(writer: &Writer) -> bool {
    writer.version().is_some() && ORDERED_WITHOUT_SAYING.contains(&writer.application())
}
