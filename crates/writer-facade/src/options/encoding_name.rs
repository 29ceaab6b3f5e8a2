//! Encodings by the names that people type.

use lamella_page_header::Encoding;

use crate::error::{Error, Result};

const WRITTEN: [Encoding; 8] = [
    Encoding::Plain,
    Encoding::RleDictionary,
    Encoding::Rle,
    Encoding::DeltaBinaryPacked,
    Encoding::DeltaLengthByteArray,
    Encoding::DeltaByteArray,
    Encoding::ByteStreamSplit,
    Encoding::Alp,
];

/// The encoding called `name` in the format, in any case and with `-` or `_`. `dictionary` and
/// `delta` are short for `RLE_DICTIONARY` and `DELTA_BINARY_PACKED`.
pub fn parse_encoding(name: &str) -> Result<Encoding> {
    let found = match name.trim().to_ascii_uppercase().replace('-', "_").as_str() {
        "DICTIONARY" | "PLAIN_DICTIONARY" => Some(Encoding::RleDictionary),
        "DELTA" => Some(Encoding::DeltaBinaryPacked),
        upper => WRITTEN.into_iter().find(|encoding| encoding.to_string() == upper),
    };
    found.ok_or_else(|| {
        let names = WRITTEN.map(|encoding| encoding.to_string().to_ascii_lowercase());
        Error::Option(format!("there is no encoding {name:?}; try {}", names.join(", ")))
    })
}
