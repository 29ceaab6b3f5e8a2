//! A scan as plain values: which fields, which rows, and how each row group's work is divided.
//!
//! In a row group, a [`Selector`] says which rows are wanted, a window at a time. Each [`Lane`]
//! then reads those rows of some of the fields. Nothing here knows of threads.

mod chunks;
mod lane;
mod meter;
mod selector;
mod sizes;

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field, Schema};
use lamella_arrow_mapping::{self as arrow_mapping, Mapping};
use lamella_column_reader::{Input, ensure_room};
use lamella_file_metadata::Footer;
use lamella_predicate::Predicate;

pub(crate) use chunks::Chunks;
pub(crate) use lane::Lane;
pub(crate) use meter::Meter;
pub(crate) use selector::{Selector, Window};

use crate::filter::{self, Binding, GroupReport, RowRanges};
use crate::scan::{Columns, Options};
use crate::{Error, ErrorKind, ParquetFile, Result, Scan};

/// Less work than this, in stored bytes and values, is done before a thread could start on it.
const WORTH_A_THREAD: u64 = 256 << 10;

/// Generous shares of the small allocations: for a leaf's Arrow field, and for a row group's split
/// and report.
const FIELD_BYTES: usize = 512;
const SPLIT_BYTES: usize = 1024;

pub(crate) struct Plan {
    pub(crate) file: ParquetFile,
    pub(crate) options: Options,
    pub(crate) mapping: Mapping,
    pub(crate) binding: Option<Binding>,
    pub(crate) splits: Vec<Split>,
    /// Which of the rows that the splits yield are returned. Without a filter, the offset and the
    /// limit are already in the splits.
    pub(crate) output: Range<u64>,
    pub(crate) threads: usize,
    pub(crate) meter: Arc<Meter>,
    reports: Mutex<Vec<GroupReport>>,
}

/// Some rows of one row group.
#[derive(Clone, Debug)]
pub(crate) struct Split {
    pub(crate) row_group: usize,
    pub(crate) rows: RowRanges,
    /// What the rows have yet to pass.
    pub(crate) predicate: Predicate,
    /// The position of its report, if there is a filter.
    pub(crate) report: usize,
}

impl Split {
    /// Whether it is still unknown which of its rows pass.
    pub(crate) fn is_open(&self) -> bool {
        self.predicate.as_constant().is_none()
    }
}

/// The same rows of some of a batch's fields.
pub(crate) struct Piece {
    pub(crate) rows: usize,
    /// Where each array goes in the batch.
    pub(crate) fields: Arc<[usize]>,
    pub(crate) arrays: Vec<ArrayRef>,
    /// About how many bytes they take.
    pub(crate) weight: usize,
}

impl Plan {
    pub(crate) fn new(Scan { file, options }: Scan) -> Result<Self> {
        let mapping = map(file.footer(), &options)?;
        let is_whole = matches!(options.columns, Columns::All) && options.row_numbers.is_none();
        let bind =
            |filter| Binding::new(filter, file.footer(), &types(&options), &mapping, is_whole);
        let binding = options.filter.as_ref().map(bind).transpose()?;
        let mut splits = splits(file.footer(), &options)?;
        let mut skip = options.offset;
        let mut take = options.limit.unwrap_or(u64::MAX);
        let mut output = skip..skip.saturating_add(take);
        if binding.is_none() {
            splits.iter_mut().for_each(|split| split.rows = split.rows.page(&mut skip, &mut take));
            output = 0..u64::MAX;
        }
        splits.retain(|split| !split.rows.is_empty() && !output.is_empty());
        let meter = Arc::new(Meter::new(file.clone()));
        let reports = Mutex::default();
        let mut plan = Self {
            file,
            options,
            mapping,
            binding,
            splits: Vec::new(),
            output,
            threads: 1,
            meter,
            reports,
        };
        plan.splits = filter::prune(&plan, splits)?;
        plan.threads = plan.useful_threads();
        Ok(plan)
    }

