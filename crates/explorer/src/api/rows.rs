//! Some rows and fields of the data, as text.

use std::ops::Range;

use lamella::arrow_array::cast::AsArray;
use lamella::arrow_array::types::Int64Type;
use lamella::schema::Field;
use lamella::{ParquetFile, Scan};
use serde::Serialize;

use super::{Listing, Query, shorten};
use crate::Cells;
use crate::error::Result;

const MOST_FIELDS: usize = 100;

#[derive(Serialize)]
pub(super) struct Rows {
    /// The number of each in the file.
    numbers: Vec<u64>,
    /// Whether any follow.
    more: bool,
    fields: Listing<Values>,
}

/// One top-level field of the rows.
#[derive(Default, Serialize)]
struct Values {
    name: String,
    numeric: bool,
    cells: Option<Vec<Option<String>>>,
    problem: Option<String>,
}

pub(super) fn read(file: &ParquetFile, cells: Cells, query: &Query) -> Result<Rows> {
    let wanted = query.items(usize::MAX);
    let mut numbers = row_numbers(
        file,
        &query.filter,
        wanted.start as u64..(wanted.end as u64).saturating_add(1),
    )?;
    let more = numbers.len() > wanted.len();
    numbers.truncate(wanted.len());

    let all = file.footer().schema().root().children().filter(|it| !it.column_range().is_empty());
    let count = query.fields.unwrap_or(MOST_FIELDS).min(MOST_FIELDS);
    let fields: Vec<_> = all.clone().skip(query.field).take(count).collect();
    let scan = || file.scan().take(numbers.iter().copied());
    // A damaged column should not hide the others.
    let alone = |field: &Field| {
        values(scan(), &[*field], cells).unwrap_or_else(|error| {
            let problem = Some(error.to_string());
            vec![Values { name: field.name().into(), problem, ..Values::default() }]
        })
    };
    let items =
        values(scan(), &fields, cells).unwrap_or_else(|_| fields.iter().flat_map(alone).collect());
    Ok(Rows { numbers, more, fields: Listing { total: all.count(), items } })
}

/// The rows at the positions `wanted` among those that `filter` keeps.
fn row_numbers(file: &ParquetFile, filter: &str, wanted: Range<u64>) -> Result<Vec<u64>> {
    if filter.is_empty() {
        return Ok((wanted.start..wanted.end.min(file.footer().num_rows())).collect());
    }
    let scan = file.scan().leaves([]).filter(filter.parse()?).row_numbers("number");
    let batches = scan.offset(wanted.start).limit(wanted.end - wanted.start).collect()?;
    let numbers = batches.iter().flat_map(|it| it.column(0).as_primitive::<Int64Type>().values());
    Ok(numbers.map(|&number| number as u64).collect())
}

fn values(scan: Scan, fields: &[Field], cells: Cells) -> Result<Vec<Values>> {
    let batches = scan.leaves(fields.iter().flat_map(|it| it.column_range())).batches()?;
    let schema = batches.schema();
    let mut columns = vec![Vec::new(); schema.fields().len()];
    for batch in batches {
        for (column, mut texts) in columns.iter_mut().zip(cells(&batch?)?) {
            texts.iter_mut().flatten().for_each(shorten);
            column.append(&mut texts);
        }
    }
    let values = schema.fields().iter().zip(columns).map(|(field, cells)| Values {
        name: field.name().clone(),
        numeric: field.data_type().is_numeric(),
        cells: Some(cells),
        problem: None,
    });
    Ok(values.collect())
}
