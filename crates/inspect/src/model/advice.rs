//! What the footer shows that a user could do better.

use std::collections::BTreeSet;

use lamella_file_metadata::ColumnMetaData;
use lamella_file_metadata::thrift::CompressionCodec;
use lamella_page_header::Encoding;
use lamella_statistics::Doubt;
use serde::Serialize;

use crate::Inspector;
use crate::column::LeafColumn;
use crate::pages::data_page_encodings;

/// Below this many rows and [`TINY_GROUP_BYTES`], a row group costs more to find than to read.
const TINY_GROUP_ROWS: u64 = 10_000;
const TINY_GROUP_BYTES: u64 = 8 << 20;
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

/// Advice for each column that has a chunk to which it `applies`.
struct ColumnRule {
    code: &'static str,
    message: &'static str,
    /// Gets the chunk, and why its bounds are not believed.
    applies: fn(&ColumnMetaData, Option<Doubt>) -> bool,
}

const COLUMN_RULES: [ColumnRule; 5] = [
    ColumnRule {
        code: "dictionary_fallback",
        message: "The dictionary filled up and later pages do without it. \
                  Raise the writer's dictionary limit, or turn the dictionary off.",
        applies: |chunk, _| {
            data_page_encodings(chunk).any(Encoding::has_indexes)
                && !data_page_encodings(chunk).all(Encoding::has_indexes)
        },
    },
    ColumnRule {
        code: "no_statistics",
        message: "There is no minimum and maximum, so filters cannot skip row groups. \
                  Write statistics.",
        applies: |_, doubt| doubt == Some(Doubt::Absent),
    },
    ColumnRule {
        code: "unusable_statistics",
        message: "The minimum and maximum cannot be trusted, so filters ignore them. \
                  Rewrite the file with a current writer.",
        applies: |_, doubt| !matches!(doubt, None | Some(Doubt::Absent | Doubt::Unordered)),
    },
    ColumnRule {
        code: "uncompressed",
        message: "The pages are not compressed. \
                  Zstandard or Snappy would probably make them smaller.",
        applies: |chunk, _| {
            chunk.codec == CompressionCodec::Uncompressed
                && chunk.total_compressed_size as u64 > SMALL_FILE
        },
    },
    ColumnRule {
        code: "deprecated_codec",
        message: "Many readers cannot read LZO or the old LZ4 framing. \
                  Use Zstandard, Snappy or LZ4_RAW.",
        applies: |chunk, _| matches!(chunk.codec, CompressionCodec::Lz4 | CompressionCodec::Lzo),
    },
];

/// What one pass over all chunks finds.
#[derive(Default)]
struct ChunkFindings {
    has_page_index: bool,
    /// For each of the [`COLUMN_RULES`], the columns that it applies to.
    columns: [BTreeSet<usize>; COLUMN_RULES.len()],
}

impl Inspector {
    /// What could be done better, going by the footer alone.
    pub fn advice(&self) -> Vec<Advice> {
        let schema = self.footer().schema();
        let mut findings = ChunkFindings::default();
        for column in (0..schema.num_columns()).flat_map(|number| self.column(number)) {
            self.examine_chunks(&column, &mut findings);
        }

        let mut advice = self.layout_advice();
        if !findings.has_page_index && self.file().source().len() > SMALL_FILE {
            let message =
                "There is no page index, so a filter reads whole column chunks. Write one.";
            advice.push(Advice::on_file("no_page_index", message.into()));
        }
        for (rule, columns) in COLUMN_RULES.iter().zip(findings.columns) {
            if !columns.is_empty() {
                let names = columns.iter().map(|&number| schema.column(number).path().join("."));
                let message = rule.message.into();
                advice.push(Advice { code: rule.code, message, columns: names.collect() });
            }
        }
        advice
    }

    fn layout_advice(&self) -> Vec<Advice> {
        let footer = self.footer();
        let size = self.file().source().len();
        let groups = self.row_groups();
        let mut advice = Vec::new();

        let count = groups.len() as u64;
        let mean_rows = footer.num_rows() / count.max(1);
        if count > 2 && mean_rows < TINY_GROUP_ROWS && size / count < TINY_GROUP_BYTES {
            let message = format!(
                "The {count} row groups average {mean_rows} rows. \
                 Larger ones compress better and read faster."
            );
            advice.push(Advice::on_file("tiny_row_groups", message));
        }
        if let Some(group) = groups.iter().find(|group| group.size > HUGE_GROUP) {
            let message = format!(
                "Row group {} holds {} MiB. \
                 Smaller ones take less memory and can be read in parallel.",
                group.number,
                group.size >> 20
            );
            advice.push(Advice::on_file("huge_row_group", message));
        }
        let footer_percent = 100 * footer.bytes().len() as u64 / size;
        if size > SMALL_FILE && footer_percent >= 10 {
            let message = format!(
                "The footer is {footer_percent}% of the file, and every read starts with it. \
                 Use fewer row groups."
            );
            advice.push(Advice::on_file("large_footer", message));
        }
        advice
    }

    fn examine_chunks(&self, column: &LeafColumn, findings: &mut ChunkFindings) {
        let number = column.field.index();
        for (row_group, group) in self.footer().row_groups().iter().enumerate() {
            if group.num_rows == 0 {
                continue;
            }
            let Ok(chunk) = self.column_chunk(row_group, number) else { continue };
            findings.has_page_index |= chunk.offset_index_offset.is_some();
            let Some(meta) = &chunk.meta_data else { continue };
            let stated = meta.statistics.unwrap_or_default();
            let is_all_null = stated.null_count == Some(meta.num_values);
            let is_hidden = chunk.crypto_metadata.is_some() && self.needs_key(row_group, number);
            let doubt = column.trust().bounds(meta, &stated).err();
            let doubt = doubt.filter(|_| !is_all_null && !is_hidden);
            for (rule, columns) in COLUMN_RULES.iter().zip(&mut findings.columns) {
                if (rule.applies)(meta, doubt) {
                    columns.insert(number);
                }
            }
        }
    }
}

impl Advice {
    fn on_file(code: &'static str, message: String) -> Self {
        Self { code, message, columns: Vec::new() }
    }
}