    /// The rows of all the splits.
    pub(crate) fn rows(&self) -> u64 {
        self.splits.iter().fold(0, |rows, split| rows.saturating_add(split.rows.count()))
    }

    fn useful_threads(&self) -> usize {
        let footer = self.file.footer();
        let rows = self.rows();
        let fields =
            self.mapping.fields.len() + self.binding.as_ref().map_or(0, Binding::num_columns);
        let share = (rows as f64 / footer.num_rows() as f64)
            * (fields as f64 / footer.schema().root().children().len() as f64);
        let work = rows
            .saturating_mul(fields as u64)
            .max((self.file.source().len() as f64 * share) as u64);
        let threads = match self.options.threads {
            _ if work < WORTH_A_THREAD => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        threads.min(usize::try_from(work / WORTH_A_THREAD + 1).unwrap_or(usize::MAX))
    }

    pub(crate) fn reports(&self) -> MutexGuard<'_, Vec<GroupReport>> {
        self.reports.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new input for the pages of this scan.
    pub(crate) fn input(&self) -> Input {
        let mut input = self.file.input(self.meter.clone());
        input.verify_checksums = self.options.verify_checksums;
        input
    }

    pub(crate) fn column_error(&self, error: lamella_column_reader::Error) -> Error {
        Error::of_column(error, self.file.footer().schema())
    }
}

/// The Arrow fields of the chosen columns.
pub(crate) fn map(footer: &Footer, options: &Options) -> Result<Mapping> {
    let selected;
    let columns = match &options.columns {
        Columns::All => None,
        Columns::Leaves(numbers) => Some(&numbers[..]),
        Columns::Named(names) => {
            selected = arrow_mapping::select(footer.schema(), names)?;
            Some(&selected[..])
        }
    };
    let leaves = columns.map_or(footer.schema().num_columns(), <[_]>::len);
    let entries = footer.key_values().into_iter().filter_map(|entry| entry.value);
    ensure_room(leaves * FIELD_BYTES + entries.map(<[_]>::len).sum::<usize>())?;
    let mut mapping = arrow_mapping::from_footer(footer, columns, &types(options))?;
    if let Some(name) = &options.row_numbers {
        if mapping.schema.column_with_name(name).is_some() {
            return Err(ErrorKind::NameTaken(name.clone()).into());
        }
        let numbers = Field::new(name, DataType::Int64, false).into();
        let fields = Vec::from_iter(mapping.schema.fields().iter().cloned().chain([numbers]));
        mapping.schema =
            Schema::new_with_metadata(fields, mapping.schema.metadata().clone()).into();
    }
    Ok(mapping)
}

fn types(options: &Options) -> arrow_mapping::Options {
    arrow_mapping::Options {
        strings: options.strings,
        int96: options.int96_unit,
        ..Default::default()
    }
}

/// The chosen rows of each chosen row group.
fn splits(footer: &Footer, options: &Options) -> Result<Vec<Split>> {
    if let Some(row) = options.last_taken.filter(|&row| row >= footer.num_rows()) {
        return Err(ErrorKind::NoSuchRow { row, count: footer.num_rows() }.into());
    }
    let groups = footer.row_groups();
    ensure_room(options.row_groups.as_ref().map_or(groups.len(), Vec::len) * SPLIT_BYTES)?;
    let split = |row_group| {
        let missing =
            lamella_file_metadata::Error::NoSuchRowGroup { row_group, count: groups.len() };
        let group: &lamella_file_metadata::RowGroup = groups.get(row_group).ok_or(missing)?;
        let first = group.first_row;
        let count = group.num_rows;
        let rows = match &options.rows {
            Some(rows) => {
                rows.within(first..first + count).map(|r| r.start - first..r.end - first).collect()
            }
            None => RowRanges::from(0..count),
        };
        Ok(Split { row_group, rows, predicate: Predicate::constant(true), report: 0 })
    };
    options
        .row_groups
        .clone()
        .unwrap_or_else(|| (0..groups.len()).collect())
        .into_iter()
        .map(split)
        .collect()
}
