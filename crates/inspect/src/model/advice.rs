//! What the footer shows that a user could do better.

use std::collections::BTreeSet;

use lamella_file_metadata::ColumnMetaData;
use lamella_file_metadata::thrift::CompressionCodec;
use lamella_page_header::PageType;
use lamella_predicate::Doubt;
use serde::Serialize;

use crate::Inspector;
use crate::chunk::is_indexed;

/// Below this many rows and bytes, a row group costs more to find than to read.
const TINY_GROUP: (u64, u64) = (10_000, 8 << 20);
/// From this size, a row group is a burden on memory and cannot be shared out.
const HUGE_GROUP: u64 = 1 << 30;
/// Below this size, how a file is laid out does not matter.
const SMALL_FILE: u64 = 1 << 20;

/// Something that would make the file smaller or faster to read.
#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    /// A name for scripts to go by, such as `tiny_row_groups`.
    pub code: &'static str,
    /// What was seen, and what to do.
    pub message: String,
    /// The columns that it concerns, unless it is the whole file.
    pub columns: Vec<String>,
}

/// A test of a chunk's metadata, with the code and the message for the columns that meet it.
type Rule = (&'static str, &'static str, fn(&ColumnMetaData, Option<Doubt>) -> bool);

const RULES: [Rule; 5] = [
    (
        "dictionary_fallback",
        "The dictionary filled up and later pages do without it. Raise the writer's dictionary limit, or turn the dictionary off.",
        |chunk, _| {
            let pages = chunk
                .encoding_stats
                .iter()
                .flatten()
                .filter(|it| it.page_type != PageType::DictionaryPage);
            [true, false]
                .iter()
                .all(|&indexed| pages.clone().any(|it| is_indexed(it.encoding) == indexed))
        },
    ),
    (
        "no_statistics",
        "There is no minimum and maximum, so filters cannot skip row groups. Write statistics.",
        |_, doubt| doubt == Some(Doubt::Absent),
    ),
    (
        "unusable_statistics",
        "The minimum and maximum cannot be trusted, so filters ignore them. Rewrite the file with a current writer.",
        |_, doubt| doubt.is_some_and(|doubt| !matches!(doubt, Doubt::Absent | Doubt::Unordered)),
    ),
    (
        "uncompressed",
        "The pages are not compressed. Zstandard or Snappy would probably make them smaller.",
        |chunk, _| {
            chunk.codec == CompressionCodec::Uncompressed
                && chunk.total_compressed_size as u64 > SMALL_FILE
        },
    ),
    (
        "deprecated_codec",
        "Many readers cannot read LZO or the old LZ4 framing. Use Zstandard, Snappy or LZ4_RAW.",
        |chunk, _| matches!(chunk.codec, CompressionCodec::Lz4 | CompressionCodec::Lzo),
    ),
];

impl Inspector {
    /// What could be done better, going by the footer alone.
    pub fn advice(&self) -> Vec<Advice> {
        let footer = self.footer();
        let size = self.file().source().len();
        let mut advice = Vec::new();
        let mut add =
            |code, message: String| advice.push(Advice { code, message, columns: Vec::new() });

        let groups = self.row_groups();
        let count = groups.len() as u64;
        if count > 2 && footer.num_rows() / count < TINY_GROUP.0 && size / count < TINY_GROUP.1 {
            let rows = footer.num_rows() / count;
            add(
                "tiny_row_groups",
                format!(
                    "The {count} row groups average {rows} rows. Larger ones compress better and read faster."
                ),
            );
        }
        if let Some(group) = groups.iter().find(|group| group.size > HUGE_GROUP) {
            let number = group.number;
            let size = group.size >> 20;
            add(
                "huge_row_group",
                format!(
                    "Row group {number} holds {size} MiB. Smaller ones take less memory and can be read in parallel."
                ),
            );
        }
        let share = 100 * footer.bytes().len() as u64 / size;
        if size > SMALL_FILE && share >= 10 {
            add(
                "large_footer",
                format!(
                    "The footer is {share}% of the file, and every read starts with it. Use fewer row groups."
                ),
            );
        }

        let mut found = RULES.map(|_| BTreeSet::new());
        let mut indexed = false;
        for leaf in (0..footer.schema().num_columns()).filter_map(|column| self.column(column).ok())
        {
            for group in groups.iter().filter(|group| !group.rows.is_empty()) {
                let Ok(chunk) = self.column_chunk(group.number, leaf.field.index()) else {
                    continue;
                };
                indexed |= chunk.offset_index_offset.is_some();
                let Some(meta) = &chunk.meta_data else { continue };
                let stated = meta.statistics.unwrap_or_default();
                let doubt = leaf
                    .leaf
                    .bounds(meta, &stated)
                    .err()
                    .filter(|_| stated.null_count != Some(meta.num_values));
                for (_, columns) in
                    RULES.iter().zip(&mut found).filter(|(rule, _)| rule.2(meta, doubt))
                {
                    columns.insert(leaf.field.index());
                }
            }
        }
        if !indexed && size > SMALL_FILE {
            add(
                "no_page_index",
                "There is no page index, so a filter reads whole column chunks. Write one.".into(),
            );
        }
        let found = RULES.iter().zip(found).filter(|(_, columns)| !columns.is_empty());
        advice.extend(found.map(|(&(code, message, _), columns)| Advice {
            code,
            message: message.into(),
            columns:
                columns.into_iter().map(|it| footer.schema().column(it).path().join(".")).collect(),
        }));
        advice
    }
}
