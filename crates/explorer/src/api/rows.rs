//! Some rows and fields of the data, as text.

use std::collections::BTreeSet;
use std::ops::Range;

use lamella::arrow_array::cast::AsArray;
use lamella::arrow_array::types::Int64Type;
use lamella::schema::Field;
use lamella::{Filter, ParquetFile, Scan};
use lamella_value_text::print::{Options, Style};
use serde::Serialize;

use super::damage::{Obstacle, scan_what_is_readable};
use super::query::{Listing, Query, shorten};
use crate::error::Result;

const MOST_FIELDS: usize = 100;

#[derive(Serialize)]
pub(super) struct Rows {
    #[serde(flatten)]
    window: Window,
    fields: Listing<FieldCells>,
}

/// The rows that are shown, among those that the filter keeps.
#[derive(Serialize)]
struct Window {
    /// The position of the first. For a start that is past the end, the last rows are shown.
    start: u64,
    /// The number of each in the file.
    numbers: Vec<u64>,
    /// How many the filter keeps, if it has been run to the end.
    total: Option<u64>,
}

/// One top-level field of the rows.
#[derive(Default, Serialize)]
struct FieldCells {
    name: String,
    numeric: bool,
    nested: bool,
    cells: Vec<Cell>,
    obstacles: Vec<Obstacle>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Cell {
    /// `None` is a null.
    Value(Option<String>),
    Unreadable {
        needs_key: bool,
    },
}

pub(super) fn read(file: &ParquetFile, query: &Query) -> Result<Rows> {
    let window = match query.filter.as_str() {
        "" => Window::of_all(file.footer().num_rows(), query.positions()),
        filter => Window::of_matches(file, &filter.parse()?, query.positions())?,
    };
    let root = file.footer().schema().root();
    let all = root.children().filter(|field| !field.column_range().is_empty());
    let count = query.fields.unwrap_or(MOST_FIELDS).min(MOST_FIELDS);
    let fields: Vec<_> = all.clone().skip(query.field).take(count).collect();
    let items = read_fields(file, &fields, &window.numbers).unwrap_or_else(|_| {
        fields.iter().map(|&field| read_around_damage(file, field, &window.numbers)).collect()
    });
    Ok(Rows { window, fields: Listing { total: all.count(), items } })
}

impl Window {
    fn of_all(rows: u64, wanted: Range<u64>) -> Self {
        let shown = within(wanted, rows);
        Self { start: shown.start, numbers: shown.collect(), total: Some(rows) }
    }

    fn of_matches(file: &ParquetFile, filter: &Filter, wanted: Range<u64>) -> Result<Self> {
        let len = wanted.end - wanted.start;
        // One more is asked for, to tell whether any follow.
        let (mut numbers, _) = scan_what_is_readable(file, BTreeSet::new(), |scan| {
            row_numbers(scan.filter(filter.clone()).offset(wanted.start).limit(len + 1))
        })?;
        let found = numbers.len() as u64;
        if found == 0 && wanted.start > 0 {
            let (total, _) = scan_what_is_readable(file, BTreeSet::new(), |scan| {
                let batches = scan.filter(filter.clone()).batches()?;
                batches.map(|batch| Ok(batch?.num_rows() as u64)).sum()
            })?;
            let last = within(wanted.clone(), total);
            if last.start < wanted.start {
                return Self::of_matches(file, filter, last);
            }
        }
        numbers.truncate(len as usize);
        let total = (found <= len).then_some(wanted.start + found);
        Ok(Self { start: wanted.start, numbers, total })
    }
}

/// The positions `wanted` among `total`, or as many of the last if they are all past the end.
fn within(wanted: Range<u64>, total: u64) -> Range<u64> {
    if wanted.start < total {
        return wanted.start..wanted.end.min(total);
    }
    total.saturating_sub(wanted.end - wanted.start)..total
}

fn row_numbers(scan: Scan) -> lamella::Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for batch in scan.row_numbers("number").batches()? {
        let batch = batch?;
        let column = batch.column(0).as_primitive::<Int64Type>();
        numbers.extend(column.values().iter().map(|&number| number as u64));
    }
    Ok(numbers)
}

/// The values of `fields` in `rows`, as `lamella cat` prints them.
fn read_fields(
    file: &ParquetFile,
    fields: &[Field],
    rows: &[u64],
) -> lamella::Result<Vec<FieldCells>> {
    let leaves = fields.iter().flat_map(|field| field.column_range());
    let batches = file.scan().take(rows.iter().copied()).leaves(leaves).batches()?;
    let mut columns = Vec::new();
    for field in batches.schema().fields() {
        columns.push(FieldCells {
            name: field.name().clone(),
            numeric: field.data_type().is_numeric(),
            nested: field.data_type().is_nested(),
            ..FieldCells::default()
        });
    }
    let options = Options::new(Style::Plain)
        .variants(|column| lamella::variant::to_json(column).map_err(|error| error.to_string()));
    for batch in batches {
        let batch = batch?;
        for (column, printer) in columns.iter_mut().zip(options.columns(&batch)?) {
            for row in 0..batch.num_rows() {
                let mut text = printer.text(row);
                if let Some(text) = &mut text {
                    shorten(text);
                }
                column.cells.push(Cell::Value(text));
            }
        }
    }
    Ok(columns)
}

/// Every value of `field` in `rows` that can be read.
fn read_around_damage(file: &ParquetFile, field: Field, rows: &[u64]) -> FieldCells {
    let read = |rows: &[u64]| read_fields(file, &[field], rows);
    let mut column = FieldCells { name: field.name().into(), ..FieldCells::default() };
    // The last of these is the first in the file.
    let mut unread = vec![rows];
    while let Some(rows) = unread.pop() {
        let error = match read(rows) {
            Ok(found) => {
                for mut found in found {
                    column.numeric = found.numeric;
                    column.nested = found.nested;
                    column.cells.append(&mut found.cells);
                }
                continue;
            }
            Err(error) => error,
        };
        // If the first row and the last fail in one place, so do those between them.
        let fails_alike = |row: &u64| read(&[*row]).is_err_and(|own| own.place() == error.place());
        if rows.len() > 1 && !rows.first().into_iter().chain(rows.last()).all(fails_alike) {
            let (before, after) = rows.split_at(rows.len() / 2);
            unread.extend([after, before]);
            continue;
        }
        let obstacle = Obstacle::of(&error);
        let cell = Cell::Unreadable { needs_key: obstacle.needs_key };
        column.cells.extend(std::iter::repeat_n(cell, rows.len()));
        if !column.obstacles.contains(&obstacle) {
            column.obstacles.push(obstacle);
        }
    }
    column
}
