//! A scan as plain values: which fields, which rows, and how each row group's work is divided.
//!
//! In a row group, a [`Selector`] says which rows are wanted, a window at a time. Each [`Lane`]
//! then reads those rows of some of the fields. Nothing here knows of threads.

mod lane;
mod meter;
mod selector;
mod sizes;

use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use lamella_arrow_mapping::{self as arrow_mapping, Mapping};
use lamella_column_reader::Input;
use lamella_file_metadata::Footer;

pub(crate) use lane::Lane;
pub(crate) use meter::Meter;
pub(crate) use selector::{Selector, Window};

use crate::scan::{Columns, Options};
use crate::{Error, ParquetFile, Result, Scan};

/// Less work than this, in stored bytes and values, is done before a thread could start on it.
const WORTH_A_THREAD: u64 = 256 << 10;

pub(crate) struct Plan {
    pub(crate) file: ParquetFile,
    pub(crate) options: Options,
    pub(crate) mapping: Mapping,
    pub(crate) splits: Vec<Split>,
    pub(crate) threads: usize,
    pub(crate) meter: Arc<Meter>,
}

/// Some rows of one row group.
#[derive(Clone, Debug)]
pub(crate) struct Split {
    pub(crate) row_group: usize,
    pub(crate) rows: Range<u64>,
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
        let splits = splits(file.footer(), &options)?;
        let rows = splits
            .iter()
            .fold(0_u64, |rows, split| rows.saturating_add(split.rows.end - split.rows.start));
        let share = (rows as f64 / file.footer().num_rows() as f64)
            * (mapping.fields.len() as f64 / file.footer().schema().root().children().len() as f64);
        let work = rows
            .saturating_mul(mapping.fields.len() as u64)
            .max((file.source().len() as f64 * share) as u64);
        let threads = match options.threads {
            _ if work < WORTH_A_THREAD => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let threads = threads.min(usize::try_from(work / WORTH_A_THREAD + 1).unwrap_or(usize::MAX));
        Ok(Self {
            meter: Arc::new(Meter::new(file.clone())),
            file,
            options,
            mapping,
            splits,
            threads,
        })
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
    let types = arrow_mapping::Options {
        strings: options.strings,
        int96: options.int96_unit,
        ..Default::default()
    };
    Ok(arrow_mapping::from_footer(footer, columns, &types)?)
}

/// The rows of the chosen row groups that the offset and the limit leave. None is empty.
fn splits(footer: &Footer, options: &Options) -> Result<Vec<Split>> {
    let groups = footer.row_groups();
    let chosen = options.row_groups.clone().unwrap_or_else(|| (0..groups.len()).collect());
    let (mut skip, mut take) = (options.offset, options.limit.unwrap_or(u64::MAX));
    let mut splits = Vec::new();
    for row_group in chosen {
        let missing =
            lamella_file_metadata::Error::NoSuchRowGroup { row_group, count: groups.len() };
        let rows = groups.get(row_group).ok_or(missing)?.num_rows;
        let start = skip.min(rows);
        let len = take.min(rows - start);
        (skip, take) = (skip - start, take - len);
        if len > 0 {
            splits.push(Split { row_group, rows: start..start + len });
        }
    }
    Ok(splits)
}
