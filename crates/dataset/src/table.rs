//! The plan of a table's scan: its schema, and the parts that are read.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use lamella_file_reader::Scan;
use lamella_predicate::Filter;
use lamella_scan::{RangeSet, Result, RowChoice, ScanOptions};
use lamella_stores::{FileVersion, Location, OpenedFile, Opener, StoreError};

use crate::file_query::{is_missing, project, tested_fields};

/// A file, or some of its row groups, as it was when its footer was read.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Part {
    pub location: Location,
    pub version: FileVersion,
    /// In place of those that the options choose.
    pub row_groups: Option<Vec<usize>>,
    /// The rows of the row groups that are read.
    pub rows: u64,
    /// One row of the partition columns that the file does not store itself.
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::batch"))]
    pub constants: RecordBatch,
}

/// A part that is yet to be read.
pub(crate) struct PlannedPart {
    pub part: Part,
    /// The rows in each of the file's row groups.
    pub row_group_rows: Vec<u64>,
    /// In place of the rows that the options choose.
    pub row_ranges: Option<Vec<Range<u64>>>,
    /// The file, if it has been kept open.
    pub opened: Mutex<Option<OpenedFile>>,
}

/// Parts, and all that is needed to read them as one table.
pub(crate) struct TablePlan {
    pub schema: SchemaRef,
    pub parts: Vec<PlannedPart>,
    /// The options of each file's scan, by the table's names for the columns.
    pub options: ScanOptions,
    /// It means the same in every file, whatever their time zones and units.
    pub filter: Option<Filter>,
    pub opener: Opener,
}

impl TablePlan {
    /// Whether every row of each part is returned, so that the footers tell how many there are.
    pub fn returns_all_rows(&self) -> bool {
        let has_ranges = self.parts.first().is_some_and(|part| part.row_ranges.is_some());
        let is_filtered = self.filter.is_some() || self.options.is_filtered();
        !has_ranges && !is_filtered && self.options.rows == RowChoice::All
    }

    /// Narrows the parts to the rows in `ranges`, which count through all their files.
    pub fn choose_rows(&mut self, ranges: &[Range<u64>]) {
        let ranges: RangeSet = ranges.iter().cloned().collect();
        let mut start = 0_u64;
        self.parts.retain_mut(|planned| {
            let end = planned.row_group_rows.iter().copied().fold(start, u64::saturating_add);
            let within = ranges.within(start..end).map(|it| it.start - start..it.end - start);
            planned.row_ranges = Some(within.collect());
            start = end;
            planned.row_ranges.as_ref().is_some_and(|ranges| !ranges.is_empty())
        });
    }

    /// The scan of the part numbered `number`.
    pub fn scan(&self, number: usize) -> Result<Scan> {
        let PlannedPart { part, row_ranges, opened, .. } = &self.parts[number];
        let kept = opened.lock().unwrap_or_else(PoisonError::into_inner).take();
        let OpenedFile { file, version, .. } = match kept {
            Some(opened) => opened,
            None => self.opener.open(&part.location)?,
        };
        if version != part.version {
            return Err(part.location.blame(StoreError::Changed));
        }
        let (mut scan, _) = project(&file, &self.options);
        if let Some(row_groups) = &part.row_groups {
            scan = scan.row_groups(row_groups.iter().copied());
        }
        if let Some(ranges) = row_ranges {
            scan = scan.row_ranges(ranges.iter().cloned());
        }
        if let Some(filter) = &self.filter {
            let filter = filter.with_constants(&part.constants)?;
            let tested = tested_fields(&file, &self.options, &filter)?;
            scan = scan.filter(filter.with_nulls(|column| is_missing(column, &tested)));
        }
        Ok(scan)
    }
}
