//! Which parts of the specification a file exercises, from its schema and its page headers.

use std::collections::BTreeSet;

use lamella::ParquetFile;
use lamella::metadata::thrift::EncryptionAlgorithm;
use lamella::page::{Content, Framing};
use lamella::schema::Field;

use crate::report::Section;

pub fn of(file: &ParquetFile) -> BTreeSet<Section> {
    let mut found = BTreeSet::new();
    let footer = file.footer();
    for field in footer.schema().root().children() {
        of_field(field, &mut found);
    }
    if footer.key_value("ARROW:schema").is_some() {
        found.insert(("parquet.thrift", "key-value metadata: ARROW:schema".into()));
    }
    if let Some(algorithm) = footer.encryption_algorithm() {
        let is_ctr = matches!(algorithm, EncryptionAlgorithm::AesGcmCtrV1(_));
        found
            .insert(("Encryption.md", if is_ctr { "AES_GCM_CTR_V1" } else { "AES_GCM_V1" }.into()));
    }
    for group in 0..footer.row_groups().len() {
        for column in 0..footer.schema().num_columns() {
            // A chunk that cannot be walked fails the check of the file's values.
            let _ = of_chunk(file, group, column, &mut found);
        }
    }
    found
}

fn of_field(field: Field, found: &mut BTreeSet<Section>) {
    if let Some(logical) = field.logical_type() {
        let name = logical.to_string();
        found.insert(("LogicalTypes.md", name.split('(').next().unwrap_or_default().into()));
    }
    if let Some(column) = field.as_column() {
        found.insert(("README.md", format!("type {}", column.physical_type())));
        let levels = match (field.max_repetition(), field.max_definition()) {
            (0, 0) => "required",
            (0, _) => "optional",
            (1, _) => "repeated",
            _ => "repeated within repeated",
        };
        found.insert(("README.md", format!("levels: {levels}")));
    }
    for child in field.children() {
        of_field(child, found);
    }
}

fn of_chunk(
    file: &ParquetFile,
    group: usize,
    column: usize,
    found: &mut BTreeSet<Section>,
) -> lamella::Result<()> {
    let codec = file.footer().chunk_location(group, column)?.codec;
    found.insert(("Compression.md", codec.to_string()));
    for page in file.pages(group, column)? {
        let layout = *page?.layout();
        let kind = match layout.content {
            Content::Dictionary { .. } => "pages: dictionary",
            Content::Data(data) => {
                found.insert(("Encodings.md", data.encoding.to_string()));
                match data.framing {
                    Framing::V1 { .. } => "pages: data, version 1",
                    Framing::V2 { .. } => "pages: data, version 2",
                }
            }
            _ => "pages: other",
        };
        found.insert(("README.md", kind.into()));
        if layout.crc.is_some() {
            found.insert(("README.md", "pages: checksums".into()));
        }
    }
    Ok(())
}
