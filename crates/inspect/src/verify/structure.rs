//! The footer, and how the parts of a file fit together.

use std::ops::Range;

use lamella_arrow_mapping::{Options, to_arrow};
use lamella_file_metadata::{ENCRYPTED_MAGIC, MAGIC};

use super::report::Finding;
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
        // Of the regions so far that lie within the data, the one that ends last.
        let mut furthest: Option<&Region> = None;
        for region in regions {
            let Range { start, end } = region.bytes;
            let is_outside = start < MAGIC.len() as u64 || end > data_end;
            let finding = if is_outside {
                let message = format!(
                    "the {} runs to byte {end}, outside the data, which lies from 4 to {data_end}",
                    noun(region.kind)
                );
                Some(Finding::error("offset", message))
            } else {
                furthest.filter(|other| other.bytes.end > start).map(|other| overlap(region, other))
            };
            if let (Some(finding), Some(column)) = (finding, region.column) {
                findings.push(Finding {
                    row_group: region.row_group,
                    bytes: Some(start..end),
                    ..finding.in_column(self.footer().schema().column(column))
                });
            }
            if !is_outside && furthest.is_none_or(|other| other.bytes.end < end) {
                furthest = Some(region);
            }
        }
        findings
    }

    /// Checks that a chunk and the one `before` it agree on the groups that they share. Each list
    /// says how often the fields on its column's path occur, from the top.
    pub(crate) fn check_neighbours(
        &self,
        row_group: usize,
        column: usize,
        before: &[u64],
        own: &[u64],
    ) -> Option<Finding> {
        let depth = before.iter().zip(own).position(|(before, own)| before != own)?;
        let leaf = self.footer().schema().column(column);
        let group = leaf.ancestry().nth(own.len() - 1 - depth)?;
        let is_shared = group.column_range().start < column;
        if !is_shared {
            return None;
        }
        let message = format!(
            "by this column's levels {:?} occurs {} times, but by those of the column before, {} times",
            group.path().join("."),
            own[depth],
            before[depth]
        );
        let finding = Finding::error("nesting", message).in_column(leaf);
        Some(Finding { row_group: Some(row_group), ..finding })
    }
}

/// The finding on a `region` that starts inside the `other`.
fn overlap(region: &Region, other: &Region) -> Finding {
    let what = noun(region.kind);
    if other.kind == region.kind && other.column == region.column && other.bytes == region.bytes {
        return Finding::quirk("overlap", format!("another row group has the very same {what}"));
    }
    let message = format!(
        "the {what} overlaps the {} that starts at byte {}",
        noun(other.kind),
        other.bytes.start
    );
    Finding::error("overlap", message)
}

fn noun(kind: RegionKind) -> &'static str {
    match kind {
        RegionKind::BloomFilter => "Bloom filter",
        RegionKind::ColumnIndex => "column index",
        RegionKind::OffsetIndex => "offset index",
        _ => "column chunk",
    }
}
