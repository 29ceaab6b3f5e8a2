//! The published keys of the encrypted files of apache/parquet-testing.

use std::path::Path;

use anyhow::Result;
use lamella::encryption::KeyFile;
use lamella::{OpenOptions, ParquetFile};
use serde_json::json;

/// Opens any file, with keys if its name says that it is encrypted.
pub fn open(path: &Path) -> Result<ParquetFile> {
    let name = path.display().to_string();
    if !name.ends_with(".encrypted") {
        return Ok(ParquetFile::open(path)?);
    }
    // Each key is digits, as text. The columns' keys differ in their last one.
    let (footer, stem, first) = if name.contains("aes256") {
        ("01234567890123456789012345678901", "1234567890123456789012345678901", 2)
    } else {
        ("0123456789012345", "123456789012345", 0)
    };
    let hex = |digits: &str| digits.chars().flat_map(|digit| ['3', digit]).collect::<String>();
    let mut file = json!({ "keys": { "kf": hex(footer) } });
    for number in 0..8 {
        file["keys"][format!("kc{}", number + 1)] =
            hex(&format!("{stem}{}", first + number)).into();
    }
    if name.contains("disable_aad_storage") {
        file["aad_prefix"] = "tester".into();
    }
    let keys = KeyFile::parse(file.to_string().as_bytes())?;
    Ok(OpenOptions::default().decryption(keys.decryption()).open(path)?)
}
