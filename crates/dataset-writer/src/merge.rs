//! Joining files by copying their pages.

use std::io::Write;

use arrow_array::{ArrayRef, UInt8Array, new_null_array};
use arrow_schema::{Schema, SchemaRef};
use arrow_select::take::take;
use lamella_dataset::{Dataset, FileScan};
use lamella_file_reader::ParquetFile;
use lamella_writer::{StoredRowGroup, Writer};

use crate::error::Result;

/// A row group is tiny if it has fewer rows than this, and also fewer than [`TINY_BYTES`].
const TINY_ROWS: u64 = 10_000;
const TINY_BYTES: u64 = 1 << 20;
/// Partition columns are made in memory for a whole row group, so a longer one is encoded anew.
const MOST_ROWS_TO_EXTEND: u64 = 1 << 24;

/// How the row groups of a [`merge`] were written.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct MergeSummary {
    /// Those whose pages were copied.
    pub copied_row_groups: usize,
    /// Those that were decoded and encoded anew.
    pub encoded_row_groups: usize,
}

/// Adds all the rows of `dataset` to `writer`, which has the schema and the options of its
/// [`Original`](crate::Original).
///
/// Row groups are copied with their page indexes and Bloom filters, and get the partition columns
/// added. Those that are tiny, encrypted or stored otherwise than in the new file are encoded anew.
pub fn merge(
    dataset: &Dataset,
    writer: &mut Writer<impl Write>,
    threads: usize,
) -> Result<MergeSummary> {
    let (schema, files) = dataset.scan().threads(threads).file_scans()?;
    let mut summary = MergeSummary::default();
    for input in files {
        let input = input?;
        let file = input.scan.file();
        let mut to_encode = Vec::new();
        for number in 0..file.footer().row_groups().len() {
            let stored = stored_row_group(&input, number, &schema)?;
            let Some(stored) = stored.filter(|stored| writer.can_append(stored).is_ok()) else {
                to_encode.push(number);
                summary.encoded_row_groups += 1;
                continue;
            };
            encode(&input, std::mem::take(&mut to_encode), &schema, writer)?;
            file.source().prefetch(&chunk_ranges(file, number));
            writer.append_row_group(&stored, |range| file.source().read(range))?;
            summary.copied_row_groups += 1;
        }
        encode(&input, to_encode, &schema, writer)?;
    }
    Ok(summary)
}

/// The row group with this `number`, and the table's last columns if its file lacks them. There is
/// none if it is not worth copying.
fn stored_row_group<'a>(
    input: &'a FileScan,
    number: usize,
    table: &Schema,
) -> Result<Option<StoredRowGroup<'a>>> {
    let file = input.scan.file();
    let rows = file.footer().row_groups()[number].num_rows;
    let bytes = || chunk_ranges(file, number).iter().map(|it| it.end - it.start).sum::<u64>();
    let lacking =
        table.fields().get(file.footer().schema().root().children().len()..).unwrap_or_default();
    if rows < TINY_ROWS && bytes() < TINY_BYTES || rows > MOST_ROWS_TO_EXTEND && !lacking.is_empty()
    {
        return Ok(None);
    }
    let mut added: Vec<ArrayRef> = Vec::new();
    for field in lacking {
        added.push(match input.constants.column_by_name(field.name()) {
            Some(value) => take(value, &UInt8Array::from_value(0, rows as usize), None)?,
            None => new_null_array(field.data_type(), rows as usize),
        });
    }
    Ok(Some(StoredRowGroup::new(file.footer(), number).with_columns(added)))
}

/// Where the pages of a row group are. A damaged entry is passed over: reading it reports it.
fn chunk_ranges(file: &ParquetFile, row_group: usize) -> Vec<std::ops::Range<u64>> {
    let columns = 0..file.footer().schema().num_columns();
    columns
        .filter_map(|column| Some(file.footer().chunk_location(row_group, column).ok()?.range))
        .collect()
}

fn encode(
    input: &FileScan,
    row_groups: Vec<usize>,
    table: &SchemaRef,
    writer: &mut Writer<impl Write>,
) -> Result<()> {
    if row_groups.is_empty() {
        return Ok(());
    }
    let mut input = input.clone();
    input.scan = input.scan.row_groups(row_groups);
    for batch in input.batches(table.clone())? {
        writer.write(&batch?)?;
    }
    Ok(())
}
