//! The writers whose word on a column is not taken. All pruning goes by this one table.

use lamella_file_metadata::Writer;

use super::storage::Storage;

/// Something that a file says of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    Bounds,
    /// A maximum of exactly 16 bytes, which may have been cut without being raised.
    ShortMaximum,
    NullCount,
    BloomFilter,
}

/// A kind of column chunk.
#[derive(Clone, Copy)]
enum Chunks {
    All,
    Unsigned,
    /// Text, bytes and decimals, of fixed length or not.
    ByteArrays,
    Bytes,
    ByteDecimals,
    VariableDecimals,
    /// Nothing else in a file shows that its writer held the column as categories.
    Dictionaries,
    ByteDictionaries,
}

const NEVER: [u32; 3] = [u32::MAX; 3];

/// The application, the first version known to be right, and what it got wrong before that.
/// A file that names no version is taken to be old.
#[rustfmt::skip]
const DISTRUSTED: &[(&[&str], [u32; 3], Chunks, Claim)] = &[
    // Damaged by a reused buffer. Some builds of the time did not name themselves.
    (&["parquet-mr", ""], [1, 8, 0], Chunks::ByteArrays, Claim::Bounds),
    (ARROW_CPP, [4, 0, 0], Chunks::ByteDecimals, Claim::Bounds),
    // Taken from the first batch alone, and always 0.
    (ARROW_CPP, [11, 0, 0], Chunks::ByteDictionaries, Claim::Bounds),
    (ARROW_CPP, [6, 0, 0], Chunks::ByteDictionaries, Claim::NullCount),
    // Compared as signed.
    (POLARS, [1, 0, 0], Chunks::Unsigned, Claim::Bounds),
    // Wrongly merged from those of the pages.
    (POLARS, [1, 37, 0], Chunks::Bytes, Claim::Bounds),
    (POLARS, [2, 2, 0], Chunks::ByteDecimals, Claim::Bounds),
    (POLARS, [2, 2, 0], Chunks::All, Claim::NullCount),
    // Compared as unsigned bytes.
    (&["github.com/parquet-go/parquet-go", "github.com/segmentio/parquet-go"], NEVER, Chunks::ByteDecimals, Claim::Bounds),
    // Wrong where lengths differ.
    (&["parquet-rs", "datafusion"], NEVER, Chunks::VariableDecimals, Claim::Bounds),
    // In the order of the categories.
    (&["fastparquet-python"], NEVER, Chunks::Dictionaries, Claim::Bounds),
    (&["hyparquet"], NEVER, Chunks::Bytes, Claim::ShortMaximum),
    // Not in the order of the bytes, at least for BSON.
    (&["parquet.js"], NEVER, Chunks::Bytes, Claim::Bounds),
    // Lacks the values from before a dictionary fell back.
    (&["parquet-mr-trino"], [460, 0, 0], Chunks::All, Claim::BloomFilter),
];

const ARROW_CPP: &[&str] = &["parquet-cpp", "parquet-cpp-arrow"];
const POLARS: &[&str] = &["Polars", "Arrow2 - Native Rust implementation of Arrow"];

/// Writers that leave out `column_orders` and yet order every type as the format says.
const ORDERED_WITHOUT_SAYING: &[&str] =
    &["DuckDB", "parquet-mr-trino", "parquet-mr compatible Photon"];

/// What `writer` gets wrong of a chunk with this storage, with or without a dictionary.
pub(super) fn distrusted(
    writer: &Writer,
    storage: Option<Storage>,
    dictionary: bool,
) -> Vec<Claim> {
    let bytes = storage == Some(Storage::Bytes);
    let decimal = matches!(storage, Some(Storage::Decimal { .. }));
    let applies = |chunks| match chunks {
        Chunks::All => true,
        Chunks::Unsigned => matches!(storage, Some(Storage::Integer { signed: false, .. })),
        Chunks::ByteArrays => bytes || decimal,
        Chunks::Bytes => bytes,
        Chunks::ByteDecimals => decimal,
        Chunks::VariableDecimals => storage == Some(Storage::Decimal { width: None }),
        Chunks::Dictionaries => dictionary,
        Chunks::ByteDictionaries => bytes && dictionary,
    };
    let rows = DISTRUSTED.iter().filter(|&&(names, fixed, chunks, _)| {
        applies(chunks) && names.iter().any(|name| writer.is_before(name, fixed))
    });
    rows.map(|&(.., claim)| claim).collect()
}

pub(super) fn orders_without_saying(writer: &Writer) -> bool {
    writer.version().is_some() && ORDERED_WITHOUT_SAYING.contains(&writer.application())
}
