//! The footer, and how the parts of a file fit together.

use lamella_arrow_mapping::{Options, to_arrow};
use lamella_file_metadata::{ENCRYPTED_MAGIC, MAGIC};

use super::Finding;
use crate::Inspector;
use crate::model::{Region, RegionKind};

impl Inspector {
    pub(super) fn check_footer(&self) -> Vec<Finding> {
        let footer = self.footer();
        let mut findings = Vec::new();
        let head = 0..MAGIC.len() as u64;
        if !self.bytes(head.clone()).is_ok_and(|it| *it == MAGIC || *it == ENCRYPTED_MAGIC) {
            findings.push(Finding {
                bytes: Some(head),
                ..Finding::error("magic", "the file does not start with PAR1")
            });
        }
        if !self.has_arrow_types()
            && let Err(error) = to_arrow(footer.schema(), None, None, &Options::default())
        {
            findings.push(Finding::error("schema", error.to_string()));
        }
        let stated = footer.stated_rows();
        let rows = footer.num_rows();
        if stated != Some(rows as i64) {
            let stated = stated.map_or("no".into(), |rows| rows.to_string());
            findings.push(Finding::quirk(
                "row_count",
                format!("the footer states {stated} rows, but its row groups have {rows}"),
            ));
        }
        for column in footer.schema().columns().filter(|column| column.has_unknown_annotation()) {
            let message =
                "the annotation is unknown or does not suit the physical type, and is ignored";
            findings.push(Finding::quirk("annotation", message).in_column(column));
        }
        findings
    }

    /// Checks that `regions` lie between the magic and the footer, each on bytes of its own.
    pub(super) fn check_regions(&self, mut regions: Vec<&Region>) -> Vec<Finding> {
        regions.sort_by_key(|region| region.bytes.start);
        let data_end = self.footer_range().start;
        let mut findings = Vec::new();
        let mut before: Option<&Region> = None;
        for region in regions {
            let what = noun(region.kind);
            let bytes = &region.bytes;
            let outside = bytes.start < MAGIC.len() as u64 || bytes.end > data_end;
            let finding = match before.filter(|before| before.bytes.end > bytes.start) {
                _ if outside => {
                    let end = bytes.end;
                    Some(Finding::error(
                        "offset",
                        format!(
                            "the {what} runs to byte {end}, outside the data, which lies from 4 to {data_end}"
                        ),
                    ))
                }
                Some(other)
                    if (other.kind, other.column, &other.bytes)
                        == (region.kind, region.column, bytes) =>
                {
                    Some(Finding::quirk(
                        "overlap",
                        format!("another row group has the very same {what}"),
                    ))
                }
                Some(other) => {
                    let kind = noun(other.kind);
                    let start = other.bytes.start;
                    Some(Finding::error(
                        "overlap",
                        format!("the {what} overlaps the {kind} that starts at byte {start}"),
                    ))
                }
                None => None,
            };
            findings.extend(finding.zip(region.column).map(|(finding, column)| Finding {
                row_group: region.row_group,
                bytes: Some(bytes.clone()),
                ..finding.in_column(self.footer().schema().column(column))
            }));
            if !outside && before.is_none_or(|before| before.bytes.end < bytes.end) {
                before = Some(region);
            }
        }
        findings
    }

    /// Checks that a chunk and the one `before` it agree on the groups that they share. Each list
    /// says how often the fields on its column's path occur, from the top.
    pub(crate) fn check_neighbours(
        &self,
        (row_group, column): (usize, usize),
        before: &[u64],
        own: &[u64],
    ) -> Option<Finding> {
        let depth = before.iter().zip(own).position(|(before, own)| before != own)?;
        let leaf = self.footer().schema().column(column);
        let group = leaf
            .ancestry()
            .nth(own.len() - 1 - depth)
            .filter(|it| it.column_range().start < column)?;
        let path = group.path().join(".");
        let own = own[depth];
        let before = before[depth];
        let message = format!(
            "by this column's levels {path:?} occurs {own} times, but by those of the column before, {before} times"
        );
        Some(Finding {
            row_group: Some(row_group),
            ..Finding::error("nesting", message).in_column(leaf)
        })
    }
}

fn noun(kind: RegionKind) -> &'static str {
    match kind {
        RegionKind::BloomFilter => "Bloom filter",
        RegionKind::ColumnIndex => "column index",
        RegionKind::OffsetIndex => "offset index",
        _ => "column chunk",
    }
}
